"""Any text as LaTeX that prints it, and how wide it then is."""

import unicodedata
from functools import cache
from itertools import groupby

# XeLaTeX and LuaLaTeX print the text; pdfLaTeX, which would stop at it, prints the code points.
UNICODE_MACRO = r"\providecommand{\unicodetext}[2]{\ifdefined\Umathcode#1\else#2\fi}"

MATHS = {c: unicodedata.name(c).split()[-1].lower() for c in "αβγδεζηθικμνξπρστυφχψω"}
MATHS |= {"λ": "lambda"}  # which Unicode spells otherwise
MATHS |= {"±": "pm", "×": "times", "†": "dagger", "≤": "leq", "≥": "geq", "≈": "approx"}
MATHS |= {"•": "bullet", "○": "circ"}
MATHS |= {"Δ": "Delta", "Σ": "Sigma", "→": "rightarrow", "·": "cdot", "µ": "mu", "∞": "infty"}
ESCAPES = (
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*`"}
    | {character: f"$\\{name}$" for character, name in MATHS.items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    | {"−": "$-$", "²": "$^2$", "–": "--", "—": "---", "…": r"\dots{}", "ß": r"\ss{}"}
    | {"‘": "`", "’": "'", "“": "``", "”": "''", "ø": r"\o{}"}
)
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
# Of Computer Modern, in ems and rounded up. Times is nowhere much wider.
NARROW_TO_WIDE = {
    0.28: "!',.:;[]`il|‘’",
    0.34: " fj-",
    0.4: "I()trs",
    0.45: "cez",
    0.5: "0123456789$*/?\\^ago{}–~",
    0.56: 'JkqvxySbdhnpu"_',
    0.69: "ZLFEP",
    0.79: "BCTwRAHNUVXYD&+=@KOQG<>",
    0.92: "#%mM",
    1.05: "W—",
    1.3: "…",
}
WIDTHS = {character: width for width, alike in NARROW_TO_WIDE.items() for character in alike}
WIDTHS |= {"•": 0.6, "○": 0.6}
SYMBOL_WIDTH, UNKNOWN_WIDTH = 0.9, 1.05


@cache
def escape(text: str) -> str:
    pieces = []
    for known, run in groupby(" ".join(text.split()), key=lambda c: _spelling(c) is not None):
        characters = "".join(run)
        if known:
            pieces += [_spelling(character) or "" for character in characters]
        else:
            codes = " ".join(f"U+{ord(character):04X}" for character in characters)
            pieces.append(rf"\unicodetext{{{characters}}}{{({codes})}}")
    # Two hyphens would join into a dash.
    return "".join(
        "-{}" if piece == following == "-" else piece
        for piece, following in zip(pieces, [*pieces[1:], ""], strict=False)
    )


def with_macros(lines: list[str]) -> list[str]:
    """Put first the definition that escaped text may need."""
    return [UNICODE_MACRO, *lines] if any(r"\unicodetext" in line for line in lines) else lines


@cache
def text_width(text: str) -> float:
    """Estimate the width of the escaped text, in ems."""
    return sum(map(_character_width, text))


@cache
def _character_width(character: str) -> float:
    if _spelling(character) is None:
        return UNKNOWN_WIDTH
    return WIDTHS.get(unicodedata.normalize("NFD", character)[0], SYMBOL_WIDTH)


def _spelling(character: str) -> str | None:
    if character in ESCAPES:
        return ESCAPES[character]
    if character.isascii():
        return character if character.isprintable() else ""
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[1:] in ACCENTS:
        return f"\\{ACCENTS[parts[1]]}{{{parts[0]}}}"
    return None
