"""What every group of settings shares."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationInfo,
    model_validator,
)

from samefold.errors import suggest


class Section(BaseModel):
    """Settings that refuse unknown keys."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {suggest(key, cls.model_fields)}")
        return given


def _beside_naming_file(path: Path, info: ValidationInfo) -> Path:
    return (info.context or {}).get("folder", Path.cwd()) / path.expanduser()


def _with_folder(given: Any, info: ValidationInfo) -> Any:
    if isinstance(given, dict | Code):
        return given
    parts = str(given).split(".")
    if len(parts) < 2 or not all(part.isidentifier() for part in parts) or parts[-1] == "py":
        raise ValueError(f"'{given}' is not a dotted path such as my_file.MyClass")
    return {"path": given, "folder": str(_beside_naming_file(Path(), info))}


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


class Code(Section):
    path: str
    folder: str


DottedPath = Annotated[Code, BeforeValidator(_with_folder)]
LocalPath = Annotated[Path, AfterValidator(_beside_naming_file)]
OneOrMore = BeforeValidator(_as_list)
