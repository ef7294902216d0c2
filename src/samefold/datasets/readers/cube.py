"""A hyperspectral cube with a map of labels, in which 0 marks an unlabelled pixel."""

from typing import Any

import numpy as np

from samefold.datasets.readers.labels import ask_for_label, labels_of
from samefold.datasets.readers.options import ReadOptions


def labelled_pixels(variables: dict[str, Any], options: ReadOptions) -> dict[str, Any] | None:
    """The spectra and labels of the pixels, under the names of the cube and of the map.
    A model's new cube needs no map. None if the variables are of another kind."""
    arrays = {name: value for name, value in variables.items() if isinstance(value, np.ndarray)}
    cubes = [n for n, a in arrays.items() if a.ndim == 3 and n in (options.variables or arrays)]
    if len(cubes) != 1 or (options.like and "bands" not in options.like.reading):
        return None
    cube, maps = arrays.pop(cubes[0]), []
    for name, array in arrays.items():
        if options.label not in (None, name):
            continue
        if (y := labels_of(array)) is not None:
            if len(set(y)) < len(y) and len(y) in (len(cube), cube.shape[2]):
                return None  # a stack of images, with a label each
        elif array.shape in (cube.shape[:2], cube.shape[1:]) and array.dtype.kind in "iuf":
            maps += [] if (array % 1).any() else [name]
    if len(maps) > 1:
        raise ask_for_label(maps, {name: arrays[name].ravel() for name in maps})
    if not maps:
        if not options.like:
            return None
        bands_last = cube.shape[2] == options.like.reading["bands"]
        spectra = cube if bands_last else np.moveaxis(cube, 0, 2)
        return {cubes[0]: spectra.reshape(-1, spectra.shape[2])}
    labels = arrays[maps[0]]
    spectra = cube if labels.shape == cube.shape[:2] else np.moveaxis(cube, 0, 2)
    return {cubes[0]: spectra[labels != 0], maps[0]: labels[labels != 0]}
