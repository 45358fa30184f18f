import os
from pathlib import Path

import pytest

from fastmapping.fingerprint import kernel_fingerprint

ROOT = Path(__file__).parents[1]

# No test reaches the internet; the authors' data is used if it is in the cache already.
os.environ["FASTMAPPING_OFFLINE"] = "1"
if cache := os.environ.get("FASTMAPPING_DATA"):
    os.environ["FASTMAPPING_DATA"] = str(Path(cache).expanduser().resolve())
# Set before Numba is imported, for the reason given in workflow/rules/setup.smk.
os.environ["NUMBA_CACHE_DIR"] = str(ROOT / ".snakemake/numba" / kernel_fingerprint())


@pytest.fixture(scope="session")
def smoke_config():
    from fastmapping.config import read_yaml, resolve

    return resolve(read_yaml(ROOT / "config.yaml"), {"preset": "smoke"}, ROOT / "workflow/presets")


@pytest.fixture(scope="session")
def authors_data():
    from fastmapping.concepts.published import AUTHORS_DATA
    from fastmapping.downloads import Unavailable

    try:
        return AUTHORS_DATA.fetch() / "data"
    except Unavailable:
        pytest.skip("the authors' data is not in the cache: run `fastmapping published fetch`")
