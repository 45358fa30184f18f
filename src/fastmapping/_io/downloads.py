"""The authors' data: fetched once into a cache, and checked against pinned hashes at every use."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from fastmapping._io.files import atomic, file_hash
from fastmapping.errors import InputError

TIMEOUT_SECONDS = 10
BUSY = (429, 500, 502, 503, 504)
# Waits as long as Retry-After asks, up to a minute. Without that header: 0, 2, 4, 8 and 16 s.
RETRY = Retry(
    total=5,
    connect=0,  # a machine with no network should go on at once
    read=2,
    other=0,
    status_forcelist=BUSY,
    backoff_factor=1,
    retry_after_max=60,
    raise_on_status=False,
)


class Unavailable(InputError):
    """The data is not in the cache and can't be fetched now. The workflow goes on without it."""


@dataclass(frozen=True)
class Dataset:
    folder: str  # inside the cache
    address: str
    sha256: dict[str, str]  # by path below both

    def fetch(self) -> Path:
        """The folder that holds every file, each with the right hash."""
        folder = Path(os.environ.get("FASTMAPPING_DATA") or user_cache()).expanduser() / self.folder
        try:
            missing = [name for name in self.sha256 if not self._is_cached(name, folder / name)]
            if missing and is_offline():
                raise Unavailable(f"FASTMAPPING_OFFLINE is set and {folder} lacks {missing[0]}")
            with requests.Session() as session:
                for scheme in ("http://", "https://"):
                    session.mount(scheme, HTTPAdapter(max_retries=RETRY))
                for name in missing:
                    # Opened first, so that nothing is downloaded for a read-only cache.
                    with atomic(folder / name) as scratch:
                        scratch.write_bytes(self._download(name, session))
        except OSError as error:
            raise Unavailable(f"the cache {folder} cannot be used ({error})") from error
        return folder

    def _is_cached(self, name: str, path: Path) -> bool:
        if not path.exists():
            return False
        if file_hash(path) != self.sha256[name]:
            raise InputError(
                f"{path} has the wrong SHA-256 (expected {self.sha256[name]}). "
                "Delete it, and it will be downloaded again."
            )
        return True

    def _download(self, name: str, session: requests.Session) -> bytes:
        failure = f"{self.address}{name} could not be downloaded"
        try:
            reply = session.get(self.address + name, timeout=TIMEOUT_SECONDS)
        except requests.RequestException as error:
            raise Unavailable(f"{failure} ({type(error).__name__})") from error
        answer = f"the server answered {reply.status_code} {reply.reason}"
        if reply.status_code in BUSY:
            raise Unavailable(f"{failure}: {answer} at every try, so try again later")
        if not reply.ok:
            raise Unavailable(f"{failure}: {answer}")
        if hashlib.sha256(reply.content).hexdigest() != self.sha256[name]:
            raise Unavailable(
                f"{failure}: what came has the wrong SHA-256 and was not kept; "
                "a proxy or a network's sign-in page may have answered in its place"
            )
        return reply.content


def user_cache() -> Path:
    return platformdirs.user_cache_path("fastmapping")


def is_offline() -> bool:
    """Say whether the user has switched downloads off."""
    return os.environ.get("FASTMAPPING_OFFLINE", "").lower() not in ("", "0", "false")
