"""Speaks ML-Agents' protocol as Obstacle Tower's player does, and holds no game. It runs in
Unity's environment. Its frames show what it was sent, so that tests can check both directions.

The file that STAND_IN names holds its settings. Each `fault` strikes once, unless `always`.
"""

import io
import json
import os
import struct
import sys
import time
from pathlib import Path

import grpc
import numpy as np
from mlagents_envs.communicator_objects.command_pb2 import RESET
from mlagents_envs.communicator_objects.observation_pb2 import PNG
from mlagents_envs.communicator_objects.unity_message_pb2 import UnityMessageProto
from mlagents_envs.communicator_objects.unity_to_external_pb2_grpc import UnityToExternalProtoStub
from PIL import Image

SETTINGS_FILE = Path(os.environ["STAND_IN"])
SETTINGS = json.loads(SETTINGS_FILE.read_text())
BEHAVIOUR = f"ObstacleTowerAgent-v{SETTINGS.get('version', '4.1')}?team=0"
SIZE, LENGTH = SETTINGS.get("size", 84), SETTINGS.get("length", 12)
PARAMETER_CHANNEL = bytes.fromhex("1e894c530f81ea11a9d0822485860400")


def maybe_fail(step):
    if step != SETTINGS.get("at"):
        return
    try:
        SETTINGS_FILE.with_suffix(".struck").touch(exist_ok=SETTINGS.get("always", False))
    except FileExistsError:
        return
    if SETTINGS["fault"] == "hang":
        time.sleep(600)
    os._exit(3)


def read_parameters(data):
    found = {}
    while data:
        (length,) = struct.unpack_from("<i", data, 16)
        channel, body, data = data[:16], data[20 : 20 + length], data[20 + length :]
        if channel == PARAMETER_CHANNEL:
            found[body[4:-8].decode()] = int(struct.unpack("<f", body[-4:])[0])
    return found


def message():
    result = UnityMessageProto()
    result.header.status = 200
    return result


def state(parameters, step, action):
    """Walking forward pays when rewards are dense, and every fifth step climbs a floor."""
    tower, floor = parameters.get("tower-seed", 0), parameters.get("starting-floor", 0) + step // 5
    top = parameters.get("total-floors", 100) - 1
    done, floor = step == LENGTH or floor > top, min(floor, top)
    coarse = np.random.default_rng([tower, step]).integers(256, size=(4, 4, 3), dtype=np.uint8)
    pixels = np.array(Image.fromarray(coarse).resize((SIZE, SIZE), Image.Resampling.NEAREST))
    pixels[0, :4, 0], pixels[1, 0] = action, list(tower.to_bytes(3, "little"))
    Image.fromarray(pixels).save(encoded := io.BytesIO(), "PNG")

    result = message()
    agent = result.unity_output.rl_output.agentInfos[BEHAVIOUR].value.add(done=done)
    agent.reward = 0.1 * (action[0] == 1) * parameters.get("dense-reward", 1)
    agent.observations.add(
        shape=pixels.shape, compression_type=PNG, compressed_data=encoded.getvalue()
    )
    vector = [*np.eye(6)[step % 3], 3000 - 5 * step, floor]
    agent.observations.add(shape=[8]).float_data.data.extend(vector)
    return result


def main():
    port = sys.argv[sys.argv.index("--mlagents-port") + 1]
    with SETTINGS_FILE.with_suffix(".started").open("a") as started:
        print(os.getpid(), os.getppid(), port, file=started)
    maybe_fail("launch")
    exchange = UnityToExternalProtoStub(grpc.insecure_channel(f"127.0.0.1:{port}")).Exchange
    hello = message()
    hello.unity_output.rl_initialization_output.communication_version = "1.0.0"
    hello.unity_output.rl_initialization_output.capabilities.baseRLCapabilities = True
    exchange(hello)
    request, parameters, step = exchange(message()), {}, None
    while request.header.status == 200:
        asked, is_first = request.unity_input.rl_input, step is None
        parameters |= read_parameters(asked.side_channel)
        if asked.command == RESET:
            step, action = 0, [0] * 4
        else:
            step, action = step + 1, list(asked.agent_actions[BEHAVIOUR].value[0].vector_actions)
            maybe_fail(step)
        reply = state(parameters, step, action)
        if is_first:
            reply.unity_output.rl_initialization_output.brain_parameters.add(
                brain_name=BEHAVIOUR, vector_action_size=[3, 3, 2, 3]
            )
        request = exchange(reply)


main()
