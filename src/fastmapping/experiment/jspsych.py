"""Downloads jsPsych's npm package once, and checks its hash every time that it is used."""

import os
import shutil
import tarfile
from pathlib import Path

from packageurl.contrib.purl2url import get_download_url

from fastmapping._io.downloads import Dataset, Unavailable, user_cache
from fastmapping._io.files import atomic, file_hash
from fastmapping.errors import InputError

PACKAGE = "jspsych@8.3.0"
ARCHIVE = PACKAGE.replace("@", "-") + ".tgz"
SHA256 = "cf45b01d6e821e5ec12aac714dfda0f2db9d5a49517eb90bc556edf0ffab9cd5"
SERVED = {"jspsych.js": "package/dist/index.browser.js", "jspsych.css": "package/css/jspsych.css"}


def fetch(copy_of: Path | None = None) -> Path:
    """Return the path of jsPsych's archive in the user's cache, and download it if needed.

    If `copy_of` names a copy of the archive, that file is used in place of a download.
    """
    # A lab may share FASTMAPPING_DATA read-only, so the archive is kept elsewhere. Giving `Dataset`
    # an absolute folder overrides that variable.
    folder = user_cache() / "npm"
    if copy_of:
        if file_hash(copy_of) != SHA256:
            raise InputError(f"{copy_of} is not what `npm pack {PACKAGE}` gives: wrong SHA-256")
        with atomic(folder / ARCHIVE) as scratch:
            shutil.copyfile(copy_of, scratch)
    try:
        return Dataset(str(folder), _address(), {ARCHIVE: SHA256}).fetch() / ARCHIVE
    except Unavailable as reason:
        raise Unavailable(
            f"jsPsych is missing: {reason}. Or run `npm pack {PACKAGE}` on any machine, and then "
            f"`fastmapping experiment fetch --from {ARCHIVE}` here."
        ) from None


def served_files() -> dict[str, bytes]:
    """Return the content of each jsPsych file that the server sends, by its name."""
    with tarfile.open(fetch()) as archive:
        members = {name: archive.extractfile(member) for name, member in SERVED.items()}
        # The script's last line is cut off, because it would send a browser's developer tools to
        # another host.
        return {n: f.read().partition(b"//# sourceMappingURL")[0] for n, f in members.items() if f}


def _address() -> str:
    """Return the URL of the archive's folder, in the user's npm mirror or the public registry."""
    if mirror := os.environ.get("NPM_CONFIG_REGISTRY") or os.environ.get("npm_config_registry"):  # noqa: SIM112
        return f"{mirror.rstrip('/')}/jspsych/-/"
    return str(get_download_url(f"pkg:npm/{PACKAGE}")).removesuffix(ARCHIVE)
