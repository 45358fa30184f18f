"""What the report shows of a lab's own participants."""

from pathlib import Path
from typing import Any

import pandas as pd

from fastmapping.claims.definitions import PUBLISHED, Claim
from fastmapping.claims.measures import scale_of
from fastmapping.instructions.designs.design import NOT_COMPARED
from fastmapping.instructions.designs.files import read_design
from fastmapping.instructions.measures import FEW_SHOT, comparable
from fastmapping.papers.instructions.labels import label_of

# The paper's own analysis, where the authors' data allows only a nearest figure.
WITH_IDS = {
    "mean-accuracy": "mean over participants",
    "counter-evidence-coefficient": "mixed counter-evidence",
    "pool-size-coefficient": "mixed pool size",
}


def describe_participants(
    measures_file: Path, counts_file: Path, stimuli_file: Path, claims: list[Claim]
) -> dict[str, Any]:
    """The values for participants.html.j2, with each claim on people beside the lab's figure."""
    counts, design = pd.read_csv(counts_file), read_design(stimuli_file)
    table = pd.read_csv(measures_file)
    measures = comparable(table, design).set_index("measure")
    compared = []
    for claim in claims:
        if (call := claim.ours) and claim.source == PUBLISHED and not claim.cell:
            name = WITH_IDS.get(claim.id, call["measure"][1])
            if name.startswith(FEW_SHOT) and not design.likeness:
                continue
            row = measures.reindex([name]).iloc[0]
            value, low, high = scale_of(claim) * row[["value", "low", "high"]]
            compared.append((claim, dict(row) | {"ours": value, "low": low, "high": high}))
    return {
        "who": counts.who.iloc[0],
        "label": label_of(counts.who.iloc[0]),
        "counts": counts.set_index(["what", "experiment"]).number.to_dict(),
        "experiments": sorted(set(counts.experiment)),
        "compared": compared,
        "not_compared": "" if design.likeness else NOT_COMPARED,
        "apart": table[~table.measure.isin(measures.index)].to_dict("records"),
        "measures": measures.to_dict("index"),
    }
