import numpy as np
import pytest
from pydantic import ValidationError
from scipy import stats

from samefold.report.claims import judge
from samefold.report.verdicts import gain_verdict
from samefold.settings.claims import Claim

EIGHT = list("defghijk")


def judged(make_study, skills, claim, **options):
    analysis = make_study(skills, claims=[{"method": "a"} | claim], **options).analysis()
    return dict(judge(analysis, analysis.results.study.settings.claims[0]))


@pytest.mark.parametrize(
    ("low", "high", "printed", "verdict"),
    [
        (1, 6, 5, "reproduced"),
        (7, 9, 5, "reproduced"),
        (14, 30, 5, "reproduced"),
        (16, 30, 5, "much larger"),
        (1, 4, 5, "smaller"),
        (-1, 6, 5, "inconclusive"),
        (-1, 4, 5, "not reproduced"),
        (-4, -1, 5, "not reproduced"),
        (1, 2, None, "reproduced"),
        (-1, 2, None, "inconclusive"),
        (-2, -1, None, "not reproduced"),
    ],
)
def test_verdicts_on_gains(low, high, printed, verdict):
    assert gain_verdict(low, high, printed) == verdict


@pytest.mark.parametrize(
    ("claim", "options"),
    [
        ({"beats": "b", "by": 25}, {}),
        ({"beats": "b", "by": 25}, {"split": {"kind": "holdout", "train": 0.7}}),
        ({"beats": "b"}, {"split": {"kind": "per_class", "train": [2, 3], "repeats": 5}}),
        ({"reaches": 85}, {}),
        ({"reaches": 85}, {"split": {"kind": "holdout", "train": 0.7}}),
        ({"best_on": 6}, {"datasets": EIGHT}),
        ({"best_on": 1}, {}),
        ({"beats_on": 8, "against": "b"}, {"datasets": EIGHT}),
    ],
)
def test_swapping_two_methods_flips_the_verdict(make_study, claim, options):
    assert judged(make_study, {"a": 0.9, "b": 0.6}, claim, **options)["verdict"] == "reproduced"
    assert judged(make_study, {"a": 0.6, "b": 0.9}, claim, **options)["verdict"] == "not reproduced"


def test_time_claims_come_from_the_timings(make_study):
    # The made-up times grow tenfold with 25 points of skill.
    claim = {"time_ratio": 0.5, "against": "b", "time": "predict"}
    faster = judged(make_study, {"a": 0.6, "b": 0.85}, claim)
    assert faster["verdict"] == "reproduced"
    assert float(faster["measured"][:-1]) == pytest.approx(0.1, rel=0.1)
    assert judged(make_study, {"a": 0.85, "b": 0.6}, claim)["verdict"] == "not reproduced"
    assert judged(make_study, {"a": 0.8, "b": 0.85}, claim)["verdict"] == "smaller"


def test_lower_can_be_better(make_study):
    def measure(record, dataset, condition, method):
        return {"size": {"a": 10 + record.repeat, "b": 30}[method]}

    claim = {"beats": "b", "metric": "size", "by": 15}
    skills = {"a": 0.8, "b": 0.8}
    row = judged(make_study, skills, claim | {"lower_is_better": True}, change=measure)
    assert (row["paper"], row["measured"], row["verdict"]) == ("15", "19.5", "reproduced")
    undeclared = judged(make_study, skills, claim, change=measure)
    assert (undeclared["verdict"], undeclared["note"][:14]) == ("not measured", "Declare 'size'")
    metrics = [{"function": "own.measure", "name": "size", "needs": "model", "better": "higher"}]
    row = judged(make_study, skills, claim, change=measure, metrics=metrics)
    assert row["verdict"] == "not reproduced"


def test_a_count_short_of_the_printed_one_is_smaller(make_study):
    skills = {"a": [0.9] * 6 + [0.3] * 2, "b": 0.6}
    row = judged(make_study, skills, {"best_on": 8}, datasets=EIGHT)
    assert (row["paper"], row["measured"], row["verdict"]) == ("8 of 8", "6 of 8", "smaller")


def test_equal_methods_reproduce_no_count(make_study):
    row = judged(make_study, {"a": 0.8, "b": 0.8}, {"best_on": 6}, datasets=EIGHT)
    assert (row["measured"], row["verdict"]) == ("8 of 8 (tied on 8)", "inconclusive")


def test_conditions_are_chosen_by_pattern(make_study):
    def spoil(record, dataset, condition, method):
        if method == "b" and condition != "clean":
            predicted = record.predictions.predicted
            spoilt = (predicted == record.predictions.truth).nonzero()[0][: len(predicted) // 10]
            predicted[spoilt] = 1 - predicted[spoilt]

    noise = [{"kind": "none"}, {"kind": "gaussian", "level": 0.1}, {"kind": "gaussian", "level": 1}]
    claim = {"beats": "b", "conditions": "gaussian*"}
    row = judged(make_study, {"a": 0.8, "b": 0.8}, claim, noise=noise, change=spoil)
    assert row["measured"] == "10.00 points"


def test_a_gain_that_grows_under_noise_is_a_paired_contrast(make_study):
    noise, split = [{"kind": "none"}, {"kind": "gaussian", "level": 1}], {"kind": "holdout"}
    claim = {"beats": "b", "conditions": "gaussian*", "more_than_in": "clean"}
    study = make_study({"a": 0.9, "b": 0.6}, noise=noise, split=split)
    analysis = study.analysis()
    row = judge(analysis, Claim(method="a", **claim))
    a, b = (
        np.diff(
            [
                analysis.results.predictions("d", method, condition).eval(
                    "100.0*(truth==predicted)"
                )
                for condition in analysis.results.conditions
            ],
            axis=0,
        )[0]
        for method in "ab"
    )
    error = stats.sem(a - b) * np.sqrt(400 / (400 - len(a)))
    ends = stats.t.interval(0.95, len(a) - 1, np.mean(a - b), error)
    assert row.interval.replace("−", "-") == "{:.2f} to {:.2f}".format(*ends)
    assert row.verdict == "inconclusive"  # though the gain itself is 30 points


def test_a_claim_that_is_not_comparable_is_still_measured(make_study):
    claim = {"reaches": 99, "not_comparable": "The paper used other data"}
    row = judged(make_study, {"a": 0.8}, claim)
    assert (row["verdict"], row["note"]) == ("not comparable", "The paper used other data.")
    assert row["measured"] == judged(make_study, {"a": 0.8}, {"reaches": 99})["measured"]


def test_a_dataset_that_carries_the_mean_gain_is_named(make_study):
    def note(skills):
        return judged(make_study, {"a": skills, "b": 0.6}, {"beats": "b"}, datasets=EIGHT[:3])[
            "note"
        ]

    assert "One dataset carries the mean: without e it is 0.00 points." in note([0.6, 0.95, 0.6])
    assert note([0.85, 0.95, 0.9]) == ""


def test_a_gain_over_several_rivals_is_over_the_strongest_on_each_dataset(make_study):
    claim, datasets = {"beats": ["b", "c"], "by": 25}, ["d", "e"]
    row = judged(make_study, {"a": 0.9, "b": [0.8, 0.5], "c": [0.5, 0.8]}, claim, datasets=datasets)
    one = judged(make_study, {"a": 0.9, "b": 0.8}, claim | {"beats": "b"}, datasets=datasets)
    assert (row["measured"], row["interval"]) == (one["measured"], one["interval"])
    assert (row["verdict"], row["note"]) == ("smaller", "The strongest rival is b or c.")


def test_a_variant_stands_beside_its_original_and_leaves_the_verdict_alone(make_study):
    skills = {"a": 0.6, "b": 0.75, "v": 0.9}
    row = judged(make_study, skills, {"beats": "b", "variant": "v"})
    own = judged(make_study, skills, {"method": "v", "beats": "b"})
    gain = judged(make_study, skills, {"method": "v", "beats": "a"})
    assert row["verdict"] == "not reproduced"
    assert row["note"] == (
        f"The variant v gives {own['measured']} (reproduced), "
        f"and gains {gain['measured']} ({gain['interval']}) against a."
    )


def test_a_variant_is_no_rival_of_its_original(make_study):
    row = judged(make_study, {"a": 0.8, "b": 0.6, "v": 0.95}, {"best_on": 1, "variant": "v"})
    assert row["measured"] == "1 of 1"


def test_a_model_compared_with_itself_is_pointed_out(make_study):
    row = judged(make_study, {"a": 0.8, "b": 0.8}, {"beats": "b", "ours": True})
    assert row["note"] == "The two predict exactly alike in 10 of 10 fits."
    assert (row["paper"], row["ours"]) == ("not claimed", True)


def count_clusters(record, dataset, condition, method):
    if method == "a":
        return {"clusters": [3, 4, 4, 4, 7][record.fold], "r_hat": 1 + record.fold**2 / 100}


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ({"equals": 4}, "reproduced"),
        ({"equals": 5}, "not reproduced"),
        ({"equals": 5, "within": 1}, "reproduced"),
        ({"equals": 7}, "not reproduced"),
    ],
)
def test_a_count_is_judged_fit_by_fit(make_study, claim, verdict):
    row = judged(make_study, {"a": 0.8}, claim | {"metric": "clusters"}, change=count_clusters)
    assert (row["measured"], row["verdict"]) == ("4", verdict)


def test_other_metrics_stand_beside_a_verdict(make_study):
    claim = {"beats": "b", "beside": ["r_hat", "absent"]}
    row = judged(make_study, {"a": 0.9, "b": 0.6}, claim, change=count_clusters)
    assert row["note"] == (
        "The median r hat is 1.04, and the largest 1.16. No fit gave the metric 'absent'."
    )


@pytest.mark.parametrize(
    ("sizes", "verdict"),
    [((1, 3), "reproduced"), ((3, 1), "not reproduced"), ((1, 1), "inconclusive")],
)
def test_steadiness_agrees_with_pitman_and_morgans_test(make_study, sizes, verdict):
    rng = np.random.default_rng(0)
    a, b = np.array(sizes)[:, None] * (rng.normal(size=20) + rng.normal(size=(2, 20)))

    def measure(record, dataset, condition, method):
        return {"score": {"a": a, "b": b}[method][record.repeat]}

    claim, split = {"steadier_than": "b", "metric": "score"}, {"kind": "holdout", "repeats": 20}
    row = judged(make_study, {"a": 0.8, "b": 0.8}, claim, change=measure, split=split)
    assert (row["measured"], row["verdict"]) == (f"{a.std() / b.std():.3g}× the deviation", verdict)
    for end in map(float, row["interval"].split(" to ")):
        assert stats.pearsonr(a + end * b, a - end * b).pvalue == pytest.approx(0.05, abs=0.01)


def fail_b(record, dataset, condition, method):
    if method == "b" and record.fold == 0:
        record.status = "timeout"


@pytest.mark.parametrize(
    ("claim", "options", "reason"),
    [
        ({"beats": "b", "datasets": ["d", "feret"]}, {}, "feret"),
        ({"beats": "b", "conditions": "snr*"}, {}, "snr*"),
        ({"beats": "absent"}, {}, "absent"),
        ({"beats": "b", "metric": "size"}, {}, "size"),
        ({"best_on": 6}, {}, "only 1 dataset"),
        ({"beats": "b"}, {"change": fail_b}, "Fits of b failed"),
    ],
)
def test_what_the_run_lacks_is_not_measured(make_study, claim, options, reason):
    row = judged(make_study, {"a": 0.9, "b": 0.6}, claim, **options)
    assert (row["verdict"], row["measured"]) == ("not measured", "")
    assert reason in row["note"]


def test_a_claim_says_what_it_rests_on(make_study):
    row = judged(make_study, {"a": 0.9}, {"reaches": 50}, basis="simulation", reduced=True)
    assert (row["basis"], row["repeats"]) == ("simulation", "reduced (10 splits)")


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({}, "exactly one"),
        ({"beats": "b", "reaches": 90}, "exactly one"),
        ({"reaches": 90, "by": 1}, "goes with"),
        ({"beats": "b", "against": "c"}, "does not go"),
        ({"beats_on": 2}, "needs `against`"),
        ({"beats": "a"}, "itself"),
        ({"steadier_than": "a"}, "itself"),
        ({"reaches": 4, "within": 1}, "goes with"),
        ({"best_on": 2, "datasets": "d"}, "exceeds"),
    ],
)
def test_ill_formed_claims_are_refused(given, problem):
    with pytest.raises(ValidationError, match=problem):
        Claim(method="a", **given)
