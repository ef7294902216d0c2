"""Folders of images, with one folder for each class."""

from collections import Counter
from io import BytesIO
from math import prod
from pathlib import Path
from unicodedata import normalize

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from samefold.datasets.dataset import Dataset
from samefold.datasets.parts import PARTS, mark_test_rows
from samefold.datasets.readers.messages import listed, parsing, quoted
from samefold.datasets.readers.options import ReadOptions
from samefold.datasets.readers.pixels import IMAGE_SUFFIXES, with_channels
from samefold.errors import InputError
from samefold.features.resize import resize_image
from samefold.hashing import files_under
from samefold.limits import MAX_IMAGE_PIXELS, require_memory

# Pillow knows more, but opens some of them by running other programs.
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "PPM", "WEBP")
NEARLY_WHITE = 245


def read(path: Path, options: ReadOptions) -> Dataset:
    options.allow("a folder of images")
    if "order" in options.carried.values():
        raise InputError("images have no column for `order`")
    folder, files = (path, files_under(path)) if path.is_dir() else (path.parent, [path])
    every = [file.relative_to(folder) for file in files]
    sizes = {name: found for name in every if (found := _size_of(folder, name))}
    in_parts = all(len(name.parts) > 2 and name.parts[0].lower() in PARTS for name in sizes)
    names = [name for name in sizes if options.like or len(name.parts) > 1]
    if not names:
        raise InputError("there are no class folders with images. Give each class a folder")
    if options.extras and not in_parts:
        raise InputError("a fixed split of images needs folders train/CLASS/ and test/CLASS/")

    size = options.resize or _common_size({name: sizes[name] for name in names})
    shape = (*size, 3) if options.colour else tuple(size)
    require_memory(8 * len(names) * prod(shape), "holding these images (`resize` shrinks them)")
    X = np.empty((len(names), *shape), np.float32)
    for row, name in enumerate(names):
        pixels = _pixels_of(folder, name, options.colour)
        X[row] = pixels if pixels.shape == shape else resize_image(pixels, size)

    notes = [f"Read {len(names)} images in {'colour' if options.colour else 'grey'} (`colour`)."]
    if skipped := sorted(set(every) - set(names)):
        notes.append(f"Skipped {listed(skipped)}: not images, or in no class folder.")
    extras = {str(column): np.array([n.parts[0] for n in names]) for column in options.extras}
    if options.like:
        extras["file"] = np.array([_text(name) for name in names])
    dataset = Dataset(
        X.reshape(len(names), -1),
        np.array([_text(name.parts[in_parts]) if len(name.parts) > 1 else "" for name in names]),
        image_shape=shape,
        extras=extras,
        label_name="folder",
        notes=tuple(notes),
        reading={"scaled": True},
    )
    if in_parts and not options.like:
        return mark_test_rows(dataset, np.array([name.parts[0] for name in names]), "folder")
    return dataset


def _text(name: Path | str) -> str:
    """A name that is not UTF-8, as from a zip file made on Windows, with its bytes escaped."""
    text = str(name).encode(errors="surrogateescape").decode(errors="backslashreplace")
    return normalize("NFC", text)


def _size_of(folder: Path, name: Path) -> tuple[int, int] | None:
    """Height and width, from the header alone. None for a file that is no image."""
    with parsing(f"the image {quoted(name)}"):
        try:
            with Image.open(folder / name, formats=FORMATS) as image:
                width, height = image.size
                if width * height > MAX_IMAGE_PIXELS:
                    raise Image.DecompressionBombError
                # Pillow reports a TIFF's size as it is shown, and others' as they are stored.
                turned = image.format != "TIFF" and image.getexif().get(0x0112, 1) > 4
                # A phone's JPEG may carry a preview as a further frame.
                if image.format != "MPO" and (pages := getattr(image, "n_frames", 1)) > 1:
                    raise InputError(
                        f"the image {quoted(name)} has {pages} pages. Save each as a file"
                    )
        except Image.DecompressionBombError:
            raise InputError(
                f"the image {quoted(name)} is beyond the limit of {MAX_IMAGE_PIXELS:,} pixels"
            ) from None
        except UnidentifiedImageError:
            if name.suffix.lower() in IMAGE_SUFFIXES:
                raise ValueError("it does not begin as an image does") from None
            return None
    return (width, height) if turned else (height, width)


def _common_size(sizes: dict[Path, tuple[int, int]]) -> tuple[int, int]:
    height, width = usual = Counter(sizes.values()).most_common(1)[0][0]
    if odd := [name for name, size in sizes.items() if size != usual]:
        raise InputError(
            f"most images are {height} high and {width} wide, but not {listed(odd)}. "
            f"Give all one size with `resize: [{height}, {width}]`"
        )
    return usual


def _pixels_of(folder: Path, name: Path, colour: bool) -> np.ndarray:
    content = (folder / name).read_bytes()  # given a file's name, Pillow garbles a turned TIFF
    with (
        parsing(f"the image {quoted(name)}"),
        Image.open(BytesIO(content), formats=FORMATS) as image,
    ):
        if image.format == "PPM":
            _check_netpbm(image, content)
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith(("I", "F")):
            pixels = np.asarray(image, np.float32) / (1 if image.mode == "F" else 65535)
            if not 0 <= pixels.min() <= pixels.max() <= 1:
                raise InputError(f"the image {quoted(name)} has neither 8 nor 16 bits a pixel")
        else:
            grey = image.mode in ("1", "L", "LA")
            opaque = _on_background(image) if image.has_transparency_data else image
            pixels = np.asarray(opaque.convert("L" if grey else "RGB"), np.float32) / 255
    return with_channels(pixels, pixels.ndim == 3, colour)


def _on_background(image: Image.Image) -> Image.Image:
    """Lay the image on white, as viewers do; on black if all that it shows is white."""
    layer = image.convert("RGBA")
    flat = Image.alpha_composite(Image.new("RGBA", image.size, "white"), layer)
    if np.asarray(flat).min() >= NEARLY_WHITE and layer.getchannel("A").getbbox():
        return Image.alpha_composite(Image.new("RGBA", image.size, "black"), layer)
    return flat


def _check_netpbm(image: Image.Image, content: bytes) -> None:
    """Converting line endings adds bytes to a binary PGM, which then opens with shifted pixels."""
    if content[:2] not in (b"P5", b"P6"):
        return
    start = image.tile[0].offset  # type: ignore[attr-defined]
    depth = {"I": 2, "RGB": 3}.get(image.mode, 1)
    expected = image.width * image.height * depth
    extra = len(content) - start - expected
    if extra > 0 and content[start - 1 : start + 1] == b"\r\n":
        raise ValueError(f"{extra} bytes too many: its line endings were converted to CRLF")
