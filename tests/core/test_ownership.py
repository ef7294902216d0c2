import pytest

from samefold.errors import InputError
from samefold.ownership import publishing


def publish(folder, **texts):
    with publishing(folder, "writer") as staging:
        for name, text in texts.items():
            (staging / f"{name}.tex").write_text(text)


def contents(folder):
    return {file.name: file.read_text() for file in folder.glob("*.tex")}


def test_only_our_unchanged_files_are_replaced_or_removed(tmp_path, capsys):
    publish(tmp_path, same="1", edited="1", dropped="1", edited_and_dropped="1")
    for name in ("added", "edited", "edited_and_dropped"):
        (tmp_path / f"{name}.tex").write_text("mine")
    publish(tmp_path, same="2", edited="2")
    assert "edited.edited.tex" in capsys.readouterr().err
    (tmp_path / "edited.tex").write_text("mine again")
    publish(tmp_path, same="3", edited="3")
    assert contents(tmp_path) == {
        "same.tex": "3",
        "edited.tex": "3",
        "edited.edited.tex": "mine",
        "edited.edited-2.tex": "mine again",
        "edited_and_dropped.tex": "mine",
        "added.tex": "mine",
    }


def test_someone_elses_file_of_our_name_stops_the_whole_publication(tmp_path):
    publish(tmp_path, first="1")
    (tmp_path / "second.tex").write_text("mine")
    with pytest.raises(InputError, match=r"did not write .*second\.tex"):
        publish(tmp_path, first="2", second="2")
    assert contents(tmp_path) == {"first.tex": "1", "second.tex": "mine"}
