"""Works the recorded scores out again, from pixels, stored codes and the authors' data."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from fastmapping._io.downloads import Unavailable
from fastmapping._io.writers import write_array
from fastmapping.claims.definitions import PUBLISHED
from fastmapping.concepts.cases import read_cases
from fastmapping.concepts.draws import LabelledCode
from fastmapping.concepts.fcm import active_units
from fastmapping.concepts.settings import ConceptSettings, Protocol
from fastmapping.concepts.sweeps import run_sweeps
from fastmapping.encoders.settings import NetworkSettings
from fastmapping.encoders.testset import build_test_set
from fastmapping.papers.fcm import dataset
from fastmapping.papers.fcm.analysis import PAPERS_AGENT
from fastmapping.papers.fcm.finished import FinishedRun
from fastmapping.papers.fcm.packing import stored_codes
from fastmapping.papers.fcm.published import unpack_published
from fastmapping.papers.fcm.settings import CONTROLS
from fastmapping.papers.fcm.shipped import HEADLINE_KINDS, name_of
from fastmapping.report.findings import Finding
from fastmapping.tower.built_in import SHUFFLED_TOWER
from fastmapping.world import WorldChoice

# By how much an accuracy may differ. Tables have six digits. From pixels a few units flip, since
# the shipped weights are rounded and processors round differently. Ties then break otherwise.
FROM_CODES, FROM_AUTHORS, FROM_PIXELS = 1e-5, 0.001, 0.01
MOST_FLIPPED = 0.002  # the share of a shipped network's units and frames that may flip


def from_pixels(run: FinishedRun, source: str, networks: Path) -> list[Finding]:
    """Render the test set, and score the shipped networks and the first seed's controls on it."""
    from fastmapping.encoders.controls import encode_control  # these import PyTorch
    from fastmapping.encoders.encode import codes_of
    from fastmapping.encoders.weights import load_network

    seed, stored = run.settings["seeds"][0], stored_codes(run.folder, source)
    kinds = [kind for kind in HEADLINE_KINDS[source] if (kind, seed) in stored]
    with TemporaryDirectory() as scratch:
        frames, cases = _render(run, source, Path(scratch))
        if cases.read_bytes() != run.cases(source).read_bytes():
            problem = f"{run.cases(source)} does not list the cases that the tower gives now"
            return [Finding("pixels", f"{source}: the test frames", [problem])]
        weights = {kind: networks / f"{name_of(kind, source)}.safetensors" for kind in kinds}
        codes = {kind: codes_of(load_network(weights[kind]).encoder, frames) for kind in kinds}
        write_array(matched := Path(scratch, "matched.npy"), _matched_code(stored, seed))
        network, made = NetworkSettings(**run.settings["network"]), Path(scratch, "code.npy")
        for control in CONTROLS:
            sparse_as = matched if control == "random-features" else None
            encode_control(control, seed, network, frames, made, sparse_as)
            codes[control] = np.load(made)
    problems = [
        f"{weights[kind]} gives another code than the record's: {flipped:.1%} of it differs"
        for kind in kinds
        if (flipped := np.mean(active_units(codes[kind]) != stored[kind, seed])) > MOST_FLIPPED
    ]
    readout = _up_to_usual_shots(run.readout)
    for encoder, code in codes.items():
        scores = _estimates(code, run.cases(source), readout, run.protocols.tower)
        problems += _disagreements(run, source, encoder, seed, scores, FROM_PIXELS)
    what = f"{source}, seed {seed}: the test frames, and the accuracy on each concept of "
    return [Finding("pixels", what + ", ".join(codes), problems)]


def from_codes(run: FinishedRun, source: str) -> list[Finding]:
    """Score every trained network from the active units that the record keeps."""
    name, stored = f"{run.folder.name}, {source}", stored_codes(run.folder, source)
    if not stored:
        return [Finding("nothing", f"{name}: its scores, since it keeps no codes")]
    on_bits = {"activity": "fixed", "fixed_activity": 0.5}
    readout = _up_to_usual_shots(run.readout).model_copy(update=on_bits)
    table = pd.read_csv(run.table(source, "networks")).set_index(["encoder", "seed"])
    problems = [f"{name}: {e}, seed {s} has no code" for e, s in table.index.difference([*stored])]
    for (encoder, seed), active in stored.items():
        scores = _estimates(active, run.cases(source, encoder), readout, run.protocols.tower)
        problems += _disagreements(run, source, encoder, seed, scores, FROM_CODES)
        usual = scores.accuracy[scores.setting == str(readout.shots)]
        ours = pd.Series({"mean": 100 * usual.mean(), "active": active.sum(axis=1).mean()})
        if (encoder, seed) in table.index and not np.allclose(
            table.loc[(encoder, seed), ours.index], ours, 1e-4
        ):
            problems.append(f"{name}: networks.csv differs from the code of {encoder}, seed {seed}")
    what = f"{name}: the accuracy on each concept and the sparsity of {len(stored)} networks"
    return [Finding("codes", what, problems)]


def from_authors_data(run: FinishedRun) -> list[Finding]:
    """Score the authors' codes by the number of examples, and their agent's at every setting."""
    with TemporaryDirectory() as scratch:
        labels, cases, answers = (Path(scratch, f"{n}.csv") for n in ("labels", "cases", "answers"))
        files = {encoder: Path(scratch, f"{encoder}.npy") for encoder in dataset.ENCODERS}
        try:
            unpack_published([*files.values()], labels, cases, answers)
        except Unavailable as reason:
            return [Finding("nothing", f"the scores of the authors' codes, since {reason}")]
        problems, count = list[str](), 0
        for encoder, path in files.items():
            full = encoder == PAPERS_AGENT
            scores = _estimates(np.load(path), cases, run.readout, run.protocols.published, full)
            problems += _disagreements(run, PUBLISHED, encoder, 0, scores, FROM_AUTHORS)
            count += len(scores)
    return [Finding("authors", f"{count} accuracies of the authors' codes", problems)]


def _render(run: FinishedRun, source: str, folder: Path) -> tuple[Path, Path]:
    keys = ("frame_size", "light_by", "dense_reward", "colours")
    tower = {key: run.settings["tower"][key] for key in keys}
    tower |= {"colours": "shuffled"} if source == SHUFFLED_TOWER else {}
    world = WorldChoice(factory="fastmapping.tower.built_in:Tower", settings=tower)
    frames, labels, cases = (folder / name for name in ("frames.npy", "labels.csv", "cases.csv"))
    build_test_set(world, **run.settings["test_set"], frames=frames, labels=labels, cases=cases)
    return frames, cases


def _matched_code(stored: dict[tuple[str, int], np.ndarray], seed: int) -> np.ndarray:
    """The code that the random features were made as sparse as."""
    return stored["explorer" if ("explorer", seed) in stored else "rewarded", seed]


def _up_to_usual_shots(readout: ConceptSettings) -> ConceptSettings:
    """Fewer shots must still be drawn, since they move the random streams on."""
    shots = [each for each in readout.sweeps.shots if each <= readout.shots]
    return readout.model_copy(update={"sweeps": readout.sweeps.model_copy(update={"shots": shots})})


def _estimates(
    code: np.ndarray, cases: Path, readout: ConceptSettings, protocol: Protocol, full: bool = False
) -> pd.DataFrame:
    """The workflow's sweeps, on the same trials, but with no bootstrap and no permutations."""
    data = LabelledCode(code, read_cases(cases), np.arange(len(code)))
    alone = readout.model_copy(update={"resamples": 0, "permutations": 0})
    return run_sweeps(data, alone, protocol, "", full)


def _disagreements(
    run: FinishedRun, source: str, encoder: str, seed: int, scores: pd.DataFrame, margin: float
) -> Iterator[str]:
    """Compare recomputed accuracies with the record's draws, and with its concepts.csv."""
    draws, cell = run.results[source].draws, ["concept", "sweep", "setting"]
    usual = scores[(scores.sweep == "shots") & (scores.setting == str(run.readout.shots))]
    tables = {
        "draws.csv": (scores, draws[draws.draw == "estimate"], cell),
        "concepts.csv": (usual, run.accuracies[run.accuracies.source == source], cell[:1]),
    }
    for name, (ours, table, keys) in tables.items():
        own = table[(table.encoder == encoder) & (table.seed == seed)]
        both = ours.merge(own[[*keys, "accuracy"]], "left", keys, suffixes=("", "_recorded"))
        for row in both[~((both.accuracy - both.accuracy_recorded).abs() <= margin)].itertuples():
            yield (
                f"{run.folder.name}, {source}, {encoder}, seed {seed}, {row.concept} with "
                f"{row.sweep} {row.setting}: the accuracy is {row.accuracy:.4f}, "
                f"but {name} has {row.accuracy_recorded:.4f}"
            )
