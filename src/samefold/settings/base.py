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
from samefold.importing import Reference, resolve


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
    """A dotted path, and the folder of the file that named it."""

    path: str
    folder: str

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    def load(self) -> Any:
        return resolve(Reference(path=self.path, folder=self.folder))


def portable(value: Any) -> Any:
    """Drop the folders from dumped settings, so that moving a project changes nothing."""
    if isinstance(value, dict):
        if value.keys() == {"path", "folder"}:
            return value["path"]
        return {key: portable(item) for key, item in value.items()}
    return [portable(item) for item in value] if isinstance(value, list | tuple) else value


DottedPath = Annotated[Code, BeforeValidator(_with_folder)]
LocalPath = Annotated[Path, AfterValidator(_beside_naming_file)]
OneOrMore = BeforeValidator(_as_list)
