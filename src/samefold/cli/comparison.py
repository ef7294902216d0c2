"""`samefold compare`: write a study for one file, run it, and print the outcome."""

import shlex
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from samefold.cli.flags import in_flag_terms
from samefold.cli.inspection import checked_settings, describe_features, load_data
from samefold.cli.study_file import write_study_file
from samefold.cli.workflow import run_workflow
from samefold.datasets.dataset import Dataset
from samefold.doubts.doubt import copies_note
from samefold.errors import InputError, suggest
from samefold.evaluation.choices import (
    choose_split,
    describe_split,
    looks_like_documents,
    suitable_methods,
)
from samefold.files import slug
from samefold.metrics.metric import Metric
from samefold.ownership import KEPT
from samefold.report.contents import MODEL_ENTRIES, MODELS_FILE, RankingSummary, read_summary
from samefold.settings.base import Code
from samefold.settings.data import DatasetSettings
from samefold.settings.description import DESCRIPTION_FILE, parse_description
from samefold.settings.loading import load_configuration

AUTO = "auto"


@dataclass(frozen=True)
class Request:
    data: Path
    given: dict[str, Any]  # settings of the dataset
    methods: list[str]
    folds: int | None
    repeats: int | None
    study: dict[str, Any]  # further settings of the study; None where not given
    seed: int


def compare_methods(request: Request, out: Path, jobs: int | None) -> None:
    data, settings = request.data, checked_settings(request.data, request.given)
    if (out / "results").resolve().is_relative_to(data.resolve()):
        raise InputError(f"Results would be written among the images in {data}. Give --out DIR.")
    dataset = load_data(data, settings)
    if dataset.X.dtype.kind == "c" and not settings.features:
        settings = checked_settings(data, request.given | {"features": "hrrp"})
        dataset = dataset.noting("The complex rows are taken for radar echoes (`features: hrrp`).")
    if looks_like_documents(dataset) and not settings.scale:
        settings = checked_settings(data, request.given | {"scale": "tfidf"})
        dataset = dataset.noting("The sparse columns are taken for words (`scale: tfidf`).")
    features = settings.features.path if isinstance(settings.features, Code) else settings.features
    methods = _choose_methods(request.methods, suitable_methods(dataset, features))
    try:
        split, notes = choose_split(dataset, request.folds, request.repeats)
    except InputError as error:
        raise InputError(f"{data}: {error}") from None

    file = _write_study(request, settings, methods, split, out)
    _introduce(data, dataset, notes)
    print(
        f"Comparing {', '.join(methods)} on {describe_split(split)}.\n",
        flush=True,
    )
    for line in run_workflow(file, out, jobs):
        if line.startswith(KEPT):
            print(line)
    _conclude(out / "results" / file.stem, file)


def _choose_methods(asked: list[str], suitable: list[str]) -> list[str]:
    built_in = load_configuration().settings.methods
    for name in asked:
        if name not in (*built_in, AUTO) and "." not in name:
            raise InputError(
                f"--methods: unknown method '{name}'. {suggest(name, built_in)} "
                "`samefold list` shows them all; give your own as module.Class."
            )
    if all("." in name for name in asked):
        asked = [*asked, AUTO]
    return list(dict.fromkeys(m for name in asked for m in (suitable if name == AUTO else [name])))


def _write_study(
    request: Request,
    settings: DatasetSettings,
    methods: list[str],
    split: dict[str, Any],
    out: Path,
) -> Path:
    data, folder = request.data.absolute(), out.absolute()
    name = slug(data.resolve().name if data.is_dir() else data.stem)
    path = str(data.relative_to(folder) if data.is_relative_to(folder) else data)
    used = settings.model_dump(mode="json", exclude_unset=True, exclude={"path"})
    own = {method: _own_method(method, out) for method in methods if "." in method}
    study: dict[str, Any] = {
        "title": data.name,
        "datasets": [name],
        "methods": methods,
        "split": split,
    }
    optional = request.study | {"reference": next(iter(own), None), "save_model": True}
    study |= {key: value for key, value in optional.items() if value is not None}

    def content(study_name: str) -> dict[str, Any]:
        # With a fixed `seed_name`, a copy of the file under another name gets the same folds.
        datasets = {name: {"path": path, **used, "seed_name": "data"}}
        sections = {"datasets": datasets, "methods": own, "studies": {study_name: study}}
        return {"run": [study_name], "seed": request.seed} | {
            k: v for k, v in sections.items() if v
        }

    return write_study_file(out, name, {"path": path, **used}, content)


def _own_method(dotted_path: str, out: Path) -> dict[str, Any]:
    """A study file finds modules beside itself, and the command in the current folder."""
    top = dotted_path.partition(".")[0]
    elsewhere = out.resolve() != Path.cwd() and (Path(f"{top}.py").exists() or Path(top).is_dir())
    estimator = {"path": dotted_path, "folder": str(Path.cwd())} if elsewhere else dotted_path
    return {"estimator": estimator, "label": dotted_path.rpartition(".")[2]}


def _introduce(data: Path, dataset: Dataset, notes: list[str]) -> None:
    notes = [*dataset.notes, *notes]
    size = f"{len(dataset.y)} samples, {describe_features(dataset)}, {len(dataset.classes)} classes"
    print(f"{data}: {size}", *(f"  {in_flag_terms(note)}" for note in notes), sep="\n")


def _conclude(results: Path, study_file: Path) -> None:
    summary = read_summary(results)
    study = parse_description((results / DESCRIPTION_FILE).read_bytes())
    ranking = summary.rankings[0]
    if n_copies := sum(data.n_copies for data in study.datasets.values()):
        print(in_flag_terms(copies_note(n_copies)), end="\n\n")
    print(*_ranking_lines(ranking, study.metric(summary.metric)), sep="\n")
    print(
        "",
        textwrap.fill(in_flag_terms(" ".join(summary.answer)), 100, break_on_hyphens=False),
        sep="\n",
    )
    reasons: dict[str, str] = {}
    for failure in study.failures:
        reasons.setdefault(failure.method, f"{failure.message} ({results / failure.log})")
    for method, reason in reasons.items():
        print(f"{method} failed: {reason}")

    print(f"\nPage:    {(results.parent / 'index.html').absolute()}")
    print(f"Tables:  {results / 'tables'} (.tex, .md, .csv)")
    print(f"Study:   {study_file}")
    [model] = MODEL_ENTRIES.validate_json((results / "models" / MODELS_FILE).read_bytes())
    if model.file:
        trust = [word for name in model.trust for word in ("--trust", name)]
        words = ["samefold", "predict", str(results / "models" / model.file), "NEW_DATA", *trust]
        print(f"Model:   {model.method}, refitted on all rows: {shlex.join(words)}")
    else:
        print(f"Model:   not saved: {': '.join(filter(None, [model.method, model.error]))}")
    if all(row.mean is None for row in ranking.rows):
        raise InputError("No method could be fitted.")


def _ranking_lines(ranking: RankingSummary, metric: Metric) -> list[str]:
    width = max(len(row.label) for row in ranking.rows)
    lines = [f"    {'':{width}}  {metric.heading}, mean ± SD"]
    for place, row in enumerate(ranking.rows, 1):
        if row.mean is None:
            lines.append(f"    {row.label:{width}}  not ranked, as fits failed or gave no score")
            continue
        line = f"{place:2}  {row.label:{width}}  {metric.number(row.mean):>6}"
        if row.sd is not None:
            line += f" ± {metric.number(row.sd):>5}"
        if place > 1 and row.tied_with_best:
            line += "  not clearly behind the best"
        lines.append(line)
    return lines
