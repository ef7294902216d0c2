"""The top level of a settings file."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, PositiveInt

from samefold.settings.base import LocalPath, OneOrMore, Section
from samefold.settings.data import DatasetSettings, Download
from samefold.settings.methods import MethodSettings
from samefold.settings.studies import StudySettings

RESERVED_NAMES = ("index.html", "claims.csv")


def _check_folder_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .,()+&'=@%-]{0,59}(?<! )", name) or name in RESERVED_NAMES:
        raise ValueError(
            f"'{name}' cannot name a folder: use at most 60 letters, digits, spaces, '-' and '_'"
        )
    return name


FolderName = Annotated[str, AfterValidator(_check_folder_name)]


class Settings(Section):
    run: Annotated[list[str], OneOrMore] = []
    seed: int = 0
    protocol: Literal["reduced", "full"] = "reduced"
    splits_per_job: PositiveInt | None = None
    retry: bool = False
    style: LocalPath | None = None
    extra: Any = None  # the settings of a user's own rules
    downloads: dict[FolderName, Download] = {}
    datasets: dict[str, DatasetSettings] = {}
    suites: dict[str, list[str]] = {}  # a name for several datasets
    methods: dict[str, MethodSettings] = {}
    studies: dict[FolderName, StudySettings] = {}
