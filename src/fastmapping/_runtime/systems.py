"""The systems that fastmapping runs on, which are those for which every dependency has a wheel.

`make` and pip run this file before anything is installed, perhaps on an old Python. So it uses
only the standard library and plain syntax.
"""

import platform
import re
import sys
import sysconfig

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 13)
# Of glibc on Linux, and of the system itself on macOS.
OLDEST_RELEASE = {
    ("Linux", "x86_64"): (2, 28),
    ("Linux", "aarch64"): (2, 28),
    ("Darwin", "arm64"): (14,),
}


def refusal() -> str:
    """One sentence that says why this system or Python will not do, or "" if both will."""
    return _system_refusal() or _python_refusal()


def _system_refusal() -> str:
    system, machine = platform.system(), platform.machine()
    if system == "Windows":
        return "fastmapping does not run on Windows itself, so install it in WSL (`wsl --install`)."
    if system == "Darwin":
        release = platform.mac_ver()[0]
        found = f"macOS {release}"
    else:
        library, release = platform.libc_ver()
        release = release if library == "glibc" else ""
        found = f"{system} with glibc {release}" if release else f"{system} without glibc"
    oldest = OLDEST_RELEASE.get((system, machine))
    if oldest and tuple(map(int, re.findall(r"\d+", release))) >= oldest:
        return ""
    return (
        "fastmapping needs 64-bit Linux on x86 or ARM with glibc 2.28 or later, or macOS 14 or "
        f"later on Apple silicon, and this is {found} on {machine}."
    )


def _python_refusal() -> str:
    name, version = platform.python_implementation(), platform.python_version_tuple()
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        name = f"free-threaded {name}"
    if name == "CPython" and OLDEST_PYTHON <= (int(version[0]), int(version[1])) <= NEWEST_PYTHON:
        return ""
    return (
        f"fastmapping needs CPython 3.11 to 3.13 and this is {name} {'.'.join(version)}, so choose "
        "another, as in `make PYTHON=python3.13`."
    )


if __name__ == "__main__":
    sys.exit(f"error: {refusal()}" if refusal() else 0)
