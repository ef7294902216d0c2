from collections import Counter
from pathlib import Path

from samefold.errors import InputError
from samefold.evaluation.division import load_division
from samefold.evaluation.records import Record, load_block
from samefold.evaluation.scoring import DataSummary, Series, score_study
from samefold.hashing import hash_path
from samefold.ownership import published, publishing
from samefold.planning.cleaning import note_stored_work
from samefold.planning.job import Outcome, Provenance
from samefold.planning.report_jobs import StoredFits
from samefold.settings.description import StudyDescription
from samefold.settings.studies import StudySettings
from samefold.storage import load_description


def merge_scores(
    folder: Path,
    description: StudyDescription,
    study: StudySettings,
    fits: list[StoredFits],
    stored_work: list[str],
) -> Outcome:
    _require_same_data(fits)
    files = {fit.dataset: fit.data for fit in fits}
    for name, file in files.items():
        source = {"sha256": load_description(file)["reading"]["sha256"]}
        description.datasets[name] = description.datasets[name].model_copy(update=source)
    splits = {fit.dataset: fit.splits for fit in fits}
    data = {
        name: DataSummary(load_description(file)["summary"], load_division(splits[name], stop=0))
        for name, file in files.items()
    }
    records = {Series(f.dataset, f.condition, f.method): _load(f, folder) for f in fits}
    with publishing(folder, "merge_scores") as staging:
        score_study(description, study, data, records).write(staging)
    note_stored_work(folder, stored_work)
    return Outcome(
        files=published(folder, "merge_scores"),
        remarks=[_count(folder, [record for held in records.values() for record in held])],
        seconds=max(map(_refit_seconds, records.values())) * len(data),
    )


def _require_same_data(fits: list[StoredFits]) -> None:
    """Prepared data that was deleted comes back the same, unless a user's code draws at random."""
    hashes = {file: hash_path(file) for file in {fit.data for fit in fits}}
    for fit in fits:
        for block in fit.blocks:
            made = Provenance.load(str(block.with_suffix(".json")))
            if made and hashes[fit.data] not in made.read:
                raise InputError(f"Dataset '{fit.dataset}' has changed since its fits. Run again.")


def _load(fits: StoredFits, folder: Path) -> list[Record]:
    records = []
    for block in fits.blocks:
        for stored in load_block(block):
            record = stored.on_test_data(fits.version)
            record.log = str(block.with_suffix(".log").relative_to(folder))
            records.append(record)
    return records


def _count(folder: Path, records: list[Record]) -> str:
    counts = Counter(record.status for record in records)
    line = f"{folder.name}: {counts['ok']} fits ok, {counts['failed']} failed, "
    line += f"{counts['timeout']} timed out."
    if counts["ok"] < len(records):
        line += f" Reasons are in {folder / 'scores.csv'}."
    return line


def _refit_seconds(records: list[Record]) -> float:
    """Estimate a fit on all rows, taking time to grow with the square of their number."""
    return max(
        (sum(r.seconds.values()) * (1 + r.n_test / r.n_train) ** 2 for r in records), default=0
    )
