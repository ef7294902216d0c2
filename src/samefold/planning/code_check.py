"""Checking, before any job starts, that the code a user names exists and takes its settings.

The imports happen in a child process, which keeps scikit-learn and users' code out of Snakemake.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from inspect import Parameter, isclass, signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samefold.errors import InputError, suggest
from samefold.importing import resolve

if TYPE_CHECKING:
    from samefold.settings.loading import Configuration

IMPORT_SECONDS = 300


def check_code(configuration: "Configuration", studies: list[str]) -> None:
    checks = [check for study in studies for check in _list_checks(configuration, study)]
    if not checks:
        return
    with tempfile.TemporaryDirectory() as folder:
        verdict = Path(folder, "verdict")
        command = [sys.executable, "-P", "-m", __name__, str(verdict)]
        try:
            subprocess.run(
                command,
                input=json.dumps(checks).encode(),
                capture_output=True,
                timeout=IMPORT_SECONDS,
                check=True,
            )
        except subprocess.SubprocessError as error:
            raise InputError(verdict.read_text() if verdict.exists() else str(error)) from None


def _list_checks(configuration: "Configuration", name: str) -> Iterator[dict[str, Any]]:
    study = configuration.study(name)
    for key in ("metrics", "keep", "figures"):
        if configuration.is_users(f"studies.{name}"):
            for reference in getattr(study, key):
                yield _check(configuration, f"studies.{name}", f".{key}", reference)
    for dataset in study.datasets:
        loader = configuration.settings.datasets[dataset].loader
        if loader and configuration.is_users(f"datasets.{dataset}"):
            yield _check(configuration, f"datasets.{dataset}", ".loader", loader)
    for method_name in study.methods:
        entry, method = f"methods.{method_name}", configuration.method(method_name, study)
        overridden = method_name in study.overrides and configuration.is_users(f"studies.{name}")
        if not (configuration.is_users(entry) or overridden):
            continue
        unclaimed = [*method.params, *method.grid, *method.sweep]
        for step in method.steps:
            prefix = f"{step.estimator.path.rpartition('.')[2].lower()}__"
            own = [key.removeprefix(prefix) for key in unclaimed if key.startswith(prefix)]
            unclaimed = [key for key in unclaimed if not key.startswith(prefix)]
            params, needed = [*step.params, *own], ["fit_transform", "transform"]
            yield _check(configuration, entry, ".steps", step.estimator, params, needed)
        needed = ["fit", "predict"]
        yield _check(configuration, entry, ".estimator", method.estimator, unclaimed, needed)
        for nested in method.code()[1 + len(method.steps) :]:
            yield _check(configuration, entry, ".params", nested)


def _check(
    configuration: "Configuration",
    entry: str,
    key: str,
    reference: Any,
    params: list[str] | None = None,
    needed: list[str] | None = None,
) -> dict[str, Any]:
    return {
        "place": f"{configuration.origins[entry]}: {entry}{key}",
        "reference": dict(reference),
        "params": params or [],
        "needed": needed or [],
    }


def _find_problem(reference: Any, params: list[str], needed: list[str]) -> str:
    path = reference["path"]
    try:
        found = resolve(reference)
    except ModuleNotFoundError as error:
        hint = _suggest_module(error.name or "", reference["folder"], path)
        return f"cannot import {path}: {error}. {hint}"
    except InputError as error:
        return f"cannot import {path}: {error}"
    except (Exception, SystemExit) as error:
        return f"cannot import {path}: {type(error).__name__}: {error}"
    if not callable(found):
        return f"{path} is not a class or a function."
    if isclass(found) and (absent := [name for name in needed if not hasattr(found, name)]):
        return f"{path} has no `{absent[0]}` method."
    accepted = signature(found).parameters
    if not any(parameter.kind is Parameter.VAR_KEYWORD for parameter in accepted.values()):
        for param in params:
            # A function may return a Pipeline, whose parts are named only once it is built.
            if param.partition("__")[0] not in accepted and (isclass(found) or "__" not in param):
                return f"{path} has no parameter '{param}'. {suggest(param, accepted)}"
    return ""


def _suggest_module(missing: str, folder: str, path: str) -> str:
    from pkgutil import iter_modules

    if not f"{path}.".startswith(f"{missing}."):
        return "Install it in this environment."
    parent, _, name = missing.rpartition(".")
    places = getattr(sys.modules.get(parent), "__path__", [folder])
    others = [] if parent else ["sklearn", "samefold"]
    return suggest(name, [*(module.name for module in iter_modules(places)), *others])


def _run_checks(verdict: Path) -> None:
    for check in json.load(sys.stdin):
        place, path = check.pop("place"), check["reference"]["path"]
        verdict.write_text(f"{place}: importing {path} crashed Python or did not end.")
        if problem := _find_problem(**check):
            verdict.write_text(f"{place}: {problem}")
            sys.exit(1)


if __name__ == "__main__":
    _run_checks(Path(sys.argv[1]))
