"""A script that runs one player through obstacle-tower-env.

It runs in Unity's own Python environment, so it imports nothing from this package. Its arguments
are the build and a socket's file descriptor. Each request is a line of JSON. Each reply is a line
of JSON followed by a frame's bytes. The worker leads a process group, which ends with it.
"""

import json
import logging
import os
import queue
import re
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

NEVER = 10**6  # seconds; the other side keeps the time, since Unity's package can overstay its own
ANY_PORT = -5005  # as a worker id, which the package adds to 5005


def serve(build: str, channel: socket.socket, requests: queue.Queue[dict[str, Any]]) -> None:
    import numpy as np
    from obstacle_tower_env import ObstacleTowerEnv

    logging.disable(logging.INFO)
    take_over_launch(lambda status: stop(channel, f"it exited with status {status}"))
    env = ObstacleTowerEnv(build, ANY_PORT, retro=False, timeout_wait=NEVER)
    while request := requests.get():
        if "reset" in request:
            seen, reward, ended = env.reset(request["reset"]), 0.0, False
        else:
            seen, reward, ended, _ = env.step(np.array(request["step"]))
        image, keys, time, floor = seen
        reply = {"shape": image.shape, "keys": int(keys), "time": float(time), "floor": int(floor)}
        line = json.dumps(reply | {"reward": float(reward), "ended": ended}) + "\n"
        channel.sendall(line.encode() + (255 * image).round().astype(np.uint8).tobytes())


def take_over_launch(on_exit: Callable[[int], None]) -> None:
    """Make ML-Agents listen on loopback only, and start the player in our process group.

    By default it listens on every interface, and starts the player where no signal reaches it.
    """
    import grpc
    from mlagents_envs import env_utils

    make_server, ports = grpc.server, []

    def loopback_server(*arguments: Any) -> Any:
        server = make_server(*arguments)
        listen = server.add_insecure_port
        server.add_insecure_port = lambda _address: ports.append(listen("127.0.0.1:0"))
        return server

    def launch(build: str, _arguments: list[str]) -> subprocess.Popen[bytes]:
        direct = os.environ | {"no_grpc_proxy": "localhost,127.0.0.1"}
        player = subprocess.Popen([build, "--mlagents-port", str(ports[0])], env=direct)
        threading.Thread(target=lambda: on_exit(player.wait()), daemon=True).start()
        return player

    grpc.server, env_utils.launch_executable = loopback_server, launch


def stop(channel: socket.socket, reason: str) -> NoReturn:
    try:
        channel.sendall(json.dumps({"error": reason}).encode() + b"\n")
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)
    raise SystemExit(1)


def listen(channel: socket.socket, requests: queue.Queue[dict[str, Any]]) -> None:
    """Queue the requests. This runs in a thread, so it sees the job end even if a player hangs."""
    try:
        for line in channel.makefile("rb"):
            requests.put(json.loads(line))
    finally:
        stop(channel, "closed")


def main() -> None:
    build, channel = sys.argv[1], socket.socket(fileno=int(sys.argv[2]))
    requests: queue.Queue[dict[str, Any]] = queue.Queue()
    threading.Thread(target=listen, args=(channel, requests), daemon=True).start()
    try:
        serve(build, channel, requests)
    except ImportError as error:
        stop(channel, f"{sys.executable} lacks Unity's package ({error}): run `make unity`")
    except Exception as error:
        if version := re.search(r"Your build is v([\d.]+)", str(error)):
            stop(channel, f"it is version {version[1]}, and Unity's package accepts only 4.1")
        stop(channel, f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    main()
