import runpy
from pathlib import Path

from samefold.report.page import StudyPage

GENERATE = Path(__file__).parents[2] / "docs" / "generate.py"


def test_the_papers_claims_stand_apart_from_our_own_checks(make_study):
    claims = [
        {"text": "Printed", "method": "a", "beats": "b", "by": 1, "variant": "v"},
        {"text": "Control", "method": "a", "beats": "v", "ours": True},
    ]
    study = make_study({"a": 0.8, "b": 0.6, "v": 0.95}, name="fisher", claims=claims)
    study.tables()
    (study.folder / "figures").mkdir()
    (study.folder / "figures" / ".page.json").write_text("{}")
    section = runpy.run_path(GENERATE)["study_section"](study.folder, StudyPage.read(study.folder))
    printed, ours = "\n".join(section).split("Checks of our own")
    assert all(text in printed for text in ("| Printed |", "| much larger |", "The variant v"))
    assert "| Control |" in ours
    assert "Control" not in printed
