"""`samefold list`."""

from samefold.settings.loading import load_configuration


def list_catalogues() -> None:
    configuration = load_configuration()
    settings, default = configuration.settings, configuration.selected_studies()
    catalogues = {
        "Methods": {n: m.description or m.label or "" for n, m in settings.methods.items()},
        "Datasets": {name: dataset.credit for name, dataset in settings.datasets.items()},
        "Studies (* runs by default)": {
            name + " *" * (name in default): study.title for name, study in settings.studies.items()
        },
    }
    for title, entries in catalogues.items():
        width = max(map(len, entries))
        print(title, *(f"  {n:{width}}  {text}".rstrip() for n, text in entries.items()), sep="\n")
        print()
