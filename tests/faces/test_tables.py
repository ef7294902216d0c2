import json
from types import SimpleNamespace

import pandas as pd

from samefold.studies.faces.tables import highest_rates

CLEAN, NOISY = "clean, train 3", "gaussian 0.1, train 3"


def test_the_highest_rate_is_the_best_mean_over_all_splits():
    accuracies = {
        (CLEAN, "a"): {2: [0.9, 0.5], 4: [0.8, 0.8], 8: [1.0, None]},
        (CLEAN, "b"): {2: [0.7, 0.7], 4: [0.7, 0.7]},
        (NOISY, "a"): {2: [0.6, 0.6], 4: [0.5, 0.5]},
        (NOISY, "b"): {2: [0.6, 0.6], 4: [0.6, 0.7]},
    }
    sweeps = pd.DataFrame(
        [
            ("d", condition, method, json.dumps({"n_components": dimension}), accuracy)
            for (condition, method), curve in accuracies.items()
            for dimension, splits in curve.items()
            for accuracy in splits
        ],
        columns=["dataset", "condition", "method", "setting", "accuracy"],
    )
    conditions = {
        CLEAN: SimpleNamespace(noise="none", train_size=3),
        NOISY: SimpleNamespace(noise="gaussian", train_size=3),
    }
    results = SimpleNamespace(
        sweeps=sweeps,
        datasets=["d"],
        methods=["a", "b", "unswept"],
        label=str.upper,
        study=SimpleNamespace(conditions=conditions),
    )

    clean, noisy, loss = highest_rates(results)
    assert clean.cells["d"].tolist() == ["80.00 (4)", "70.00 (2)", ""]
    assert noisy.cells["d"].tolist() == ["60.00 (2)", "65.00 (4)", ""]
    assert loss.cells["d"].tolist() == ["20.00", "5.00", ""]
    assert [table.bold for table in (clean, noisy, loss)] == [{(0, 1)}, {(1, 1)}, {(1, 1)}]
    assert all("chosen on the test rows" in table.caption for table in (clean, noisy, loss))
