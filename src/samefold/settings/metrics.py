"""An entry of a study's `metrics`: a built-in metric, or a function and its declaration."""

from dataclasses import replace
from typing import Any, Self

from pydantic import Field, JsonValue, model_validator

from samefold.errors import suggest
from samefold.metrics.built_in import ALWAYS_SCORED, BUILT_IN
from samefold.metrics.metric import Better, Metric, MetricNeeds, undeclared_metric
from samefold.settings.base import Code, DottedPath, Section

HOW_TO_DECLARE = (
    "Declare it under `metrics`, as in {function: my_file.my_metric, name: my_metric, "
    "needs: model, better: higher}. `needs` is labels, scores or probabilities for "
    "f(y_true, output), and model for f(model, train, test)."
)
FIT_COLUMNS = ("dataset", "condition", "method", "repeat", "fold")
RESERVED_COLUMNS = (
    *FIT_COLUMNS,
    *ALWAYS_SCORED,
    *("status", "params", "message", "n_train", "n_test", "setting"),
)


class Declaration(Section):
    """What a study says about its own metric."""

    needs: MetricNeeds = "model"
    better: Better | None = None
    label: str | None = None
    percent: bool = False
    digits: int | None = Field(default=None, ge=0, le=10)

    def metric_named(self, name: str) -> Metric:
        plain = undeclared_metric(name)
        return replace(
            plain,
            label=self.label or plain.label,
            needs=self.needs,
            better=self.better,
            percent=self.percent,
            digits=self.digits,
            uses_positive=self.needs != "model",
        )


class MetricSettings(Declaration):
    name: str = ""  # the function's, if unset
    function: DottedPath | None = None  # unset for a built-in metric
    params: dict[str, JsonValue] = {}  # keywords for the function

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, given: Any) -> Any:
        if isinstance(given, Code) or (isinstance(given, str) and "." in given):
            given = {"function": given, "needs": "model"}
        elif isinstance(given, str):
            given = {"name": given}
        if not isinstance(given, dict) or not given.get("function"):
            return given
        if "needs" not in given and given.keys() <= cls.model_fields.keys():
            raise ValueError("say what it `needs`: labels, scores, probabilities or model")
        function = given["function"]
        path = dict(function).get("path") if isinstance(function, Code | dict) else function
        return given | {"name": given.get("name") or str(path).rpartition(".")[2]}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.function and self.name in RESERVED_COLUMNS:
            raise ValueError(f"scores.csv has a column '{self.name}'; give another `name`")
        if self.function is None and self.name not in BUILT_IN:
            raise ValueError(
                f"unknown metric '{self.name}'. {suggest(self.name, BUILT_IN)} "
                "Give your own as a `function`, by its dotted path"
            )
        if self.function is None and (self.params or self.declaration() != Declaration()):
            raise ValueError(f"'{self.name}' is built in, and takes no keys without `function`")
        return self

    def declaration(self) -> Declaration:
        return Declaration(**self.model_dump(include=set(Declaration.model_fields)))

    def as_metric(self) -> Metric:
        """Return the metric, which lacks its function if that is the user's."""
        return self.metric_named(self.name) if self.function else BUILT_IN[self.name]

    def without_format(self) -> "MetricSettings":
        """Return the entry without the keys that only change how it is shown."""
        if self.function is None:
            return self
        return MetricSettings(
            name="own",
            function=self.function,
            params=self.params,
            needs=self.needs,
            better=self.better if self.needs != "model" else None,
        )
