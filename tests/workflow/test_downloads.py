"""Downloads, against a server on this machine that misbehaves to order."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from samefold.datasets import download as downloading
from samefold.errors import InputError

CONTENT = b"x,label\n" + b"".join(b"%d.5,%c\n" % (i % 7, b"ab"[i % 2]) for i in range(40))
SHA256 = hashlib.sha256(CONTENT).hexdigest()
LISTING = [["table.csv", SHA256, "table.csv"]]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        behaviour = self.server.script.pop(0) if self.server.script else "good"
        self.server.requests += 1
        if behaviour == "busy":
            return self.send_error(503)
        if isinstance(behaviour, tuple):
            status, headers = behaviour
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            return self.end_headers()
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"cut": CONTENT[:50], "wrong": CONTENT[::-1]}.get(behaviour, CONTENT))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(downloading, "PAUSES_BETWEEN_TRIES", (0, 0, 0))
    monkeypatch.delenv("SAMEFOLD_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.script, running.requests = [], 0
        running.url = f"http://127.0.0.1:{running.server_port}/"
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


def test_failed_transfers_are_tried_again(server, tmp_path):
    server.script = ["cut", "busy", "wrong"]
    downloading.download(tmp_path, LISTING, server.url, None)
    assert (tmp_path / "table.csv").read_bytes() == CONTENT
    assert server.requests == 4


@pytest.mark.parametrize(
    ("behaviour", "cause"), [("cut", "connection failed"), ("busy", "503"), ("wrong", "hash")]
)
def test_no_bad_file_is_left(server, tmp_path, behaviour, cause):
    server.script = [behaviour] * 4
    with pytest.raises(InputError, match=f"(?s){cause}.*Place the file at .*table.csv.*{SHA256}"):
        downloading.download(tmp_path, LISTING, server.url, None)
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def sleeps(monkeypatch):
    """The pauses that a download makes, on a clock that stands at the start of 2030."""
    pauses = []
    clock = SimpleNamespace(sleep=pauses.append, time=lambda: 1_893_456_000)
    monkeypatch.setattr(downloading, "time", clock)
    return pauses


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, {"Retry-After": "150"}, 150),
        (503, {"Retry-After": "Tue, 01 Jan 2030 00:10:00 GMT"}, 600),
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1893456090"}, 90),
        (429, {"Retry-After": "soon"}, 60),
    ],
)
def test_a_rate_limit_is_waited_out(status, headers, seconds, server, sleeps, tmp_path, capsys):
    server.script = [(status, headers)] * 6  # more than there are tries
    downloading.download(tmp_path / "set", LISTING, server.url, None)
    assert (tmp_path / "set" / "table.csv").read_bytes() == CONTENT
    assert sum(sleeps) == 6 * seconds
    assert capsys.readouterr().err.count("rate limit at set, file 1 of 1") == len(sleeps)
    assert max(sleeps) == 60


@pytest.mark.parametrize("asked", ["0", "86400"])
def test_waiting_has_an_end(asked, server, sleeps, tmp_path, monkeypatch):
    monkeypatch.setattr(downloading, "LONGEST_WAIT", 300)
    server.script = [(429, {"Retry-After": asked})] * 20
    with pytest.raises(InputError, match=r"(?s)limits requests.*Place the file"):
        downloading.download(tmp_path, LISTING, server.url, None)
    assert sum(sleeps) <= 300


def test_an_oversized_download_is_refused(server, tmp_path, monkeypatch):
    monkeypatch.setattr(downloading, "MAX_FILE_BYTES", len(CONTENT) - 1)
    with pytest.raises(InputError, match="exceeds the limit"):
        downloading.download(tmp_path, LISTING, server.url, None)


def test_the_mirror_comes_first_and_is_checked(server, tmp_path, monkeypatch):
    mirrored = tmp_path / "mirror" / "set" / "table.csv"
    mirrored.parent.mkdir(parents=True)
    monkeypatch.setenv("SAMEFOLD_MIRROR", str(tmp_path / "mirror"))
    mirrored.write_bytes(b"something else")
    with pytest.raises(InputError, match=r"SAMEFOLD_MIRROR.*hash is wrong"):
        downloading.download(tmp_path / "set", LISTING, server.url, None)
    mirrored.write_bytes(CONTENT)
    downloading.download(tmp_path / "set", LISTING, server.url, None)
    assert (tmp_path / "set" / "table.csv").read_bytes() == CONTENT
    assert server.requests == 0


def test_other_studies_finish_and_a_placed_file_is_used(server, project):
    server.script = ["busy"] * 4
    project.add_table("local")
    project.config["downloads"] = {"far": {"url": server.url, "files": {"table.csv": SHA256}}}
    project.config["datasets"]["remote"] = {"download": "far", "path": "table.csv"}
    for name in ("local", "remote"):
        project.config["studies"][name] = {"datasets": [name], "methods": ["fld4"]}
    project.run(succeeds=False)
    assert "Place the file at data/raw/far/table.csv" in project.output.splitlines()[-2]
    assert len(project.scores("local")) == 10
    assert "Place the file" in (project.folder / "results/index.html").read_text(encoding="utf-8")

    (project.folder / "data/raw/far").mkdir(exist_ok=True)
    (project.folder / "data/raw/far/table.csv").write_bytes(CONTENT)
    project.run()
    assert len(project.scores("remote")) == 10
    assert server.requests == 4
    assert "Place the file" not in (project.folder / "results/index.html").read_text("utf-8")
