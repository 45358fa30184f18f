"""Hands a job to the server in `forking`. Every job's command starts here, so it imports little."""

import json
import os
import socket
import sys

ADDRESS = "FASTMAPPING_JOB_SERVER"


def hand_over(arguments: list[str]) -> int | None:
    """Have the server run `fastmapping ARGUMENTS`. Returns the exit status, or None if it can't."""
    # Libraries read their number of threads when they are imported, and the server's have one.
    if ADDRESS not in os.environ or os.environ.get("OMP_NUM_THREADS") != "1":
        return None
    with socket.socket(socket.AF_UNIX) as server:
        try:
            server.connect(os.environ[ADDRESS])
            socket.send_fds(server, [b" "], [1, 2])
            server.sendall(json.dumps([arguments, dict(os.environ)]).encode() + b"\n")
        except OSError:
            return None
        if status := server.recv(1):
            return status[0]
    print("error: the job was killed, perhaps for lack of memory", file=sys.stderr)
    return 1
