"""The trained networks that come with the project, in results/expected/models/."""

from pathlib import Path
from tempfile import TemporaryDirectory

from fastmapping._runtime.installed import PROJECT
from fastmapping.errors import InputError
from fastmapping.papers.fcm.settings import SHUFFLED
from fastmapping.tower.built_in import SHUFFLED_TOWER

FOLDER = PROJECT / "results/expected/models"
HEADLINE_KINDS = {
    SHUFFLED_TOWER: ("explorer", "contrastive", "autoencoder"),
    "tower": ("explorer", "contrastive", "curious", "autoencoder", "classifier"),
}


def name_of(encoder: str, source: str) -> str:
    return encoder + SHUFFLED * (source == SHUFFLED_TOWER)


def shipped_weights(name: str) -> Path:
    """Return the weights file of a shipped network, such as `explorer-shuffled`."""
    known = {path.stem: path for path in sorted(FOLDER.glob("*.safetensors"))}
    if name not in known:
        raise InputError(f"{FOLDER} has no network {name}, only: {', '.join(known) or 'none'}")
    return known[name]


def networks_to_ship(run: Path, seed: int, trained: set[tuple[str, str]]) -> dict[str, bytes]:
    """The run's headline networks of that seed. `trained` has its sources and encoders."""
    kinds = ((source, kind) for source, each in HEADLINE_KINDS.items() for kind in each)
    names = [name_of(kind, source) for source, kind in kinds if (source, kind) in trained]
    return {f"{n}.safetensors": _halved(run / f"models/{n}-{seed}.safetensors") for n in names}


def _halved(weights: Path) -> bytes:
    """With its matrices rounded to 16 bits. Counts and sums would overflow, so they stay."""
    import torch  # slow to import

    from fastmapping._io.tensors import read_tensors, write_tensors

    tensors, header = read_tensors(weights)
    large = {n: t.half() for n, t in tensors.items() if t.ndim > 1 and t.dtype == torch.float32}
    with TemporaryDirectory() as scratch:
        write_tensors(path := Path(scratch, weights.name), tensors | large, header)
        return path.read_bytes()
