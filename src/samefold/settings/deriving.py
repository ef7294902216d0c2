"""A method whose `estimator` names another method, such as SMOTE before `rbf_svm`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from samefold.errors import InputError, suggest
from samefold.settings.methods import MethodSettings
from samefold.settings.parsing import validate


def read_method(
    name: str, given: Any, known: Mapping[str, MethodSettings], file: Path
) -> MethodSettings:
    """Check a method's keys, and take the rest from the `known` method that it names, if any."""
    keys = {"estimator": given} if isinstance(given, str) else given
    named = keys.get("estimator") if isinstance(keys, dict) else None
    place = ("methods", name)
    if not isinstance(named, str) or "." in named:
        return validate(MethodSettings, keys, file, place)
    if named not in known:
        raise InputError(
            f"{file}: methods.{name}.estimator: '{named}' is not a dotted path such as "
            f"my_file.MyClass, nor a built-in method or one defined above. {suggest(named, known)}"
        )
    base = known[named]
    if base.predictions:
        raise InputError(f"{file}: methods.{name}.estimator: '{named}' has only `predictions`.")
    own = validate(MethodSettings, keys | {"estimator": base.estimator}, file, place)
    label = own.label or (base.label if name == named else name)
    changes = {"steps": [*own.steps, *base.steps], "label": label}
    return base.overridden(own).model_copy(update=changes)
