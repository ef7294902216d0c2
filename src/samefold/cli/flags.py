"""Options that stand for the settings of a dataset, and that several commands share."""

import re
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any, NamedTuple

import typer

Command = Callable[..., None]


def split_list(values: list[str]) -> list[str]:
    return [item.strip() for value in values for item in value.split(",") if item.strip()]


def noise_entries(values: list[str]) -> list[dict[str, str]]:
    """Turn label:0.1 or occlusion:0.2:test into a study's `noise`, after the clean condition."""
    parts = [item.split(":", 2) for item in split_list(values) if item != "none"]
    noises = [dict(zip(("kind", "level", "rows"), part, strict=False)) for part in parts]
    return [{"kind": "none"}, *noises] if noises else []


def _column(text: str) -> str | int:
    return int(text) if re.fullmatch(r"0|-?[1-9][0-9]*", text) else text


def _columns(values: list[str]) -> list[str | int]:
    return [_column(name) for name in split_list(values)]


def _size(text: str) -> list[str] | bool:
    return False if text.lower() == "false" else re.split(r"\s*[x×,]\s*", text.lower())


def _separator(text: str) -> str:
    return {"\\t": "tab", " ": "space"}.get(text, text)


class Flag(NamedTuple):
    kind: Any
    metavar: str | None
    help: str
    convert: Callable[[Any], Any] = lambda value: value


FLAGS = {
    "label": Flag(str, "COL", "The column or variable of classes.", _column),
    "label_file": Flag(str, "FILE", "A second file of arrays, which holds the labels."),
    "groups": Flag(str, "COL", "Keep rows that share this value on one side of a split.", _column),
    "order": Flag(str, "COL|rows|none", "The column that gives each row's time.", _column),
    "test": Flag(str, "FILE", "A second file or folder, which holds the test set."),
    "drop": Flag(list[str], "COL,...", "Columns to leave out.", _columns),
    "keep": Flag(list[str], "COL,...", "Columns to use although they look like IDs.", _columns),
    "categorical": Flag(list[str], "COL,...", "Columns whose numbers are categories.", _columns),
    "missing": Flag(list[str], "TEXT,...", "Further marks of a missing value.", split_list),
    "drop_unlabelled": Flag(bool, None, "Leave out rows without a label."),
    "header": Flag(str, "true|false", "Whether the first row names the columns."),
    "skip_rows": Flag(int, "N", "Lines to skip at the top."),
    "separator": Flag(str, "CHAR", "What stands between columns; or tab, or space.", _separator),
    "decimal": Flag(str, "point|comma", "The decimal mark."),
    "encoding": Flag(str, "NAME", "The text's encoding, such as gbk."),
    "sheet": Flag(str, "NAME", "The sheet of a workbook."),
    "variables": Flag(list[str], "NAME,...", "Variables of features, a view each.", split_list),
    "samples_in": Flag(str, "rows|columns", "Where the samples of a table or square matrix lie."),
    "image_shape": Flag(str, "HxW|false", "Read rows as images of this size, or never.", _size),
    "resize": Flag(str, "HxW", "Bring all images to this size.", _size),
    "colour": Flag(bool, None, "Keep the colours of images."),
    "views": Flag(list[str], "WIDTH,...", "Cut the columns into views.", split_list),
    "features": Flag(str, "NAME", "Features to extract: hrrp, image_views or module.function."),
    "scale": Flag(str, "standard|views|tfidf|none", "Scaling, in place of the default."),
    "positive": Flag(str, "CLASS", "The class for two-class metrics; the rarer one."),
    "duplicates": Flag(str, "together|apart", "Whether copies of a row stay in one fold."),
    "min_class_size": Flag(int, "N", "Leave out smaller classes."),
    "max_rows": Flag(int, "N", "Use a stratified sample of this size."),
}
# What may differ between a model's training file and a new one.
FILE_FLAGS = (
    *("missing", "header", "skip_rows", "separator", "decimal", "encoding", "sheet"),
    *("variables", "samples_in", "resize"),
)


def with_flags(*names: str) -> Callable[[Command], Command]:
    """Replace a command's parameter `given` by these options. It receives those that were used."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def collect(**values: Any) -> None:
            used = {name: value for name in names if (value := values.pop(name)) is not None}
            command(**values, given={name: FLAGS[name].convert(v) for name, v in used.items()})

        own = [p for p in signature(command).parameters.values() if p.name != "given"]
        parameters = own + [_parameter(name) for name in names]
        collect.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
        collect.__annotations__ = {p.name: p.annotation for p in parameters}
        return collect

    return decorate


def in_flag_terms(message: str) -> str:
    """Turn `header: true` into --header true, for a user who has no study file."""

    def as_flag(match: re.Match[str]) -> str:
        name, value = match.groups("")
        value = re.sub(r"\[(\d+), (\d+)\]", r"\1x\2", value)
        return f"{_spelling(name)} {value}".strip() if name in FLAGS else match[0]

    return re.sub(r"`(\w+)(?:: ([^`]+))?`", as_flag, message)


def _spelling(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _parameter(name: str) -> Parameter:
    flag = FLAGS[name]
    option = typer.Option(_spelling(name), metavar=flag.metavar, help=flag.help)
    annotation = Annotated[flag.kind | None, option]  # type: ignore[name-defined]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
