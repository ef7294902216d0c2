"""Seeding the global generators, for estimators that draw from them."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

import numpy as np

FRAMEWORKS: dict[str, Callable[[Any, int], object]] = {
    "torch": lambda torch, seed: torch.manual_seed(seed),
    "tensorflow": lambda tensorflow, seed: tensorflow.random.set_seed(seed),
    "keras": lambda keras, seed: keras.utils.set_random_seed(seed),
}


def seed_globals(seed: int) -> None:
    for name, set_seed in FRAMEWORKS.items():
        if sys.modules.get(name):
            set_seed(sys.modules[name], seed)
    random.seed(seed)
    np.random.seed(seed)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed the generators now, and those of a framework that the block imports."""
    seed_globals(seed)
    finder = _SeedingFinder(seed)
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)


class _SeedingFinder:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.n_importing = 0

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in FRAMEWORKS else None
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_seed(module: ModuleType) -> None:
            self.n_importing += 1
            try:
                execute(module)
            finally:
                self.n_importing -= 1
            if not self.n_importing:  # one framework may import another, while half loaded itself
                seed_globals(self.seed)

        spec.loader.exec_module = execute_and_seed  # type: ignore[method-assign]
        return spec
