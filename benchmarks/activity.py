"""Five-shot FCM with the default activity rule beside the paper's, on codes of several kinds.

Each argument is a CSV with the columns `text` and `category`, which MiniLM encodes. That needs the
package `transformers`.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping.concepts.evaluate import evaluate
from fastmapping.concepts.settings import checked_readout
from fastmapping.papers.fcm.dataset import AUTHORS_DATA, CONCEPTS, FILES
from fastmapping.papers.fcm.published import published_labels

MINILM, TRIALS = "sentence-transformers/all-MiniLM-L6-v2", 1000
READOUTS = {"paper": {"activity": "paper"}, "tails": {}, "prototype": {"method": "prototype"}}


def minilm(sentences: list[str]) -> np.ndarray:
    from transformers import AutoModel, AutoTokenizer

    from fastmapping.encoders.layers import layer_activations

    tokenise = AutoTokenizer.from_pretrained(MINILM)
    batches = (
        dict(tokenise(sentences[start : start + 32], padding=True, return_tensors="pt"))
        for start in range(0, len(sentences), 32)
    )
    return layer_activations(AutoModel.from_pretrained(MINILM), "", batches)


def codes() -> Iterator[tuple[str, np.ndarray, pd.DataFrame]]:
    """Each code's name, its rows, and a 0/1 column for each concept."""
    for path in map(Path, sys.argv[1:]):
        table = pd.read_csv(path)
        yield path.stem, minilm(table.text.tolist()), pd.get_dummies(table.category)
    rng, kinds = np.random.default_rng(2), np.arange(400) % 10
    dense = rng.normal(size=(10, 384))[kinds] + rng.normal(size=(400, 384))
    yield "Gaussian classes", dense + 0.5 * rng.normal(size=384), pd.get_dummies(kinds)
    for file in FILES.values():
        code = np.load(AUTHORS_DATA.fetch() / f"data/{file}.npy")
        yield file, code, published_labels()[list(CONCEPTS)]


if __name__ == "__main__":
    for name, code, labels in codes():
        positives = {str(concept): np.flatnonzero(shows) for concept, shows in labels.items()}
        figures = []
        for title, settings in READOUTS.items():
            table = evaluate(code, positives, checked_readout(**settings), TRIALS, "held-out", 0)
            accuracy, recall = 100 * table.accuracy.mean(), 100 * table.recall.mean()
            figures.append(f"{title} {accuracy:.1f} ({100 + recall - 2 * accuracy:.0f})")
        print(f"{name}, accuracy (false alarms) in %: {', '.join(figures)}", flush=True)
