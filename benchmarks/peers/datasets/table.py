import pickle
from pathlib import Path

from benchopt import BaseDataset


class Dataset(BaseDataset):
    name = "table"
    parameters = {"table": ["vehicle"]}  # noqa: RUF012

    def get_data(self):
        return pickle.loads(Path(f"{self.table}.pickle").read_bytes())
