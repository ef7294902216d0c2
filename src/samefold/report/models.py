"""The folder models/: each dataset's best method, refitted."""

from collections.abc import Callable
from pathlib import Path

from samefold.evaluation.records import Record
from samefold.evaluation.saved_model import SUFFIX, types_to_trust
from samefold.report.contents import MODEL_ENTRIES, MODELS_FILE, ModelEntry, free_stem, read_summary
from samefold.settings.description import DESCRIPTION_FILE, parse_description

GUESSING = "the best method does not clearly beat the majority guess; name one in `save_model`"
Refit = Callable[[str, str, Path], Record]  # saves a dataset's model by a method in a file


def write_models(study_folder: Path, out: Path, refit: Refit) -> list[ModelEntry]:
    """Save the models into `out`, going by the study's tables under its first condition."""
    study = parse_description((study_folder / DESCRIPTION_FILE).read_bytes())
    condition, wanted = next(iter(study.conditions)), study.settings.save_model
    entries, taken = [], set[str]()
    out.mkdir(parents=True, exist_ok=True)
    for ranking in read_summary(study_folder).rankings:
        if ranking.condition != condition:
            continue
        candidates = [r.method for r in ranking.rows if r.complete and wanted in (True, r.method)]
        method = ranking.leader if wanted is True else next(iter(candidates), None)
        entry = ModelEntry(dataset=ranking.dataset, method=method)
        if study.settings.split.kind == "fixed":
            entry.rows = "the training rows"
        entries.append(entry)
        if entry.method is None:
            entry.error = GUESSING if candidates else "no candidate finished all its fits"
            continue
        file = out / f"{free_stem(entry.dataset, taken)}{SUFFIX}"
        record = refit(entry.dataset, entry.method, file)
        if record.status == "ok":
            entry.file, entry.trust = file.name, types_to_trust(file)
        else:
            file.unlink(missing_ok=True)
            entry.error = record.message
    (out / MODELS_FILE).write_bytes(MODEL_ENTRIES.dump_json(entries, indent=1))
    return entries
