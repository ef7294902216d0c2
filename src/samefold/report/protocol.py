"""A paragraph on how the study was run, for a paper's methods section."""

from samefold.report.notes import positive_class_notes, tuning_metric
from samefold.report.statistics.analysis import ROWS, ROWS_AND_SPLITS, SPLITS
from samefold.report.statistics.ranking import NEMENYI, WILCOXON, Ranking
from samefold.report.wording import counted, listed
from samefold.settings.description import Splitter, StudyDescription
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

SCALES = {
    "standard": "features were standardised",
    "views": "features were standardised and views given equal weight",
    "tfidf": "counts were weighted by tf-idf",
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
TESTS = {
    ROWS_AND_SPLITS: "a paired t-test whose variance came from a jackknife over test samples and "
    "from the splits, enlarged for their shared training samples",
    ROWS: "a paired t-test whose variance came from a jackknife over test samples",
    SPLITS: "the corrected resampled t-test of Nadeau and Bengio",
}
RANK_TESTS = {WILCOXON: "Holm-adjusted Wilcoxon signed-rank tests", NEMENYI: "Nemenyi's test"}


def protocol(overall: Ranking) -> str:
    results, study = overall.analysis.results, overall.analysis.results.study
    settings = study.settings
    sentences = [
        f"We evaluated {listed(map(results.label, results.methods))} on {listed(study.datasets)}, "
        f"using {_split(settings.split)}. All methods used the same splits."
    ]
    if any(data.n_groups for data in study.datasets.values()):
        sentences.append("Samples of one group were never divided between training and testing.")
    if any(data.n_copies for data in study.datasets.values()):
        sentences.append("Identical samples were kept on one side of each split.")
    for rows, side in SIDES.items():
        if noises := _noises([noise for noise in settings.noise if noise.rows == rows]):
            sentences.append(f"We added {listed(noises)} to {side} samples.")
    if len(settings.views) > 1:
        sentences.append(f"We compared {len(settings.views)} choices of views.")
    if elsewhere := [results.label(name) for name, m in study.methods.items() if m.predictions]:
        sentences.append(
            f"We ran {listed(elsewhere)} in another program, on the same splits but with separate "
            "preprocessing and tuning."
        )
    sentences += _scaling(study)
    if tuned := [results.label(name) for name, method in study.methods.items() if method.grid]:
        sentences.append(
            f"The hyperparameters of {listed(tuned)} were chosen by grid search within each "
            f"training set, for {tuning_metric(results).label}, using {_split(settings.inner)}, "
            "with fewer folds or default values where a class was too small."
        )
        if any(data.n_times for data in study.datasets.values()):
            sentences.append("Where samples had an order, these inner folds ran forward in time.")
    if overall.analysis.pooled:
        sentences.append(f"We report {overall.metric.label} over the predictions of all splits.")
    elif overall.analysis.n_splits > 1:
        sentences.append(
            f"We report the mean and standard deviation over splits of {overall.metric.label}."
        )
    else:
        sentences.append(f"We report {overall.metric.label}.")
    sentences += positive_class_notes(results, list(overall.analysis.metrics.values()))
    sentences += _tests(overall)
    sentences.append(f"The study ran in Samefold {study.versions['samefold']}, seed {study.seed}.")
    return " ".join(sentences)


def _split(split: SplitSettings | Splitter) -> str:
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


def _scaling(study: StudyDescription) -> list[str]:
    scales = {
        name: study.settings.scale or data.scale or data.default_scale
        for name, data in study.datasets.items()
    }
    phrases = []
    for scale, phrase in SCALES.items():
        names = [name for name in scales if scales[name] == scale]
        if names:
            phrases.append(phrase if len(names) == len(scales) else f"{phrase} ({listed(names)})")
    sentences = [f"Using training samples alone, {listed(phrases)}."] if phrases else []
    for scale, sentence in OWN_SCALES.items():
        methods = [study.label(m) for m, own in study.own_scaling.items() if own == scale]
        if methods:
            sentences.append(sentence.format(listed(methods)))
    return sentences


def _tests(overall: Ranking) -> list[str]:
    analysis = overall.analysis
    used = {analysis.test_name(overall.metric, cell) for cell in overall.scope.cells()}
    tests = [phrase for name, phrase in TESTS.items() if name in used]
    if len(overall.order) < 2 or not tests:
        return []
    reference, family = "the best", " over all pairs of methods"
    if overall.reference_is_named:
        reference, family = analysis.results.label(overall.reference), ""
    sentences = [
        f"Within a dataset, each method was compared with {reference} by "
        f"{listed(tests, 'or')}, "
        f"at the 5% level with Holm's adjustment{family}."
    ]
    if overall.test in RANK_TESTS:
        friedman = "Friedman's test followed by " if len(overall.order) > 2 else ""
        sentences.append(
            f"Across datasets we used {friedman}{RANK_TESTS[overall.test]} on one mean per dataset."
        )
    return sentences
