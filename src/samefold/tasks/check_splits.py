from pathlib import Path

from samefold.files import write_text


def check_splits(splits: list[str], output: Path) -> None:
    write_text(output, "".join(f"{file}\n" for file in splits))
