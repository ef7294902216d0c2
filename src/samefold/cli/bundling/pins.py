"""The installed versions of the libraries that a study needs."""

from collections.abc import Iterable
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from samefold.settings.loading import workflow_folder


def pinned_requirements(loaded: Iterable[str]) -> list[str]:
    """Pin Samefold's own libraries, the `loaded` ones, and all that these require."""
    ours = (workflow_folder() / "envs" / "requirements.txt").read_text().splitlines()
    pending = [*(Requirement(line).name for line in ours), *loaded]
    installed = {canonicalize_name(found.name): found for found in metadata.distributions()}
    versions: dict[str, str] = {}
    while pending:
        name = canonicalize_name(pending.pop())
        if name in installed and name not in versions and name != "samefold":
            versions[name] = installed[name].version
            for needed in map(Requirement, installed[name].requires or []):
                if needed.marker is None or needed.marker.evaluate({"extra": ""}):
                    pending.append(needed.name)
    return [f"{name}=={version}" for name, version in sorted(versions.items())]
