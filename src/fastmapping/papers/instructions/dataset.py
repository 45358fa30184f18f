"""The files of participants' responses that Lake, Linzen and Baroni released."""

from pathlib import Path

from fastmapping._io.downloads import Dataset

_HASHES = Path(__file__).with_name("people.sha256").read_text(encoding="utf-8")
PEOPLE_DATA = Dataset(
    folder="MLC",
    address="https://raw.githubusercontent.com/brendenlake/MLC/"
    "34837ccb06c855bb29558ad99bb1cef70debd559/",
    sha256={name: digest for digest, name in map(str.split, _HASHES.splitlines())},
)
