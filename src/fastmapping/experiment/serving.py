"""Starts the study's server."""

import ipaddress
import socket
from pathlib import Path

import uvicorn

from fastmapping.errors import InputError
from fastmapping.experiment import jspsych
from fastmapping.experiment.server import Study, make_app
from fastmapping.experiment.store import open_store
from fastmapping.experiment.terms import Terms, terms_to_serve
from fastmapping.instructions.designs.design import Design


def serve(
    db: Path,
    host: str,
    port: int,
    consent: Path | None,
    code: str | None,
    may_change: bool,
    design: Design | None,
) -> None:
    """Serve the study until the process is interrupted.

    Args:
        db: The study's database. It is created if it is missing.
        host: The address to listen on. Any but loopback needs a consent text.
        port: The port to listen on, or 0 for a free one.
        consent: The file with the consent text, or None to keep the remembered text.
        code: The completion code, or None to keep the remembered code.
        may_change: Whether the text and the code may differ from the remembered ones.
        design: The stimuli, or None for the remembered ones. A new study then has the paper's.
    """
    terms = terms_to_serve(_remembered_terms(db, design), consent, code, may_change)
    with _listening(host, port) as listener:
        # asyncio does not set this option on a socket from create_server. Without it, each reply
        # would wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port = listener.getsockname()[:2]
        if terms.is_trial and not ipaddress.ip_address(address).is_loopback:
            raise InputError(f"serving on {host} needs your consent text: give --consent FILE")
        files = jspsych.served_files()
        with open_store(db, "create") as store:
            store.set_design(design or store.design())
            store.set_terms(terms)
            print(f"{terms.describe()}\nStimuli: {store.design().describe()}")
            shown = f"[{host}]" if ":" in host else host
            for number in (1, 2, 3):
                print(f"Experiment {number}: http://{shown}:{port}/?experiment={number}")
            print(f"Responses go to {db}. Ctrl-C stops the study.", flush=True)
            settings = uvicorn.Config(
                make_app(Study(store, files)),
                access_log=False,  # The log would hold IP addresses and recruitment ids.
                log_level="warning",
                ws="none",
                timeout_graceful_shutdown=5,
            )
            uvicorn.Server(settings).run([listener])


def _remembered_terms(db: Path, design: Design | None) -> Terms | None:
    """Return the terms that the database holds, if there is one, and refuse other stimuli.

    This only reads, so a start that is then refused neither creates nor migrates a database.
    """
    if not db.exists() or not db.stat().st_size:
        return None
    with open_store(db) as store:
        if design:
            store.check_design(design)
        return store.remembered_terms()


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
