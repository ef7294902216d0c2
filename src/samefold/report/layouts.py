"""The pages of the document classes that a study's `layout` can name. Lengths are TeX's points."""

from dataclasses import dataclass

from samefold.settings.studies import LayoutName

POINTS_PER_INCH = 72.27


@dataclass(frozen=True)
class Layout:
    column: float  # anything wider must span the page
    page: float
    height: float
    font_sizes: tuple[int, ...]  # for tables, the preferred one first
    stretch: float  # the font's width at those sizes, over that of Computer Modern at 10 points
    figure: float = 245  # the width of a figure with one panel


# `table*` is a plain table in one column, so these also suit each class's options for two.
ONE_COLUMN = Layout(column=222, page=345, height=548, font_sizes=(8,), stretch=1.07)
LAYOUTS: dict[LayoutName, Layout] = {
    "ieee": Layout(column=252, page=516, height=672, font_sizes=(8, 7), stretch=1, figure=252),
    "elsevier": ONE_COLUMN,
    "lncs": Layout(column=347, page=347, height=549, font_sizes=(8,), stretch=1.07),
    "article": ONE_COLUMN,
}


def layout_named(name: LayoutName | None) -> Layout:
    return LAYOUTS[name or "article"]
