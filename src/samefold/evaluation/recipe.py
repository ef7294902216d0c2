"""A method's settings, turned into unfitted scikit-learn objects."""

from dataclasses import dataclass, field
from inspect import isfunction, signature
from itertools import product
from typing import Any

from samefold.importing import Reference, resolve

Setting = dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    """Everything that decides how a method is fitted, as plain JSON values."""

    estimator: Reference
    params: Setting = field(default_factory=dict)
    steps: list[dict[str, Any]] = field(default_factory=list)
    grid: dict[str, list[Any]] = field(default_factory=dict)
    sweep: dict[str, list[Any]] = field(default_factory=dict)
    inputs: dict[str, dict[str, Any]] = field(default_factory=dict)  # name: function, options
    scale: str = "standard"
    inner: dict[str, Any] = field(default_factory=dict)
    tuned_for: str = "accuracy"

    @property
    def step_prefixes(self) -> list[str]:
        """A grid reaches a step's parameter as in `make_pipeline`: `selectkbest__k`."""
        return [f"{step['estimator']['path'].rpartition('.')[2].lower()}__" for step in self.steps]

    def split_setting(self, setting: Setting) -> tuple[Setting, Setting]:
        """The part for the steps, and the part for the estimator."""
        for_steps = {k: v for k, v in setting.items() if k.startswith(tuple(self.step_prefixes))}
        return for_steps, {k: v for k, v in setting.items() if k not in for_steps}

    def build_step(self, position: int, setting: Setting, facts: Setting) -> Any:
        step, prefix = self.steps[position], self.step_prefixes[position]
        own = {k.removeprefix(prefix): v for k, v in setting.items() if k.startswith(prefix)}
        return build(step["estimator"], step["params"] | own, facts)

    def build_estimator(self, setting: Setting, facts: Setting) -> Any:
        return build(self.estimator, self.params | self.split_setting(setting)[1], facts)

    def takes_images(self) -> bool:
        first = self.steps[0]["estimator"] if self.steps else self.estimator
        return "image_shape" in signature(resolve(first)).parameters


def expand(grid: dict[str, list[Any]]) -> list[Setting]:
    """Every setting of a grid, in the order of scikit-learn's ParameterGrid."""
    names = sorted(grid)
    return [dict(zip(names, row, strict=True)) for row in product(*(grid[n] for n in names))]


def build(reference: Reference, params: Setting, facts: Setting) -> Any:
    """An estimator that has the `facts` (views, image shape, seed) it takes and was not given."""
    factory = resolve(reference)
    accepted = signature(factory).parameters
    filled = {name: fact for name, fact in facts.items() if name in accepted and fact is not None}
    params = {name: _build_nested(value, reference, facts) for name, value in params.items()}
    estimator = factory(**(filled | {k: v for k, v in params.items() if "__" not in k}))

    deep = {name: value for name, value in params.items() if "__" in name}
    if hasattr(estimator, "get_params"):  # a function may return a Pipeline with unseeded parts
        for name, value in estimator.get_params().items():
            if name.endswith("random_state") and value is None and "random_state" in facts:
                deep.setdefault(name, facts["random_state"])
    return estimator.set_params(**deep) if deep else estimator


def _build_nested(value: Any, owner: Reference, facts: Setting) -> Any:
    """`{estimator: dotted.path, params: {...}}` as a value stands for that object or function."""
    if isinstance(value, list):
        return [_build_nested(item, owner, facts) for item in value]
    if not (isinstance(value, dict) and isinstance(value.get("estimator"), str)):
        return value
    reference = Reference(path=value["estimator"], folder=owner["folder"])
    if "params" not in value and isfunction(function := resolve(reference)):
        return function
    return build(reference, value.get("params", {}), facts)
