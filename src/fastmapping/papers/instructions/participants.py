"""What the report shows of a lab's own participants."""

from pathlib import Path
from typing import Any

import pandas as pd

from fastmapping.claims.definitions import PUBLISHED, Claim
from fastmapping.claims.measures import scale_of
from fastmapping.papers.instructions.labels import label_of

# The paper's own analysis, where the authors' data allows only a nearest figure.
WITH_IDS = {
    "mean-accuracy": "mean over participants",
    "counter-evidence-coefficient": "mixed counter-evidence",
    "pool-size-coefficient": "mixed pool size",
}


def describe_participants(
    measures_file: Path, counts_file: Path, claims: list[Claim]
) -> dict[str, Any]:
    """The values for participants.html.j2, with each claim on people beside the lab's figure."""
    counts, measures = pd.read_csv(counts_file), pd.read_csv(measures_file, index_col="measure")
    compared = []
    for claim in claims:
        if (call := claim.ours) and claim.source == PUBLISHED and not claim.cell:
            row = measures.reindex([WITH_IDS.get(claim.id, call["measure"][1])]).iloc[0]
            value, low, high = scale_of(claim) * row[["value", "low", "high"]]
            compared.append((claim, dict(row) | {"ours": value, "low": low, "high": high}))
    return {
        "who": counts.who.iloc[0],
        "label": label_of(counts.who.iloc[0]),
        "counts": counts.set_index(["what", "experiment"]).number.to_dict(),
        "experiments": sorted(set(counts.experiment)),
        "compared": compared,
        "measures": measures.to_dict("index"),
    }
