"""Runs saved concepts over a user's inputs, and gathers the tiles that show what they found."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from fastmapping._runtime.progress import Progress
from fastmapping.concepts.encodings import expected_by
from fastmapping.concepts.inputs import Content, Inputs, Labels
from fastmapping.concepts.mapper import FastConceptMapper
from fastmapping.concepts.pages.tiles import Gallery, groups_of
from fastmapping.encoders.activations.feeding import Feeder, encode_inputs
from fastmapping.encoders.activations.occlusion import falls_in


def galleries_of(
    mapper: FastConceptMapper,
    file: Path,
    wanted: list[str],
    inputs: Inputs,
    truth: Labels,
    feeder: Feeder,
    pictures: int,
) -> tuple[dict[str, str], list[Gallery]]:
    """Return how the inputs were encoded, and a gallery for each wanted concept of that file."""
    feeder.try_on(inputs)[0].fitted_to(replace(expected_by(mapper, file), units=None))
    (code,) = encode_inputs(inputs, [feeder])
    evidence, rows = mapper.evidence(code.values), np.arange(len(inputs))

    def sources(column: int, row: int) -> np.ndarray:
        def evidence_in(versions: Iterable[Content]) -> np.ndarray:
            return mapper.evidence(feeder.rows(inputs.names[row], versions))[:, column]

        return falls_in(inputs[row], evidence_in)

    galleries: list[Gallery] = []
    progress = Progress("map", len(wanted), "concepts")
    for name in wanted:
        column = [*map(str, mapper.concepts_)].index(name)
        shows = np.isin(rows, truth[name]) if name in truth else None
        its, cut = evidence[:, column], mapper.cuts[column]
        groups = groups_of(inputs, rows, its, cut, shows, pictures, partial(sources, column))
        galleries.append(Gallery(name, cut, (its > cut).sum(), groups))
        progress.update(len(galleries))
    return code.origin, galleries
