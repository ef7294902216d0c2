"""What a study cites, and text that carries citations. The entries are in references.bib."""

import re
from collections.abc import Iterable
from pathlib import Path

from samefold.report.tables.escaping import escape, with_macros
from samefold.report.tables.latex import breakable
from samefold.settings.description import DatasetDescription, StudyDescription

MARK = "\0"  # on either side of a citation's keys
# By a piece of a dataset's `credit` or `terms`.
OF_DATA = {
    "KEEL": "alcala2011keel",
    "; UCI": "kelly_uci",
    "Samaria and Harter": "samaria1994parameterisation",
    "Belhumeur, Hespanha": "belhumeur1997eigenfaces",
    "Karkkainen and Joo": "karkkainen2021fairface",
    "Amini, Usunier": "amini2009learning",
    "Wang, Li, Wiederhold": "wang2001simplicity",
}
# By the name of a class in one of PACKAGES.
PACKAGES = ("samefold.", "sklearn.", "lightgbm.", "imblearn.")
CLASSES = {
    "fisher1936use": ("ShrinkageLDA", "FisherDiscriminant", "LinearDiscriminantAnalysis"),
    "cover1967nearest": ("NeighbourVote", "KNeighborsClassifier"),
    "cortes1995support": ("LinearSVM", "GaussianSVM", "SVC", "LinearSVC"),
    "breiman2001random": ("RandomForest", "RandomForestClassifier"),
    "ke2017lightgbm": ("Boosting", "LGBMClassifier"),
    "rumelhart1986learning": ("MLPClassifier",),
}
OF_CLASSES = {name: key for key, names in CLASSES.items() for name in names}
# By a built-in method's id, which is also that of the paper's own form, less `_paper`.
OF_METHODS = {
    "mlp": "rumelhart1986learning",
    "eigenfaces": "turk1991eigenfaces",
    "fisherfaces": "belhumeur1997eigenfaces",
    "fld4": "zhang2018fisher",
    "immldp": "wen2017infinite",
    "umglsrm": "zhu_universum",
    "rmmdlge": "yu_robust",
    "hybrid_svm": "wang_research",
}
OF_LIBRARIES = {
    "scikit-learn": "pedregosa2011scikit",
    "imbalanced-learn": "lemaitre2017imbalanced",
    "lightgbm": "ke2017lightgbm",
}


def cite(*keys: str | None) -> str:
    known = dict.fromkeys(key for key in keys if key)
    return f"{MARK}{','.join(known)}{MARK}" if known else ""


def cite_data(datasets: Iterable[DatasetDescription]) -> str:
    credits = [f"{data.credit} {data.terms}" for data in datasets]
    return cite(*(key for piece, key in OF_DATA.items() if any(piece in c for c in credits)))


def cite_method(study: StudyDescription, method: str) -> str:
    path = study.methods[method].estimator
    if path.startswith("samefold.") and (key := OF_METHODS.get(method.removesuffix("_paper"))):
        return cite(key)
    return cite(OF_CLASSES.get(path.rpartition(".")[2])) if path.startswith(PACKAGES) else ""


def plain_text(text: str) -> str:
    return "".join(text.split(MARK)[::2])


def latex_paragraph(text: str) -> str:
    pieces = text.split(MARK)
    latex = ""
    for words, keys in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        latex += (" " if words.startswith(" ") else "") + breakable(words)
        latex += rf"~\cite{{{keys}}}" if keys else ""
    lines = [
        "% The entries are in references.bib.",
        rf"\begin{{sloppypar}}{latex}\end{{sloppypar}}",
    ]
    return "\n".join([*with_macros(lines), ""])


def bibliography(text: str, study: StudyDescription) -> str:
    """Give the entries that the text cites, and one for each dataset that has a credit."""
    cited = {key for keys in text.split(MARK)[1::2] for key in keys.split(",")}
    library = Path(__file__).with_name("references.bib").read_text(encoding="utf-8")
    entries = {re.split("[{,]", entry)[1]: entry.strip() for entry in library.split("\n\n")}
    chosen = [entries[key] for key in sorted(cited)]
    credited = {
        re.sub(r"[^a-z0-9_]+", "-", name.lower()): (name, data.credit)
        for name, data in study.datasets.items()
        if data.credit
    }
    for key, (name, credit) in credited.items():
        title, note = _field(f"The {name} dataset"), _field(credit)
        chosen.append(
            f"@misc{{data-{key},\n  key = {{{key}}},\n  title = {{{{{title}}}}},\n"
            f"  note = {{{note}}}\n}}"
        )
    return "\n\n".join(chosen) + "\n"


def _field(text: str) -> str:
    """BibTeX counts even escaped braces, and its reader knows no \\unicodetext."""
    latex = escape(text.replace("{", "(").replace("}", ")"))
    return re.sub(r"\\unicodetext\{([^}]*)\}\{[^}]*\}", r"\1", latex)
