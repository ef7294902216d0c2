import numpy as np
import pytest
from scipy.io import savemat

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.read import read_dataset
from samefold.errors import InputError


@pytest.mark.parametrize("in_a_cell", [True, False])
def test_a_view_with_too_few_rows_is_named(tmp_path, in_a_cell):
    cell = np.empty(2, object)
    cell[:] = np.ones((20, 3)), np.ones((19, 4))
    views = {"X": cell} if in_a_cell else {"X1": cell[0], "X2": cell[1]}
    savemat(tmp_path / "views.mat", views | {"y": np.arange(20) % 2})
    with pytest.raises(InputError, match="view 'X2', 19×4, does not fit the 20 labels"):
        read_dataset(tmp_path / "views.mat")


def test_a_view_that_overruns_the_columns_is_named():
    with pytest.raises(InputError, match="view 'b' ends at column 6"):
        Dataset(np.ones((2, 5)), np.arange(2), views={"a": 2, "b": 4, "c": 1})
