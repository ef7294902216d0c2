import pytest

from samefold.datasets.prepare import finish_dataset
from samefold.datasets.readers.read import read_dataset
from samefold.errors import InputError


@pytest.fixture
def read():
    """As the workflow does it: read, then check."""
    return lambda path, **settings: finish_dataset(read_dataset(path, **settings), path)


@pytest.fixture
def refusal(read):
    """The message with which a file is refused, which must name it and be short."""

    def message_for(path, **settings):
        with pytest.raises(InputError) as raised:
            read(path, **settings)
        message = str(raised.value)
        assert str(path) in message
        assert len(message.replace(str(path), "")) < 400
        return message

    return message_for


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="table.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file
