"""Write two hospitals' tables. They are simulated, and stand in for your own files."""

from pathlib import Path

import numpy as np
import pandas as pd


def hospital(name, n_patients, drift, rng):
    """Each patient has two to four visits. One in eight is a case."""
    is_case = rng.random(n_patients) < 1 / 8
    traits = rng.normal(size=(n_patients, 5))
    traits[is_case] = traits[is_case] * [1, 1, 2.2, 1, 1] + [1.2, -0.8, 0, 0.5, 0]
    smokes = rng.random(n_patients) < np.where(is_case, 0.45, 0.2)
    patient = np.repeat(np.arange(n_patients), rng.integers(2, 5, n_patients))
    markers = traits[patient] + drift + rng.normal(0, 0.5, (len(patient), 5))
    markers[rng.random(markers.shape) < 0.03] = np.nan

    table = pd.DataFrame(markers.round(3), columns=[f"marker_{letter}" for letter in "abcde"])
    table.insert(0, "patient", [f"{name}{number:04}" for number in patient])
    table["smoker"] = np.where(smokes, "yes", "no")[patient]
    table["diagnosis"] = np.where(is_case, "case", "control")[patient]
    return table


folder, rng = Path(__file__).with_name("simulated"), np.random.default_rng(0)
folder.mkdir(exist_ok=True)
hospital("A", 400, 0, rng).to_csv(folder / "hospital_a.csv", index=False)
hospital("B", 250, 0.3, rng).to_csv(folder / "hospital_b.csv", index=False)
