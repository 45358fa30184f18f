"""Five-shot FCM on a colour histogram of the tower's test frames: what colour alone gives away."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fastmapping._runtime.settings import read_yaml
from fastmapping.concepts.cases import read_cases
from fastmapping.concepts.fcm import active_units
from fastmapping.concepts.scoring import Code, score_fcm
from fastmapping.concepts.trials import draw_trials
from fastmapping.encoders.testset import build_test_set
from fastmapping.tower.settings import TowerSettings
from fastmapping.world import WorldChoice

ROOT, LEVELS = Path(__file__).parents[1], 5


def histogram(frame: np.ndarray) -> np.ndarray:
    counts, _ = np.histogramdd(frame.reshape(-1, 3), LEVELS, [(0, 256)] * 3)
    return counts.ravel()


if __name__ == "__main__":
    config = read_yaml(ROOT / "config.yaml")
    tower = TowerSettings(**config["tower"]).of_built_in()
    world = WorldChoice(factory="fastmapping.tower.built_in:Tower", settings=tower)
    with TemporaryDirectory() as folder:
        frames, labels, cases = (Path(folder, name) for name in ("frames.npy", "y.csv", "c.csv"))
        build_test_set(world, **config["test_set"], frames=frames, labels=labels, cases=cases)
        counts, concepts = np.array([*map(histogram, np.load(frames))]), read_cases(cases)
    fcm, protocol = config["concepts"], config["protocol"]["tower"]
    for name, values in {"Counts": counts, "Their square roots": np.sqrt(counts)}.items():
        code, rng = Code(active_units(values)), np.random.default_rng(fcm["seed"])
        accuracy = {}
        for each in concepts:
            trials = draw_trials(each, fcm["shots"], fcm["trials"], protocol, rng)
            scores = score_fcm(code, trials, 2, [fcm["pairs"]], [fcm["threshold"]], rng)
            accuracy[each.concept] = 100 * scores[..., 0].mean()
        by_concept = ", ".join(f"{concept} {value:.1f}" for concept, value in accuracy.items())
        print(f"{name}: {np.mean([*accuracy.values()]):.1f}% ({by_concept})")
