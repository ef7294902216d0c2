"""Write images of digits as train/CLASS/ and test/CLASS/, as many image sets come.

They are simulated, and stand in for your own folder.
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

SIDE, IMAGES_PER_CLASS = 20, {"train": 40, "test": 25}


def picture(digit, rng):
    image = Image.new("L", (3 * SIDE, 3 * SIDE), 210)
    font = ImageFont.load_default(int(rng.integers(46, 62)))
    middle, stroke = tuple(rng.normal(1.5 * SIDE, 2, 2)), int(rng.integers(0, 3))
    ImageDraw.Draw(image).text(middle, digit, 60, font, "mm", stroke_width=stroke)
    small = image.rotate(rng.normal(0, 10), fillcolor=210).reduce(3)
    return Image.fromarray(rng.normal(np.asarray(small), 20).clip(0, 255).astype(np.uint8))


rng = np.random.default_rng(0)
for part, count in IMAGES_PER_CLASS.items():
    for digit in "0123456789":
        folder = Path(__file__).with_name("simulated") / part / digit
        folder.mkdir(parents=True, exist_ok=True)
        for number in range(count):
            picture(digit, rng).save(folder / f"{number}.png")
