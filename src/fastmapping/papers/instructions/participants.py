"""What the report shows of a lab's own participants."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from fastmapping.papers.instructions.labels import label_of
from fastmapping.report.instruction_claims import InstructionClaim

# The paper's own analysis, where the authors' data allows only a nearest figure.
WITH_IDS = {
    "mean-accuracy": "mean over participants",
    "counter-evidence-coefficient": "mixed counter-evidence",
    "pool-size-coefficient": "mixed pool size",
}


def participants_part(
    files: Mapping[str, Path], claims: Sequence[InstructionClaim]
) -> dict[str, Any] | None:
    if "participants.counts.csv" not in files:
        return None
    counts = pd.read_csv(files["participants.counts.csv"])
    measures = pd.read_csv(files["participants.measures.csv"], index_col="measure")
    compared = []
    for claim in claims:
        if claim.ours and claim.source == "published" and not claim.is_cell:
            row = measures.reindex([WITH_IDS.get(claim.id, claim.ours[1])]).iloc[0]
            value, low, high = claim.scale * row[["value", "low", "high"]]
            compared.append((claim, dict(row) | {"ours": value, "low": low, "high": high}))
    return {
        "who": counts.who.iloc[0],
        "label": label_of(counts.who.iloc[0]),
        "counts": counts.set_index(["what", "experiment"]).number.to_dict(),
        "experiments": sorted(set(counts.experiment)),
        "compared": compared,
        "measures": measures.to_dict("index"),
    }
