"""Settings of methods."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import (
    BeforeValidator,
    Field,
    JsonValue,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from samefold.settings.base import Code, DottedPath, LocalPath, OneOrMore, Section
from samefold.settings.grids import Grid, SearchSettings

if TYPE_CHECKING:
    from samefold.settings.fits import FitSettings

IMPORTER = "samefold.evaluation.imported.import_records"


def _from_dotted_path(given: Any) -> Any:
    return {"estimator": given} if isinstance(given, str) else given


ResourceName = Annotated[str, Field(pattern=r"^[A-Za-z]\w*$")]


class Step(Section):
    estimator: DottedPath
    params: dict[str, JsonValue] = {}


class MethodOverride(Section):
    """What a study may change about a method. `params` are merged; the rest is replaced."""

    params: dict[str, JsonValue] = {}
    grid: Grid = {}
    search: SearchSettings | None = None  # the study's, if unset
    sweep: Grid = {}
    timeout: PositiveFloat | None = None
    memory_gb: PositiveFloat | None = None
    splits_per_job: PositiveInt | None = None


class MethodSettings(MethodOverride):
    estimator: DottedPath
    predictions: LocalPath | None = None  # made elsewhere; `estimator` is then their importer
    steps: list[Annotated[Step, BeforeValidator(_from_dotted_path)]] = []
    inputs: dict[Literal["universum", "blocks"], dict[str, JsonValue]] = {}
    watch: Annotated[list[LocalPath], OneOrMore] = []  # files that compiled code reads
    label: str | None = None
    description: str = ""
    threads: PositiveInt = 1
    effort: PositiveFloat = 1  # cost of a fit, relative to a linear SVM's; sizes cluster requests
    pairwise: bool = False  # holds an n×n matrix; sizes cluster requests
    resources: dict[ResourceName, int | str] = {}  # Snakemake's, such as gpu or slurm_partition

    @field_validator("resources")
    @classmethod
    def _require_numbers(cls, given: dict[str, int | str]) -> dict[str, int | str]:
        sized = [given.get(name, 1) for name in ("mem_mb", "runtime")]
        if "mem" in given or "mem_mib" in given or any(isinstance(value, str) for value in sized):
            raise ValueError("give `mem_mb` in megabytes and `runtime` in minutes, as numbers")
        return given

    @model_validator(mode="before")
    @classmethod
    def _import_in_place_of_fitting(cls, given: Any) -> Any:
        if not (isinstance(given, dict) and given.get("predictions")):
            return given
        if others := sorted(given.keys() - {"predictions", "label", "description"}):
            raise ValueError(
                f"a method with `predictions` is not fitted, and takes no `{others[0]}`"
            )
        return {"estimator": IMPORTER, "description": "Predictions made by another program"} | given

    @field_validator("inputs", mode="before")
    @classmethod
    def _allow_no_options(cls, given: Any) -> Any:
        return {k: v or {} for k, v in given.items()} if isinstance(given, dict) else given

    def overridden(self, override: MethodOverride) -> "MethodSettings":
        """A parameter that the override fixes leaves the grid, which would otherwise replace it."""
        grid = {name: values for name, values in self.grid.items() if name not in override.params}
        changes = {"grid": grid} | {k: getattr(override, k) for k in override.model_fields_set}
        return self.model_copy(update=changes | {"params": self.params | override.params})

    def code(self) -> list[Code]:
        return estimators_named(self)


def estimators_named(method: "MethodSettings | FitSettings") -> list[Code]:
    """List the estimator, the steps, and then those nested in their parameters."""
    values = [method.params, *(step.params for step in method.steps), method.grid, method.sweep]
    nested = [
        Code(path=path, folder=method.estimator.folder) for path in _nested_estimators(values)
    ]
    return [method.estimator, *(step.estimator for step in method.steps), *nested]


def _nested_estimators(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(value.get("estimator"), str) and "." in value["estimator"]:
            yield value["estimator"]
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _nested_estimators(item)
