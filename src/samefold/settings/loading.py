"""The built-in settings, with a user's files laid over them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from samefold import SNAKEFILE
from samefold.errors import InputError, suggest
from samefold.settings.deriving import read_method
from samefold.settings.methods import MethodSettings
from samefold.settings.parsing import read_yaml, validate
from samefold.settings.schema import Settings
from samefold.settings.studies import Blocked, Fixed, StudySettings

CATALOGUES = ("downloads", "datasets", "suites", "methods", "studies")
OVERLAYS = ("full.yaml", "test.yaml")  # in config/, but used only on request
COMMAND_LINE = Path("--config")


def workflow_folder() -> Path:
    return Path(SNAKEFILE).parent


@dataclass(frozen=True)
class Configuration:
    settings: Settings
    origins: Mapping[str, Path]  # "run" or "methods.mine": the file that set it

    def fail(self, entry: str, key: str, problem: str) -> InputError:
        return InputError(f"{self.place(entry)}{key}: {problem}")

    def place(self, entry: str) -> str:
        return f"{self.origins[entry]}: {entry}"

    def is_users(self, entry: str) -> bool:
        return not self.origins[entry].is_relative_to(workflow_folder() / "config")

    def selected_studies(self) -> list[str]:
        """The studies that `run` lists by name or by a pattern such as `bayes*`."""
        selected = []
        for pattern in self.settings.run:
            matches = [n for n in self.settings.studies if n == pattern or fnmatchcase(n, pattern)]
            if not matches:
                self.require("run", "", "study", [pattern], self.settings.studies)
            selected += matches
        if not selected:
            raise self.fail("run", "", "list at least one study.")
        return list(dict.fromkeys(selected))

    def study(self, name: str, protocol: str | None = None) -> StudySettings:
        """A study under the chosen protocol, its references checked."""
        entry, study = f"studies.{name}", self.settings.studies[name]
        required = {"datasets": study.datasets, "methods": study.methods}
        full = validate(StudySettings, required | study.full, self.origins[entry], (entry, "full"))
        if (protocol or self.settings.protocol) == "full":
            study = study.model_copy(update={key: getattr(full, key) for key in study.full})

        study = study.model_copy(update={"datasets": self.expand_suites(study.datasets)})
        self.require(entry, ".datasets", "dataset", study.datasets, self.settings.datasets)
        if "split" not in study.model_fields_set:
            datasets = [self.settings.datasets[dataset] for dataset in study.datasets]
            if all(dataset.test for dataset in datasets):
                study = study.model_copy(update={"split": Fixed(kind="fixed")})
            elif all(dataset.order not in (None, "none") for dataset in datasets):
                study = study.model_copy(update={"split": Blocked(kind="blocked")})
        self.require(entry, ".methods", "method", study.methods, self.settings.methods)
        self.require(entry, ".overrides", "method", study.overrides, self.settings.methods)
        for key, chosen in (("reference", study.reference), ("save_model", study.save_model)):
            if isinstance(chosen, str):
                self.require(entry, f".{key}", "method", [chosen], study.methods)
        if problem := study.metric_problem():
            raise self.fail(entry, ".metric", problem)
        for position, claim in enumerate(study.claims):
            key = f".claims.{position}"
            self.require(entry, key, "method", claim.named_methods(), study.methods + full.methods)
            self.require(entry, key, "dataset", claim.datasets, study.datasets + full.datasets)
        for dataset in study.datasets:
            if download := self.settings.datasets[dataset].download:
                downloads = self.settings.downloads
                self.require(f"datasets.{dataset}", ".download", "download", [download], downloads)
        return study

    def names_split(self, name: str) -> bool:
        """Tell whether a study sets `split` itself."""
        study = self.settings.studies[name]
        in_full = self.settings.protocol == "full" and "split" in study.full
        return in_full or "split" in study.model_fields_set

    def expand_suites(self, names: Iterable[str]) -> list[str]:
        """The datasets that these datasets and suites stand for, each once."""
        datasets = []
        for name in names:
            is_suite = name in self.settings.suites and name not in self.settings.datasets
            datasets += self.settings.suites[name] if is_suite else [name]
        return list(dict.fromkeys(datasets))

    def method(self, name: str, study: StudySettings) -> MethodSettings:
        method = self.settings.methods[name]
        return method.overridden(study.overrides[name]) if name in study.overrides else method

    def require(
        self, entry: str, key: str, what: str, names: Iterable[str], valid: Iterable[str]
    ) -> None:
        for name in names:
            if name not in valid:
                raise self.fail(entry, key, f"unknown {what} '{name}'. {suggest(name, valid)}")


def load_configuration(
    overlays: Sequence[Path] = (), command_line: Mapping[str, Any] | None = None
) -> Configuration:
    """Later files win; a dataset, method or study replaces an earlier one of its name whole."""
    folder = workflow_folder() / "config"
    built_in = sorted(set(folder.glob("*.yaml")) - {folder / name for name in OVERLAYS})
    built_in += sorted((folder / "studies").glob("*.yaml"))
    contents = {file: read_yaml(file, quick=file in built_in) for file in [*built_in, *overlays]}
    contents[COMMAND_LINE] = dict(command_line or {})

    merged: dict[str, Any] = {catalogue: {} for catalogue in CATALOGUES}
    origins: dict[str, Path] = {}
    overlay_studies: list[str] = []
    for file, content in contents.items():
        layer = validate(Settings, _with_methods_read(content, merged["methods"], file), file)
        for key in layer.model_fields_set:
            value = getattr(layer, key)
            if key in CATALOGUES:
                merged[key] |= value
                origins |= {f"{key}.{name}": file for name in value}
            else:
                merged[key], origins[key] = value, file
        if file not in built_in:
            overlay_studies += layer.studies
    if overlay_studies and origins["run"] in built_in:
        merged["run"] = overlay_studies
    return Configuration(Settings().model_copy(update=merged), origins)


def _with_methods_read(
    content: dict[str, Any], earlier: dict[str, MethodSettings], file: Path
) -> dict[str, Any]:
    if not isinstance(content.get("methods"), dict):
        return content
    methods: dict[str, MethodSettings] = {}
    for name, given in content["methods"].items():
        methods[str(name)] = read_method(str(name), given, earlier | methods, file)
    return content | {"methods": methods}
