"""Checking, before any job starts, that the code a user names exists and takes its settings.

The imports happen in a child process, which keeps scikit-learn and users' code out of Snakemake.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from inspect import Parameter, isclass, signature
from pathlib import Path

from pydantic import TypeAdapter

from samefold.errors import InputError, suggest
from samefold.settings.base import Code
from samefold.settings.loading import Configuration
from samefold.settings.methods import MethodSettings
from samefold.settings.metrics import MetricSettings

IMPORT_SECONDS = 300


@dataclass(frozen=True)
class Check:
    place: str  # in the user's file
    code: Code
    params: list[str] = field(default_factory=list)
    needed: list[str] = field(default_factory=list)  # methods of a class
    metric: MetricSettings | None = None


CHECKS = TypeAdapter(list[Check])


def check_code(configuration: Configuration, studies: list[str]) -> None:
    checks = [check for study in studies for check in _list_checks(configuration, study)]
    if not checks:
        return
    with tempfile.TemporaryDirectory() as folder:
        verdict = Path(folder, "verdict")
        try:
            subprocess.run(
                [sys.executable, "-P", "-B", "-m", __name__, str(verdict)],
                input=CHECKS.dump_json(checks),
                env=os.environ | {"MPLBACKEND": "agg"},
                capture_output=True,
                timeout=IMPORT_SECONDS,
                check=True,
            )
        except subprocess.SubprocessError as error:
            raise InputError(verdict.read_text() if verdict.exists() else str(error)) from None


def _list_checks(configuration: Configuration, name: str) -> Iterator[Check]:
    study, entry = configuration.study(name), f"studies.{name}"
    is_users_study = configuration.is_users(entry)
    if is_users_study:
        place = configuration.place(entry)
        yield from (Check(f"{place}.keep", code) for code in study.keep)
        yield from (Check(f"{place}.figures", code) for code in study.figures)
        for metric in study.metrics:
            if metric.function:
                yield Check(f"{place}.metrics", metric.function, metric=metric)
    for dataset in study.datasets:
        settings, entry = configuration.settings.datasets[dataset], f"datasets.{dataset}"
        for key, code in (("loader", settings.loader), ("features", settings.features)):
            if isinstance(code, Code) and configuration.is_users(entry):
                yield Check(f"{configuration.place(entry)}.{key}", code)
    for method in study.methods:
        if configuration.settings.methods[method].predictions:
            continue
        entry = f"methods.{method}"
        if configuration.is_users(entry) or (is_users_study and method in study.overrides):
            yield from _method_checks(
                configuration.place(entry), configuration.method(method, study)
            )


def _method_checks(place: str, method: MethodSettings) -> Iterator[Check]:
    unclaimed = [*method.params, *method.grid, *method.sweep]
    for step in method.steps:
        prefix = f"{step.estimator.name.lower()}__"
        own = [key.removeprefix(prefix) for key in unclaimed if key.startswith(prefix)]
        unclaimed = [key for key in unclaimed if not key.startswith(prefix)]
        needed = ["fit_transform", "transform"]
        yield Check(f"{place}.steps", step.estimator, [*step.params, *own], needed)
    yield Check(f"{place}.estimator", method.estimator, unclaimed, ["fit", "predict"])
    for nested in method.code()[1 + len(method.steps) :]:
        yield Check(f"{place}.params", nested)


def _find_problem(check: Check) -> str:
    path = check.code.path
    try:
        found = check.code.load()
    except ModuleNotFoundError as error:
        hint = _suggest_module(error.name or "", check.code.folder, path)
        return f"cannot import {path}: {error}. {hint}"
    except InputError as error:
        return f"cannot import {path}: {error}"
    except (Exception, SystemExit) as error:
        return f"cannot import {path}: {type(error).__name__}: {error}"
    if check.metric:
        from samefold.evaluation.own_metrics import metric_function_problem  # it imports NumPy

        return metric_function_problem(check.metric)
    if not callable(found):
        return f"{path} is not a class or a function."
    is_resampler = "transform" in check.needed and hasattr(found, "fit_resample")
    if (
        isclass(found)
        and not is_resampler
        and (absent := [name for name in check.needed if not hasattr(found, name)])
    ):
        return f"{path} has no `{absent[0]}` method."
    accepted = signature(found).parameters
    if not any(parameter.kind is Parameter.VAR_KEYWORD for parameter in accepted.values()):
        for param in check.params:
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
    for check in CHECKS.validate_json(sys.stdin.buffer.read()):
        verdict.write_text(
            f"{check.place}: importing {check.code.path} crashed Python or did not end."
        )
        if problem := _find_problem(check):
            verdict.write_text(f"{check.place}: {problem}")
            sys.exit(1)


if __name__ == "__main__":
    _run_checks(Path(sys.argv[1]))
