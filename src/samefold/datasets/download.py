"""Fetching files and checking their hashes."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from http import HTTPStatus
from math import ceil
from pathlib import Path

from tqdm import tqdm

from samefold.errors import InputError
from samefold.files import replacing
from samefold.hashing import hash_path
from samefold.limits import GB, MAX_FILE_BYTES
from samefold.ownership import keep_aside

PAUSES_BETWEEN_TRIES = (1, 2, 4)
SECONDS_OF_SILENCE = 30
USUAL_WAIT = 60  # seconds, where a rate limit names no time
LONGEST_WAIT = 2 * 3600  # for one file in all; hosts commonly count requests by the hour
SECONDS_BETWEEN_REPORTS = 60
WAITING = "Waiting for"  # begins the lines that `samefold run` passes on


class FetchError(Exception):
    """One try failed; another may succeed."""


class RateLimitError(FetchError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"the server limits requests, and asks for a wait of {ceil(seconds)} s")
        self.seconds = max(seconds, 1)


def download(folder: Path, listing: list[list[str]], url: str | None, wheel: str | None) -> None:
    """Fill `folder` with the listed files: (name, SHA-256, path under `url`).

    A good file that is already there, or in SAMEFOLD_MIRROR, is not fetched.
    """
    several = len(listing) > 1
    files = tqdm(listing, desc=folder.name, disable=not several, mininterval=2)
    for number, (name, sha256, remote) in enumerate(files, 1):
        target = folder / name
        if target.is_file() and hash_path(target) == sha256:
            continue
        if target.exists():
            keep_aside(target)
        mirrored = Path(os.environ.get("SAMEFOLD_MIRROR", ""), folder.name, name)
        address = wheel or f"{url}{remote}"
        fetch = partial(_fetch_wheel, wheel) if wheel else partial(_fetch_url, address, not several)
        try:
            if os.environ.get("SAMEFOLD_MIRROR") and mirrored.is_file():
                address = f"{mirrored} (SAMEFOLD_MIRROR)"
                _fetch_checked(partial(shutil.copyfile, mirrored), target, sha256)
            else:
                place = f"{folder.name}, file {number} of {len(listing)}"
                _keep_trying(partial(_fetch_checked, fetch, target, sha256), place)
        except FetchError as error:
            raise InputError(
                f"Could not get {name} from {address}: {error}.\n"
                f"Place the file at {target}, or at {folder.name}/{name} in a folder named by "
                f"SAMEFOLD_MIRROR, and run again. Its SHA-256 must be {sha256}."
            ) from None


def _keep_trying(attempt: Callable[[], None], place: str) -> None:
    """A request that meets a rate limit does not count as a try."""
    pauses, waited = list(PAUSES_BETWEEN_TRIES), 0.0
    while True:
        try:
            return attempt()
        except RateLimitError as limit:
            # If the server goes on refusing, its estimate is too short.
            seconds = max(limit.seconds, min(waited, USUAL_WAIT))
            waited += seconds
            if waited > LONGEST_WAIT:
                raise
            _wait(seconds, place)
        except FetchError as error:
            if not pauses:
                raise
            tqdm.write(f"Download failed: {error}. Trying again in {pauses[0]} s.", sys.stderr)
            time.sleep(pauses.pop(0))


def _wait(seconds: float, place: str) -> None:
    for left in range(ceil(seconds), 0, -SECONDS_BETWEEN_REPORTS):
        clock = tqdm.format_interval(left)
        tqdm.write(f"{WAITING} the server's rate limit at {place}: {clock} left.", sys.stderr)
        time.sleep(min(left, SECONDS_BETWEEN_REPORTS))


def _seconds_to_wait(status: int, headers: Mapping[str, str]) -> float | None:
    """Return how long a refusal asks us to wait, or None if it is not about a rate limit."""
    asked, reset = headers.get("Retry-After", "").strip(), headers.get("X-RateLimit-Reset", "")
    if asked.isdecimal():
        return int(asked)
    if date := parsedate_tz(asked):
        return mktime_tz(date) - time.time()
    if headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():  # as GitHub says it
        return int(reset) - time.time()
    return USUAL_WAIT if status == HTTPStatus.TOO_MANY_REQUESTS else None


def _fetch_checked(fetch: Callable[[Path], object], target: Path, sha256: str) -> None:
    with replacing(target) as unchecked:
        fetch(unchecked)
        if (found := hash_path(unchecked)) != sha256:
            raise FetchError(f"its SHA-256 hash is wrong ({found})")


class _LimitedProgress(tqdm):
    """pooch reports each chunk to its progress bar, which makes that the place to stop."""

    received = 0

    def update(self, n: float | None = 1) -> None:
        self.received += int(n or 0)
        if max(self.received, self.total or 0) > MAX_FILE_BYTES:
            raise InputError(f"The download exceeds the limit of {MAX_FILE_BYTES // GB} GB.")
        super().update(n)


def _fetch_url(address: str, show_progress: bool, target: Path) -> None:
    import pooch  # slow to import, and not needed for wheels and mirrors
    import requests

    progress = _LimitedProgress(
        total=1, unit="B", unit_scale=True, mininterval=2, disable=not show_progress
    )
    fetch = pooch.HTTPDownloader(progress, chunk_size=2**16, timeout=SECONDS_OF_SILENCE)
    try:
        fetch(address, str(target), None)
    except requests.HTTPError as error:
        assert error.response is not None
        seconds = _seconds_to_wait(error.response.status_code, error.response.headers)
        if seconds is not None:
            raise RateLimitError(seconds) from None
        raise FetchError(str(error).partition(" for url")[0]) from None
    except requests.RequestException as error:
        raise FetchError(f"the connection failed ({type(error).__name__})") from None


def _fetch_wheel(requirement: str, target: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-deps", "--only-binary=:all:", "--retries=1", "--dest", folder]
        command = [sys.executable, "-m", "pip", "download", *options, requirement]
        pip = subprocess.run(command, capture_output=True, text=True, check=False)
        if pip.returncode:
            raise FetchError(f"pip says: {pip.stderr.strip().rpartition(os.linesep)[2]}")
        shutil.move(next(Path(folder).glob("*.whl")), target)
