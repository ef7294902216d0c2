"""The methods of a comparison: instances, classes and built-in ids, with their grids."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from inspect import Parameter, isclass, signature
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline

from samefold.errors import InputError, suggest
from samefold.evaluation.recipe import as_plain
from samefold.settings.base import Code
from samefold.settings.methods import MethodSettings
from samefold.settings.parsing import validate


@dataclass
class Objects:
    """Python objects that stand in the settings as if a dotted path had named them."""

    by_code: dict[Code, Any] = field(default_factory=dict)

    def name(self, thing: Any) -> Code:
        named = thing if hasattr(thing, "__name__") else getattr(thing, "func", type(thing))
        path = f"{named.__module__}.{named.__name__.strip('<>')}"
        is_taken = any(c.path == path and held is not thing for c, held in self.by_code.items())
        if is_taken and not hasattr(thing, "fit"):  # records tell functions apart by their paths
            path += f"_{len(self.by_code) + 1}"
        code = Code(path=path, folder=f"<object {len(self.by_code)}>")
        self.by_code[code] = thing
        return code

    def find(self, code: Code) -> Any:
        return self.by_code[code] if code in self.by_code else code.load()


@dataclass(frozen=True)
class Method:
    settings: MethodSettings
    grid: dict[str, list[Any]]  # with the user's own objects, which the settings hold as text


def name_methods(given: Any) -> dict[str, Any]:
    """Return the methods by name. In a list, an id or a class gives the name."""
    if isinstance(given, Mapping):
        return {str(name): method for name, method in given.items()}
    named: dict[str, Any] = {}
    for method in given if isinstance(given, list | tuple) else [given]:
        last = method.get("estimator") if isinstance(method, Mapping) else method
        last = last[-1] if isinstance(last, Pipeline) else last
        stem = last if isinstance(last, str) else getattr(last, "__name__", type(last).__name__)
        name, copies = stem, 1
        while name in named:
            copies += 1
            name = f"{stem}_{copies}"
        named[name] = method
    return named


def make_method(
    name: str, given: Any, grid: Any, built_in: Mapping[str, MethodSettings], objects: Objects
) -> Method:
    """`given` is an estimator, or a dictionary of settings as in a study file."""
    keys = dict(given) if isinstance(given, Mapping) else {"estimator": given}
    if "estimator" not in keys:
        raise InputError(f"Method '{name}' needs the key `estimator`.")
    fields = _estimator_fields(name, keys.pop("estimator"), built_in, objects)
    written_grid = keys.pop("grid", None)
    grid = written_grid if grid is None else grid
    if "steps" in keys:
        steps = keys.pop("steps")
        steps = steps if isinstance(steps, list | tuple) else [steps]
        named = [s if isinstance(s, str | dict) else {"estimator": objects.name(s)} for s in steps]
        fields["steps"] = [*named, *fields.get("steps", [])]
    if isinstance(keys.get("params"), Mapping):
        keys["params"] = {**fields.get("params", {}), **keys["params"]}
    own_grid = {}
    if grid is not None:
        if not isinstance(grid, Mapping):
            raise InputError(f"The grid of '{name}' must be a dictionary of lists.")
        own_grid = {key: list(values) for key, values in grid.items() if _is_list(values)}
        fields["grid"] = as_plain({**grid, **own_grid})
    settings = validate(MethodSettings, fields | keys, Path("compare"), under=("methods", name))
    _check(name, objects.find(settings.estimator), settings)
    return Method(settings, settings.grid | own_grid)


def _estimator_fields(
    name: str, given: Any, built_in: Mapping[str, MethodSettings], objects: Objects
) -> dict[str, Any]:
    if not isinstance(given, str):
        return {"estimator": objects.name(given), "description": as_plain(given)}
    if given in built_in:
        fields = built_in[given].model_dump(exclude_unset=True)
        return fields if name == given else fields | {"label": name}
    if "." not in given:
        raise InputError(f"Unknown method '{given}'. {suggest(given, built_in)}")
    return {"estimator": given}


def takes_frames(estimator: Any) -> bool:
    """Tell whether a pipeline picks its own columns, and so needs the data frame as it is."""
    if isinstance(estimator, Pipeline):
        return takes_frames(estimator.steps[0][1])
    if isinstance(estimator, ColumnTransformer):
        return True
    inside = [getattr(estimator, "estimator", None)]
    members = getattr(estimator, "estimators", None)
    if isinstance(members, list):
        inside += [member[-1] for member in members if isinstance(member, tuple)]
    return any(takes_frames(part) for part in inside if hasattr(part, "fit"))


class RowsOfFrame:
    """A step that turns a column of row numbers into those rows of a data frame."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame

    def __sklearn_clone__(self) -> Self:
        return self  # it learns nothing

    def fit_transform(self, X: np.ndarray, y: np.ndarray) -> pd.DataFrame:
        return self.transform(X)

    def transform(self, X: np.ndarray) -> pd.DataFrame:
        return self.frame.iloc[X[:, 0].astype(int)].copy()


def _is_list(values: Any) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, str | dict | set)


def _check(name: str, estimator: Any, settings: MethodSettings) -> None:
    if callable(estimator) and not isclass(estimator) and not hasattr(estimator, "fit"):
        return  # a function that returns an estimator
    for needed in ("fit", "predict"):
        if not (hasattr(estimator, needed) or hasattr(type(estimator), needed)):
            raise InputError(f"Method '{name}' has no `{needed}` method.")
    if not isclass(estimator) and hasattr(estimator, "get_params"):
        accepted = list(estimator.get_params())
    else:
        parameters = signature(estimator if isclass(estimator) else type(estimator)).parameters
        if any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters.values()):
            return
        accepted = list(parameters)
    accepted += [step.estimator.name.lower() for step in settings.steps]
    for key in settings.grid:
        # What a part takes may depend on which part another key of the grid puts there.
        if key.partition("__")[0] not in accepted:
            raise InputError(f"Method '{name}' has no parameter '{key}'. {suggest(key, accepted)}")
