"""Starts the study's server."""

import ipaddress
import re
import socket
import sys
from pathlib import Path

import uvicorn

from fastmapping.errors import InputError
from fastmapping.experiment import jspsych, wording
from fastmapping.experiment.server import Study, make_app
from fastmapping.experiment.store import open_store
from fastmapping.texts import read_text

MAX_CONSENT_CHARACTERS = 50_000


def serve(db: Path, host: str, port: int, consent: Path | None, code: str | None) -> None:
    if code is not None and not re.fullmatch(r"[\w-]{1,40}", code):
        raise InputError("a completion code is 1 to 40 letters, digits, hyphens and underscores")
    text = read_consent(consent) if consent else wording.NO_CONSENT_TEXT
    with _listening(host, port) as listener:
        # asyncio leaves this out for a socket from create_server, and each reply then waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port = listener.getsockname()[:2]
        if not consent and not ipaddress.ip_address(address).is_loopback:
            raise InputError(f"serving on {host} needs your consent text: give --consent FILE")
        files = jspsych.served_files()
        with open_store(db, create=True) as store:
            if not consent:
                print("warning: without --consent FILE, this is a trial run", file=sys.stderr)
            shown = f"[{host}]" if ":" in host else host
            for number in (1, 2, 3):
                print(f"Experiment {number}: http://{shown}:{port}/?experiment={number}")
            print(f"Responses go to {db}. Ctrl-C stops the study.", flush=True)
            settings = uvicorn.Config(
                make_app(Study(store, text, files, code)),
                access_log=False,  # it would hold addresses and recruitment ids
                log_level="warning",
                ws="none",
                timeout_graceful_shutdown=5,
            )
            uvicorn.Server(settings).run([listener])


def read_consent(path: Path) -> str:
    """Plain text, with an empty line between paragraphs."""
    paragraphs = re.split(r"\n\s*\n", read_text(path, megabytes=1).strip())
    text = "\n\n".join(paragraphs)
    if not 0 < len(text) <= MAX_CONSENT_CHARACTERS:
        raise InputError(f"{path} must hold 1 to {MAX_CONSENT_CHARACTERS:,} characters of text")
    return text


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
