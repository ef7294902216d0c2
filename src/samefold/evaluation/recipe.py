"""A method as objects, from which unfitted estimators are built."""

from dataclasses import dataclass, field, replace
from inspect import isclass, isfunction, isroutine, signature
from typing import Any

from samefold.metrics.built_in import BUILT_IN
from samefold.metrics.metric import Metric, Positive
from samefold.settings.base import Code
from samefold.settings.grids import Search, count_settings
from samefold.settings.studies import Holdout, KFold

Setting = dict[str, Any]  # values of parameters, by name


@dataclass(frozen=True)
class Part:
    """An estimator or a step: a class, a function that returns one, or an instance to copy."""

    source: Any
    params: Setting = field(default_factory=dict)
    name: str = ""  # of a step, in a grid's keys
    folder: str = ""  # where the dotted paths among its parameters are looked for

    def build(self, setting: Setting, metadata: Setting) -> Any:
        """Make an estimator, with the `metadata` (views, image shape, seed) it takes and lacks."""
        params = {
            name: self._build_nested(value, metadata)
            for name, value in (self.params | setting).items()
        }
        accepted = self.parameters()
        given = {k: v for k, v in metadata.items() if k in accepted and v is not None}
        if _is_instance(self.source):
            estimator = _copy(self.source)
            unset = {k: v for k, v in given.items() if _has_default(estimator, k, accepted[k])}
            _set_params(estimator, unset | params)
        else:
            estimator = self.source(**given | {k: v for k, v in params.items() if "__" not in k})
            _set_params(estimator, {k: v for k, v in params.items() if "__" in k})

        if hasattr(estimator, "get_params") and "random_state" in metadata:
            unseeded = [
                name
                for name, value in estimator.get_params().items()
                if name.endswith("random_state") and value is None
            ]
            _set_params(estimator, dict.fromkeys(unseeded, metadata["random_state"]))
        return estimator

    def parameters(self) -> dict[str, Any]:
        """Return the constructor's parameters and their defaults."""
        constructor = type(self.source) if _is_instance(self.source) else self.source
        return {name: p.default for name, p in signature(constructor).parameters.items()}

    def given_params(self) -> Setting:
        """Return the parameters that the user set, those inside an instance included."""
        if _is_instance(self.source) and hasattr(self.source, "get_params"):
            return self.source.get_params() | self.params
        return self.params

    def _build_nested(self, value: Any, metadata: Setting) -> Any:
        """Turn `{estimator: dotted.path, params: {...}}` into that object or function."""
        if isinstance(value, list):
            return [self._build_nested(item, metadata) for item in value]
        if _is_instance(value):  # from a grid given in Python, whose objects every fit shares
            return Part(value).build({}, metadata)
        if not (isinstance(value, dict) and isinstance(value.get("estimator"), str)):
            return value
        source = Code(path=value["estimator"], folder=self.folder).load()
        if "params" not in value and isfunction(source):
            return source
        return Part(source, value.get("params", {}), folder=self.folder).build({}, metadata)


@dataclass(frozen=True)
class Recipe:
    """Everything that decides how a method is fitted."""

    estimator: Part
    steps: list[Part] = field(default_factory=list)
    grid: dict[str, list[Any]] = field(default_factory=dict)
    search: Search = field(default_factory=Search)
    sweep: dict[str, list[Any]] = field(default_factory=dict)
    inputs: dict[str, Setting] = field(default_factory=dict)  # the options of each
    scale: str = "standard"
    inner: KFold | Holdout = field(default_factory=lambda: KFold(folds=3))
    metric: Metric = BUILT_IN["accuracy"]  # which tunes
    positive: Positive = None
    classes: list[str] = field(default_factory=list)  # the dataset's, of which a fit may lack some

    def split_setting(self, setting: Setting) -> tuple[Setting, Setting]:
        """Return the part for the steps, named as in `make_pipeline`, and the estimator's."""
        prefixes = tuple(f"{step.name}__" for step in self.steps)
        for_steps = {k: v for k, v in setting.items() if k.startswith(prefixes)}
        return for_steps, {k: v for k, v in setting.items() if k not in for_steps}

    def with_params(self, params: Setting) -> "Recipe":
        """Fix parameters that are named as in a grid: a step's with its name in front."""
        return replace(
            self,
            estimator=replace(self.estimator, params=self.split_setting(params)[1]),
            steps=[replace(s, params=s.params | self.step_setting(s, params)) for s in self.steps],
        )

    def step_setting(self, step: Part, setting: Setting) -> Setting:
        prefix = f"{step.name}__"
        return {k.removeprefix(prefix): v for k, v in setting.items() if k.startswith(prefix)}

    def takes_images(self) -> bool:
        transformers = [step for step in self.steps if not hasattr(step.source, "fit_resample")]
        first = transformers[0] if transformers else self.estimator
        return "image_shape" in first.parameters()


def expand(grid: dict[str, list[Any]]) -> list[Setting]:
    """List every setting of a grid, in the order of scikit-learn's ParameterGrid."""
    return [setting_at(grid, position) for position in range(count_settings(grid))]


def setting_at(grid: dict[str, list[Any]], position: int) -> Setting:
    chosen = {}
    for name in sorted(grid, reverse=True):
        position, index = divmod(position, len(grid[name]))
        chosen[name] = grid[name][index]
    return dict(reversed(chosen.items()))


def as_plain(value: Any) -> Any:
    """Turn a parameter's value into JSON values; an object becomes the text that shows it."""
    if isinstance(value, dict):
        return {str(key): as_plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_plain(item) for item in value]
    if hasattr(value, "tolist") and not isclass(value):
        return as_plain(value.tolist())
    if isinstance(value, float) and value - value != 0:  # JSON has no infinity or NaN
        return repr(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isclass(value) or isroutine(value):
        return value.__name__
    if type(value).__repr__ is object.__repr__:
        return type(value).__name__
    return " ".join(repr(value).split())


def _is_instance(source: Any) -> bool:
    fitting = ("fit", "fit_transform", "fit_resample")
    return not isclass(source) and any(hasattr(source, name) for name in fitting)


def _copy(estimator: Any) -> Any:
    """Copy an estimator without what it has learnt, where it can tell that from its parameters."""
    from sklearn.base import clone  # slow to import, and a study file's classes do not need it

    return clone(estimator, safe=False)


def _has_default(estimator: Any, name: str, default: Any) -> bool:
    value = getattr(estimator, name, None)
    return value is None or (type(value) is type(default) and value == default)


def _set_params(estimator: Any, params: Setting) -> None:
    if params and hasattr(estimator, "set_params"):
        estimator.set_params(**params)
    else:
        for name, value in params.items():
            setattr(estimator, name, value)
