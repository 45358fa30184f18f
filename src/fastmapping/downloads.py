"""The authors' data: fetched once into a cache, and checked against pinned hashes at every use."""

import os
from dataclasses import dataclass
from pathlib import Path

import pooch

from fastmapping.errors import InputError

TIMEOUT_SECONDS = 10


class Unavailable(InputError):
    """The data is not in the cache and can't be fetched now. The workflow goes on without it."""


@dataclass(frozen=True)
class Dataset:
    folder: str  # inside the cache
    address: str
    sha256: dict[str, str]  # by path below both

    def fetch(self) -> Path:
        """The folder that holds every file, each with the right hash."""
        cache = os.environ.get("FASTMAPPING_DATA") or pooch.os_cache("fastmapping")
        folder = Path(cache).expanduser() / self.folder
        missing = [name for name in self.sha256 if not (folder / name).exists()]
        for name, expected in self.sha256.items():
            # pooch would download over such a file without a word.
            if name not in missing and pooch.file_hash(folder / name) != expected:
                raise InputError(
                    f"{folder / name} has the wrong SHA-256 (expected {expected}). "
                    "Delete it, and it will be downloaded again."
                )
        if missing and os.environ.get("FASTMAPPING_OFFLINE", "").lower() not in ("", "0", "false"):
            raise Unavailable(f"FASTMAPPING_OFFLINE is set and {folder} lacks {missing[0]}")
        for name in missing:
            self._download(name, folder / name)
        return folder

    def _download(self, name: str, path: Path) -> None:
        address, downloader = self.address + name, pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
        try:
            pooch.retrieve(
                address, self.sha256[name], path.name, path.parent, downloader=downloader
            )
        except OSError as error:  # which covers every error of `requests`
            cause = type(error).__name__
            raise Unavailable(
                f"{address} could not be downloaded to {path.parent} ({cause})"
            ) from error
        except ValueError as error:
            raise InputError(f"{address} has the wrong SHA-256, so it was not kept") from error
