"""A paragraph on how the study was run, for a paper's methods section."""

from typing import Any

from samefold.report.statistics.analysis import BOOTSTRAP, CORRECTED_T
from samefold.report.statistics.ranking import AcrossDatasets, Ranking
from samefold.report.wording import counted, listed

SCALES = {
    "standard": "features were standardised",
    "views": "features were standardised and views given equal weight",
    "tfidf": "counts were weighted by tf-idf",
}
NOISES = {
    "gaussian": "Gaussian noise (standard deviation {})",
    "salt_pepper": "salt-and-pepper noise (fraction {})",
    "snr": "white noise (signal-to-noise ratio {} dB)",
}
TESTS = {
    CORRECTED_T: "the corrected resampled t-test of Nadeau and Bengio",
    BOOTSTRAP: "a paired bootstrap over splits and test samples",
}


def protocol(overall: Ranking) -> str:
    results = overall.analysis.results
    description, settings = results.description, results.settings
    datasets = description["datasets"]
    sentences = [
        f"We evaluated {listed(map(results.label, results.methods))} on {listed(datasets)}, "
        f"using {_split(settings['split'])}. All methods used the same splits."
    ]
    if any(data["n_groups"] for data in datasets.values()):
        sentences.append("Samples of one group were never divided between training and testing.")
    if noises := _noises(settings["noise"]):
        sentences.append(f"We added {listed(noises)} to training and test samples.")
    if len(settings["views"]) > 1:
        sentences.append(f"We compared {len(settings['views'])} choices of views.")
    sentences += _scaling(settings["scale"], datasets)
    if tuned := [
        results.label(m) for m, method in description["methods"].items() if method["grid"]
    ]:
        sentences.append(
            f"The hyperparameters of {listed(tuned)} were chosen by grid search within each "
            f"training set, using {_split(settings['inner'])}, with fewer folds or default values "
            "where a class was too small."
        )
    spread = "the mean and standard deviation over splits of " * (overall.analysis.n_splits > 1)
    sentences += [f"We report {spread}{overall.metric.words}.", *_tests(overall)]
    version = description["versions"]["samefold"]
    return " ".join(
        [*sentences, f"The study ran in Samefold {version}, seed {description['seed']}."]
    )


def _split(split: dict[str, Any]) -> str:
    if split["kind"] == "fixed":
        return "the given division into training and test samples"
    if split["kind"] == "kfold":
        repeats = f"{split['repeats']} repeats of " * (split["repeats"] > 1)
        return f"{repeats}stratified {split['folds']}-fold cross-validation"
    draws = counted(split["repeats"], "stratified random split")
    if split["kind"] == "holdout":
        return f"{draws} with {100 * split['train']:g}% of the samples for training"
    sizes = [f"{size:g}" if size >= 1 else f"{100 * size:g}% of the" for size in split["train"]]
    return f"{draws} with {listed(sizes, 'or')} samples of each class for training"


def _noises(noises: list[dict[str, Any]]) -> list[str]:
    return [
        phrase.format(listed(levels, "or"))
        for kind, phrase in NOISES.items()
        if (levels := [f"{noise['level']:g}" for noise in noises if noise["kind"] == kind])
    ]


def _scaling(chosen: str | None, datasets: dict[str, Any]) -> list[str]:
    scales = {name: chosen or d["scale"] or d["default_scale"] for name, d in datasets.items()}
    phrases = [
        phrase + f" ({listed(names)})" * (len(names) < len(datasets))
        for scale, phrase in SCALES.items()
        if (names := [name for name in datasets if scales[name] == scale])
    ]
    return [f"Using training samples alone, {listed(phrases)}."] if phrases else []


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
        f"{' or, where training sets were the smaller part, '.join(tests)}, "
        f"at the 5% level with Holm's adjustment{family}."
    ]
    if len(overall.scope.datasets) > 1 and (across := AcrossDatasets(overall)).enough_datasets:
        friedman = "Friedman's test followed by " * across.uses_friedman
        sentences.append(
            f"Across datasets we used {friedman}Holm-adjusted Wilcoxon signed-rank tests "
            "on one mean per dataset."
        )
    return sentences
