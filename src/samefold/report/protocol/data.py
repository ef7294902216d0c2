"""Sentences on the data: their splits, noise and preprocessing."""

from collections.abc import Callable, Iterator

from samefold.report.citations import cite, cite_data, cite_method
from samefold.report.wording import counted, listed
from samefold.settings.description import DatasetDescription, Splitter, StudyDescription
from samefold.settings.studies import (
    Blocked,
    Fixed,
    Forward,
    Given,
    Holdout,
    KFold,
    LeaveOneOut,
    Noise,
    SplitSettings,
)

MOST_NAMED = 8
FEATURES = {"hrrp": "radar range profiles", "image_views": "colour and texture descriptors"}
SCALES = {
    "standard": "numeric features were standardised",
    "sparse standard": "numeric features were scaled to unit variance, without centring",
    "views": "numeric features were standardised and views given equal weight",
    "sparse views": "features were scaled to unit variance and views given equal weight",
    "tfidf": "counts were weighted by tf-idf and scaled to unit length",
}
OWN_SCALES = {
    "positive": "For {}, which cannot take negative values, features were left unscaled, "
    "and shifted where they were negative.",
    "own": "For {}, the pipeline's own preprocessing took the place of this.",
}
NOISES = {
    "gaussian": "Gaussian noise (standard deviation {})",
    "salt_pepper": "salt-and-pepper noise (fraction {})",
    "snr": "white noise (signal-to-noise ratio {} dB)",
    "occlusion": "a black block at a random place (fraction {} of the image)",
    "label": "label noise (fraction {}, changed to another class at random)",
}
SIDES = {"both": "training and test", "train": "training", "test": "test"}


def design_sentences(study: StudyDescription) -> Iterator[str]:
    settings, datasets = study.settings, study.datasets
    methods = listed(study.label(method) + cite_method(study, method) for method in study.methods)
    names = listed(datasets) if len(datasets) <= MOST_NAMED else f"{len(datasets)} datasets"
    yield (
        f"We evaluated {methods} on {names}{cite_data(datasets.values())}, "
        f"using {split_phrase(settings.split)}."
    )
    if len(study.methods) > 1:
        yield "All methods used the same splits."
    yield from _about(
        study, "The data were simulated", lambda d: (settings.basis or d.basis) == "simulation"
    )
    if not isinstance(settings.split, Splitter):
        sentence = "Samples of one group were never divided between training and testing"
        yield from _about(study, sentence, lambda data: data.n_groups)
    sentence = "Identical samples (duplicates) were kept on one side of each split"
    yield from _about(study, sentence, lambda data: data.n_copies)
    sentence = "Any duplicates were allowed on both sides of a split"
    yield from _about(study, sentence, lambda d: (settings.duplicates or d.duplicates) == "apart")
    for rows, side in SIDES.items():
        if noises := _noises([noise for noise in settings.noise if noise.rows == rows]):
            each = "In separate conditions, we" if len(settings.noise) > 1 else "We"
            yield f"{each} added {listed(noises)} to {side} samples."
    if len(settings.views) > 1:
        yield f"We compared {len(settings.views)} choices of views."
    if elsewhere := [study.label(name) for name, m in study.methods.items() if m.predictions]:
        yield (
            f"We ran {listed(elsewhere)} in another program, on the same splits but with separate "
            "preprocessing and tuning."
        )


def preprocessing_sentences(study: StudyDescription) -> Iterator[str]:
    for name in dict.fromkeys(data.features for data in study.datasets.values() if data.features):
        where = _where(study, [k for k, data in study.datasets.items() if data.features == name])
        features = FEATURES.get(name, f"features by {name}")
        yield f"Each sample was first turned into {features}{where}."

    phrases: dict[str, list[str]] = {}
    unscaled = []
    for name, data in study.datasets.items():
        for phrase in _imputing_and_encoding(data):
            phrases.setdefault(phrase, []).append(name)
    for name, data in study.datasets.items():
        scale = study.settings.scale or data.scale or data.default_scale
        if scale == "none":
            unscaled.append(name)
        else:
            phrase = SCALES.get(f"sparse {scale}" if data.sparse else scale, SCALES[scale])
            phrases.setdefault(phrase, []).append(name)
    if phrases:
        steps = [phrase + _where(study, names) for phrase, names in phrases.items()]
        yield f"Within each fit, and from its training samples alone, {listed(steps)}."
    if unscaled:
        yield f"Features were not scaled{_where(study, unscaled)}."
    for own, sentence in OWN_SCALES.items():
        if methods := [study.label(m) for m, scale in study.own_scaling.items() if scale == own]:
            yield sentence.format(listed(methods))
    yield from _steps(study)


def _imputing_and_encoding(data: DatasetDescription) -> Iterator[str]:
    if data.missing:
        yield f"missing numbers were imputed by {'zero' if data.sparse else 'the median'}"
    if data.categorical:
        also = " (a gap being a category)" if data.missing else ""
        yield f"categorical features were one-hot encoded{also}"


def _steps(study: StudyDescription) -> Iterator[str]:
    users: dict[tuple[bool, str], list[str]] = {}
    for method, settings in study.methods.items():
        resamplers = study.resamplers.get(method, [])
        paths = settings.dotted_paths()[:-1]
        others = [name for path in paths if (name := path.rpartition(".")[2]) not in resamplers]
        smote = {"SMOTE": cite("chawla2002smote")}
        for resamples, names in ((False, others), (True, resamplers)):
            if names:
                steps = listed(name + smote.get(name, "") for name in names)
                users.setdefault((resamples, steps), []).append(study.label(method))
    for (resamples, steps), labels in users.items():
        if resamples:
            yield (
                f"For {listed(labels)}, {steps} resampled the training samples of each fit, inner "
                "fits included, and never the samples that were scored."
            )
        else:
            yield f"For {listed(labels)}, {steps} preceded the classifier within each fit."


def _about(
    study: StudyDescription, sentence: str, applies: Callable[[DatasetDescription], object]
) -> Iterator[str]:
    if names := [name for name, data in study.datasets.items() if applies(data)]:
        yield f"{sentence}{_where(study, names)}."


def _where(study: StudyDescription, names: list[str]) -> str:
    if len(names) == len(study.datasets):
        return ""
    return f" ({listed(names) if len(names) <= MOST_NAMED else f'in {len(names)} datasets'})"


def split_phrase(split: SplitSettings | Splitter) -> str:
    if isinstance(split, Splitter):
        return f"the splits of {split.text}"
    if isinstance(split, Fixed):
        seeds = f", under {split.repeats} seeds" if split.repeats > 1 else ""
        return f"the given division into training and test samples{seeds}"
    if isinstance(split, Given):
        return "the given folds"
    if isinstance(split, LeaveOneOut):
        return "leave-one-out cross-validation (by group, where there are groups)"
    if isinstance(split, Blocked):
        return f"cross-validation on {split.folds} contiguous blocks"
    if isinstance(split, Forward):
        return f"{counted(split.folds, 'forward fold')}, trained on all earlier samples"
    if isinstance(split, KFold):
        folds = f"stratified {split.folds}-fold cross-validation"
        return f"{split.repeats} repeats of {folds}" if split.repeats > 1 else folds
    draws = counted(split.repeats, "stratified random split")
    if isinstance(split, Holdout):
        return f"{draws} with {100 * split.train:g}% of the samples for training"
    sizes = [f"{size:g}" if size >= 1 else f"{100 * size:g}% of the" for size in split.train]
    return f"{draws} with {listed(sizes, 'or')} samples of each class for training"


def _noises(noises: list[Noise]) -> list[str]:
    phrases = []
    for kind, phrase in NOISES.items():
        levels = [f"{noise.level:g}" for noise in noises if noise.kind == kind]
        if levels:
            phrases.append(phrase.format(listed(levels, "or")))
    return phrases
