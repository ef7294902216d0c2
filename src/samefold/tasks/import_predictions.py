from pathlib import Path

from samefold.datasets.store import load_dataset
from samefold.errors import InputError
from samefold.evaluation.column_files import read_columns
from samefold.evaluation.division import load_division
from samefold.evaluation.imported import import_records
from samefold.evaluation.records import save_block


def import_predictions(
    method: str,
    file: Path,
    part: dict[str, str],
    needed: list[str],
    data: Path,
    splits: Path,
    output: Path,
) -> None:
    """`part` says which entries are meant, by columns of which the file must have the `needed`."""
    try:
        columns = read_columns(file)
        for name, value in part.items():
            if name in needed or len(set(columns.cells.get(name, ()))) > 1:
                columns = columns.where(name, value)
        records = import_records(columns, load_dataset(data), load_division(splits).splits)
    except InputError as error:
        raise InputError(f"Method '{method}' on '{part['dataset']}': {error}.") from None
    save_block(output, records)
