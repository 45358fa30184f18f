"""Takes into the store the networks in a run folder that release 0.1.0 made.

That release wrote no receipts. One of its networks counts as today's if it had today's settings,
and today's code is known to train it alike. Any other is trained anew, and its files are
kept in the store as they were found.
"""

import ast
import base64
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fastmapping._runtime.receipts import receipt_path
from fastmapping._runtime.settings import merged, read_yaml
from fastmapping._runtime.steps import Step
from fastmapping.encoders.settings import DENSE
from fastmapping.papers.fcm.settings import COLLECTOR
from fastmapping.papers.fcm.training import Training

# The hashes of the code that trains these networks, and that collects frames. An edit that keeps
# the method, and changes the weights only as another processor or seed does, must replace its hash
# here. Any other edit must remove it.
SAME_CODE = {
    "72ec6ee5950bf449",  # frames, tower
    "9a30208e3c1d1895",  # rewarded, tower
    "a88312fe14f0d0ad",  # autoencoder, tower
    "1ed380575b437802",  # classifier, tower
    "2ea4b6ca314f510e",  # frames, Unity
    "cbc9fcc1b378bfb4",  # rewarded, Unity
    "4d2d852251bd57e5",  # autoencoder, Unity
    "709bcbb07e5ccd01",  # classifier, Unity
}


def store_its_networks(training: Training) -> None:
    """Store each such network or set of frames under the key that today's plan gives it."""
    run, store, taken = Path(training.run.folder), training.run.store, set()
    for encoder, step, files in _candidates(training):
        first = next(iter(files.values()))
        if store.entry_file(step.key):
            taken.add(step.key)
        elif (
            step.code in SAME_CODE
            and taken.issuperset(step.depends)
            and not receipt_path(first, is_stored=True).exists()
            and all(path.is_file() for path in files.values())
            and _settings_agree(training, encoder, step, first)
        ):
            store.note_user(run)
            store.add(step, files)
            taken.add(step.key)


def _candidates(training: Training) -> Iterator[tuple[str, Step, dict[str, Path]]]:
    """Each stored result, after those that it is made from. Frames have no encoder."""

    def files(patterns: dict[str, str], **wildcards: object) -> dict[str, Path]:
        return {name: Path(pattern.format(**wildcards)) for name, pattern in patterns.items()}

    def networks(encoders: list[str]) -> Iterator[tuple[str, Step, dict[str, Path]]]:
        for name, seed in training.seeded(encoders):
            yield (
                name,
                training.training(name, seed),
                files(training.files, encoder=name, seed=seed),
            )

    yield from networks(training.agents)
    for seed in training.settings.seeds_of(COLLECTOR):
        yield "", training.collecting(seed), files(training.frames, suffix="", seed=seed)
    yield from networks([name for name in training.kinds if name not in training.agents])


def _settings_agree(training: Training, encoder: str, step: Step, file: Path) -> bool:
    kind, now = training.kinds.get(encoder, ""), step.settings
    wanted: dict[str, Any] = {name: now[name] for name in ("steps", "collect") if name in now}
    wanted |= now.get("sections", {})
    if not encoder or encoder in training.agents:
        wanted["tower"] = training.networks.get(encoder, training.settings).tower.model_dump()
        if wanted["tower"].pop("colours") != "usual":  # that release had no others
            return False
    then = _from_snakemake(file, kind) or _from_config(Path(training.run.folder), encoder, kind)
    then["ppo"] = {"clip_value": False, "schedule": None} | then.get("ppo", {})  # it had neither
    return all(then.get(name) == value for name, value in wanted.items())


def _from_snakemake(file: Path, kind: str) -> dict[str, Any]:
    """The settings of the job that made the file, from Snakemake's record of its parameters."""
    record = Path(".snakemake/metadata", base64.urlsafe_b64encode(bytes(file)).decode())
    try:
        params = map(ast.literal_eval, json.loads(record.read_bytes())["params"])
        settings = json.loads(next(each for each in params if each.startswith("{")))
    except (OSError, ValueError, KeyError, TypeError, StopIteration):
        return {}
    return settings | {kind: settings["fit"]} if "fit" in settings else settings


def _from_config(run: Path, encoder: str, kind: str) -> dict[str, Any]:
    """The same from the settings that the run saved, if it finished with them."""
    config, page = run / "config.yaml", run / "report.html"
    if not (config.exists() and page.exists()) or receipt_path(config).exists():
        return {}
    saved = read_yaml(config)
    then = merged(saved, saved.get("variants", {}).get(encoder) or {})
    then["steps"] = then.get("agent_steps", {}).get(kind.replace("-", "_"))
    return then if kind in then.get("sparse", []) else then | {"sparsity": DENSE.model_dump()}
