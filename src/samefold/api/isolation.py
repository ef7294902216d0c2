"""A fresh copy of the user's code for each split, so that it cannot remember another split's rows.

The classes and functions of a notebook, and of modules that are not installed, are pickled with
their attributes and the globals that they use. Loading the pickle defines them anew.
"""

import io
import pickle
import site
import sys
import sysconfig
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

import cloudpickle

from samefold.errors import InputError

INSTALLED = (
    *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
    site.getusersitepackages(),
)


def freeze(thing: object, name: str, modules: list[ModuleType]) -> bytes:
    """Pickle `thing`, along with what it uses of `modules`."""
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        frozen = cloudpickle.dumps(thing)
        thaw(frozen)
        return frozen
    except Exception as error:
        reason = f"{type(error).__name__}: {error}"
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    if not modules:
        raise InputError(f"Method '{name}' cannot be copied for each split ({reason}).")
    frozen = freeze(thing, name, modules=[])
    warnings.warn(
        f"The modules of '{name}' cannot be copied for each split ({reason}), "
        "so its fits share their globals and class attributes.",
        stacklevel=2,
    )
    return frozen


def thaw(frozen: bytes) -> Any:
    return _FreshClasses(io.BytesIO(frozen)).load()


def users_modules() -> list[ModuleType]:
    """List the modules that were imported from the user's own files."""
    registered = cloudpickle.list_registry_pickle_by_value()
    found = []
    for name, module in list(sys.modules.items()):
        if type(module) is not ModuleType or module.__name__ != name or name in registered:
            continue
        file = vars(module).get("__file__") or ""
        is_installed = file.startswith(INSTALLED) or "site-packages" in file
        if file.endswith(".py") and not is_installed and name.partition(".")[0] != "samefold":
            found.append(module)
    return found


class _FreshClasses(pickle.Unpickler):
    """cloudpickle gives back a class that this process already has, unless it lacks its id."""

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        if module.startswith("cloudpickle") and name == "_make_skeleton_class":
            return _without_class_id(found)
        return found


def _without_class_id(make_class: Callable[..., type]) -> Callable[..., type]:
    def make_new_class(*arguments: Any) -> type:
        *definition, _class_id, extra = arguments
        return make_class(*definition, None, extra)

    return make_new_class
