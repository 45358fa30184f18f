"""Downloads, against a server on loopback."""

import hashlib
import os
import stat
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
import urllib3.util.retry

from fastmapping._io.downloads import Dataset, Unavailable
from fastmapping.errors import InputError
from fastmapping.experiment import jspsych

CONTENT = b"some encodings"


@pytest.fixture
def dataset(loopback, tmp_path, monkeypatch):
    (tmp_path / "served/data").mkdir(parents=True)
    (tmp_path / "served/data/a.npy").write_bytes(CONTENT)
    monkeypatch.setenv("FASTMAPPING_DATA", str(tmp_path / "cache"))
    monkeypatch.delenv("FASTMAPPING_OFFLINE")
    return Dataset("Paper", loopback, {"data/a.npy": hashlib.sha256(CONTENT).hexdigest()})


def test_a_download_is_kept_and_then_serves_offline(dataset, tmp_path, monkeypatch):
    monkeypatch.setenv("FASTMAPPING_OFFLINE", "1")
    with pytest.raises(Unavailable, match="FASTMAPPING_OFFLINE"):
        dataset.fetch()
    monkeypatch.setenv("FASTMAPPING_OFFLINE", "0")
    assert (dataset.fetch() / "data/a.npy").read_bytes() == CONTENT
    monkeypatch.setenv("FASTMAPPING_OFFLINE", "1")
    assert dataset.fetch() == tmp_path / "cache/Paper"


def test_a_failed_download_is_tried_again(dataset, tmp_path):
    (tmp_path / "served/data/a.npy").unlink()
    with pytest.raises(Unavailable, match="could not be downloaded"):
        dataset.fetch()
    (tmp_path / "served/data/a.npy").write_bytes(CONTENT)
    assert (dataset.fetch() / "data/a.npy").read_bytes() == CONTENT


def test_a_wrong_hash_in_the_cache_is_an_error_and_not_mere_absence(dataset, tmp_path):
    (cached := dataset.fetch() / "data/a.npy").write_bytes(b"something else")
    with pytest.raises(InputError, match="wrong SHA-256") as raised:
        dataset.fetch()
    assert not isinstance(raised.value, Unavailable)
    assert cached.read_bytes() == b"something else"


@pytest.fixture
def server(dataset, monkeypatch):
    """Gives each of its `replies` once, and then the file. `waits` are the client's pauses."""
    state = SimpleNamespace(replies=[], waits=[], requests=0)
    clock = SimpleNamespace(sleep=state.waits.append, time=lambda: 0)
    monkeypatch.setattr(urllib3.util.retry, "time", clock)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            status, headers, body = state.replies.pop(0) if state.replies else (200, {}, CONTENT)
            if status is None:  # it hangs up
                return
            self.send_response(status)
            for header in ({"Content-Length": len(body)} | headers).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        state.fetch = Dataset(
            "Paper", f"http://127.0.0.1:{http.server_port}/", dataset.sha256
        ).fetch
        yield state
        http.shutdown()


@pytest.mark.parametrize(
    ("status", "retry_after", "waits"),
    [
        (429, "7", [7, 7, 7]),
        (503, "Thu, 01 Jan 1970 00:00:30 GMT", [30, 30, 30]),
        (429, "86400", [60, 60, 60]),
        (429, None, [2, 4]),
        (502, None, [2, 4]),
    ],
)
def test_a_busy_server_is_asked_again_when_it_says(server, status, retry_after, waits):
    server.replies += [(status, {"Retry-After": retry_after} if retry_after else {}, b"")] * 3
    assert (server.fetch() / "data/a.npy").read_bytes() == CONTENT
    assert server.waits == waits


def test_a_dropped_connection_is_made_again(server):
    server.replies += [(None, {}, b"")]
    assert (server.fetch() / "data/a.npy").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("reply", "requests", "message"),
    [
        ((429, {}, b""), 6, "429 Too Many Requests at every try, so try again later$"),
        ((404, {}, b""), 1, "answered 404 Not Found$"),
        ((200, {"Content-Type": "text/html"}, b"<h1>Sign in</h1>"), 1, "a proxy"),
        ((200, {"Content-Type": "text/plain"}, b"Blocked by policy"), 1, "a proxy"),
        ((200, {"Content-Length": len(CONTENT)}, CONTENT[:4]), 1, "could not be downloaded"),
    ],
)
def test_any_other_answer_is_named_and_the_data_is_unavailable(
    server, tmp_path, reply, requests, message
):
    server.replies += [reply] * 10
    with pytest.raises(Unavailable, match=message):
        server.fetch()
    assert server.requests == requests
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_cache_that_cannot_be_written_makes_the_data_unavailable(server, tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(Unavailable, match=r"the cache .* cannot be used"):
        server.fetch()
    assert server.requests == 0


@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o002, 0o664), (0o077, 0o600)])
def test_cached_files_are_as_readable_as_the_umask_allows(
    dataset, tmp_path, monkeypatch, umask, mode
):
    monkeypatch.setattr(jspsych, "user_cache", lambda: tmp_path / "own cache")
    monkeypatch.setattr(jspsych, "SHA256", dataset.sha256["data/a.npy"])
    before = os.umask(umask)
    try:
        files = [dataset.fetch() / "data/a.npy", jspsych.fetch(tmp_path / "served/data/a.npy")]
    finally:
        os.umask(before)
    assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [mode, mode]
