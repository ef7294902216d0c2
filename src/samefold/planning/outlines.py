"""What one source file holds: a digest of its code, and the names that it imports.

Finding that for Samefold's own files would be most of the planning, so a run that starts leaves
the outlines in the user's cache folder, under the hashes of the files.
"""

import ast
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from samefold import PUBLIC_MODULES
from samefold.files import write_text
from samefold.hashing import digest, hash_path

MOST_REMEMBERED = 2000


class Outline(NamedTuple):
    digest: str
    imports: list[str]


@cache
def outline(module: str, file: Path) -> Outline:
    key = f"{module} {file.stem} {hash_path(file)}"
    known = _remembered().pop(key, None)
    if known is None:
        tree = parse(file)
        package = module if file.stem == "__init__" else module.rpartition(".")[0]
        nodes = ast.walk(tree) if tree else ()
        names = {name for node in nodes for name in _named_by(node, package)}
        known = Outline(_digest(file, tree), sorted(names))
    _remembered()[key] = known  # the last are the latest used
    return known


def remember_outlines() -> None:
    with suppress(OSError):
        write_text(_cache_file(), json.dumps(list(_remembered().items())[-MOST_REMEMBERED:]))


def read_digest(file: Path) -> str:
    """Digest one file as it is now."""
    return _digest(file, parse(file))


def parse(file: Path) -> ast.Module | None:
    """Return the file's syntax without docstrings; None if it is not Python source."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):
        return None
    documentable = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
    for node in ast.walk(tree):
        if isinstance(node, documentable) and ast.get_docstring(node, clean=False) is not None:
            del node.body[0]
    return tree


@cache
def _remembered() -> dict[str, Outline]:
    try:
        return {key: Outline(*found) for key, found in json.loads(_cache_file().read_bytes())}
    except (OSError, ValueError):
        return {}


def _cache_file() -> Path:
    maker = digest(sys.version, hash_path(Path(__file__)), PUBLIC_MODULES)
    return user_cache_path("samefold") / f"outlines-{maker[:12]}.json"


def _digest(file: Path, tree: ast.Module | None) -> str:
    return hash_path(file) if tree is None else digest(ast.dump(tree))


def _named_by(node: ast.AST, package: str) -> Iterator[str]:
    match node:
        case ast.Import(names=names):
            yield from (alias.name for alias in names)
        case ast.ImportFrom(module=module, names=names, level=level):
            if level > package.count(".") + bool(package):
                return
            base = resolve_name("." * level + (module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in names)
            if base == "samefold" and names[0].name == "*":
                yield from PUBLIC_MODULES.values()
        case ast.Attribute(attr=name) if name in PUBLIC_MODULES:
            yield PUBLIC_MODULES[name]
        case ast.Call(
            func=ast.Name(id="import_module" | "__import__") | ast.Attribute(attr="import_module"),
            args=[ast.Constant(value=str(name)), *_],
        ) if not name.startswith("."):
            yield name
