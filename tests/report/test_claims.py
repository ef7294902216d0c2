import pytest
from pydantic import ValidationError

from samefold.report.claims import gain_verdict, judge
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
        ({"best_on": 2, "datasets": "d"}, "exceeds"),
    ],
)
def test_ill_formed_claims_are_refused(given, problem):
    with pytest.raises(ValidationError, match=problem):
        Claim(method="a", **given)
