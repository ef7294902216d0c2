"""Finding classes and functions by dotted path, a user's included."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any, TypedDict

from samefold.errors import InputError, suggest


class Reference(TypedDict):
    """A dotted path, and the folder of the file that named it."""

    path: str
    folder: str


def resolve(reference: Reference) -> Any:
    module_name, _, name = reference["path"].rpartition(".")
    module = sys.modules.get(module_name) or _import(module_name, reference["folder"])
    if not hasattr(module, name):
        public = [option for option in dir(module) if not option.startswith("_")]
        raise InputError(f"module '{module_name}' has no '{name}'. {suggest(name, public)}")
    return getattr(module, name)


def _import(module_name: str, folder: str) -> ModuleType:
    if module_name.partition(".")[0] == "samefold":
        return import_module(module_name)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    # Python trusts cached bytecode by size and time stamp, which an edit can leave as they were.
    writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        return import_module(module_name)
    finally:
        sys.dont_write_bytecode = writes_none
