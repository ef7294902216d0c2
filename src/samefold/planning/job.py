"""One job of a run, and the receipt that shows it was finished.

A receipt is written last. It holds the job's identity and a hash of each output, so an output
counts only if it is whole and was made from today's data, settings and code.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from samefold.files import write_text
from samefold.hashing import digest, files_under, hash_path

STATE = Path(".samefold")
PACKAGE_LINKS = STATE / "packages"
RUN_STAMP = STATE / "started"


@dataclass(frozen=True)
class Job:
    rule: str
    key: str  # the rule's wildcards, joined by "/"
    title: str
    identity: str
    receipt: str
    outputs: list[str]
    task: dict[str, Any]  # keyword arguments of the rule's function in `samefold.tasks`
    needs: list[str] = field(default_factory=list)  # receipts of earlier jobs
    watched: dict[str, str] = field(default_factory=dict)  # a user's files, as they were planned
    cost: dict[str, Any] = field(default_factory=dict)  # for `planning.resources`

    @property
    def file(self) -> Path:
        return job_file(self.rule, self.key)

    @property
    def error_file(self) -> Path:
        return self.file.with_suffix(".error")

    def save(self) -> None:
        text = json.dumps(vars(self))
        if not self.file.is_file() or self.file.read_bytes() != text.encode():
            # In place: no job reads it yet, and the next start repairs a damaged one.
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self.file.write_bytes(text.encode())

    @classmethod
    def load(cls, file: Path) -> "Job":
        return cls(**json.loads(file.read_bytes()))

    def write_receipt(self, facts: dict[str, Any]) -> None:
        outputs = [Path(output) for output in self.outputs]
        files = [
            file for path in outputs for file in (files_under(path) or [path]) if file.is_file()
        ]
        hashes = {file.as_posix(): hash_path(file) for file in files}
        receipt = {"identity": self.identity, "hashes": hashes, "facts": facts}
        write_text(Path(self.receipt), json.dumps(receipt))

    def is_finished(self) -> bool:
        try:
            receipt = json.loads(Path(self.receipt).read_bytes())
            return receipt["identity"] == self.identity and all(
                hash_path(Path(file)) == expected for file, expected in receipt["hashes"].items()
            )
        except (OSError, ValueError, KeyError, TypeError):
            return False


def job_file(rule: str, key: str) -> Path:
    return STATE / "jobs" / rule / f"{digest(key)[:20]}.json"


def read_facts(receipt: str) -> dict[str, Any]:
    """What a finished job reported about its output; nothing for an unfinished one."""
    path = Path(receipt)
    return json.loads(path.read_bytes())["facts"] if path.is_file() else {}
