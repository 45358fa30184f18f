"""Downloads, against a server on loopback."""

import hashlib

import pytest

from fastmapping.downloads import Dataset, Unavailable
from fastmapping.errors import InputError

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


@pytest.mark.parametrize("where", ["served", "cache/Paper"])
def test_a_wrong_hash_is_an_error_and_not_mere_absence(dataset, tmp_path, where):
    (tmp_path / where / "data").mkdir(parents=True, exist_ok=True)
    (tmp_path / where / "data/a.npy").write_bytes(b"something else")
    with pytest.raises(InputError, match="wrong SHA-256") as raised:
        dataset.fetch()
    assert not isinstance(raised.value, Unavailable)
    assert (tmp_path / "cache/Paper/data/a.npy").exists() == (where != "served")
