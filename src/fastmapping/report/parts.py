"""What the template of each paper's part of the report is filled with."""

from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from scipy.special import expit

from fastmapping.instructions.learners.biased import SLOPES
from fastmapping.papers.fcm.departures import Departure
from fastmapping.papers.instructions.labels import label_of
from fastmapping.papers.instructions.participants import participants_part
from fastmapping.report import claims, instruction_claims

FCM_SECTIONS = {
    "variants": "Our variant, its ablations and its controls",
    "progress": "Along training",
    "accuracy": "Accuracy by concept (the paper's Figure 6)",
    "shots": "Number of examples (Figure 7)",
    "parameters": "Pattern complexity and threshold (Figure 8)",
    "readouts": "Other read-outs and rewards",
    "methods": "Stronger read-outs",
    "sparsity": "Sparsity (section 3.1)",
    "thresholds": "Activity thresholds (Figure 11)",
    "tsne": "t-SNE (Figure 5)",
    "extraction": "Extracting a concept (Figure 3)",
    "detection": "Detecting concepts (Figure 4)",
    "learning": "Learning",
    "reconstructions": "Reconstructions",
    "views": "The built-in tower (Figure 9)",
    "contact-sheet": "The test set",
    "film": "The agents at play",
}
INSTRUCTION_SECTIONS = {
    "curriculum": "Few-shot learning (the paper's Figure 2)",
    "trials": "Inductive biases (Figure 3)",
    "exclusivity": "Mutual exclusivity (Figure 4)",
    "networks": "The networks",
    "items": "People and learners, by item",
    "biases": "People and learners, by bias",
    "ablation": "What each bias is worth",
}


class Material(NamedTuple):
    files: dict[str, Path]  # tables and claims files, by name
    verdicts: dict[str, dict[str, Any]]  # by id
    pictures: dict[str, str]  # embedded, by file name
    captions: dict[str, str]
    departures: list[Departure]
    world: str  # the source of the retrained networks

    def pictures_of(self, name: str) -> dict[str, str]:
        return {file: p for file, p in self.pictures.items() if file.startswith(f"{name}-")}

    def section(self, name: str, title: str) -> dict[str, Any]:
        pictures = self.pictures_of(name)
        return {"name": name, "title": title, "caption": self.captions[name], "pictures": pictures}


def fcm_part(material: Material) -> dict[str, Any]:
    judged: list[dict[str, Any]] = [
        {"claim": claim, "rows": {s: material.verdicts[claim.id_for(s)] for s in claim.sources}}
        for claim in claims.load_claims(material.files["claims.yaml"], material.world)
    ]
    departures = [each for each in material.departures if each.section != "rnn"]
    drawn = [each for each in FCM_SECTIONS.items() if material.pictures_of(each[0])]
    sections = [material.section(name, title) for name, title in drawn]
    for section in sections:
        name = section["name"]
        sources = [
            s
            for s in ("published", material.world)
            if any(f"-{s}" in file for file in section["pictures"])
        ]
        section["claims"] = [each for each in judged if each["claim"].figure == name]
        section["departures"] = {s: [d for d in departures if d.affects(s, name)] for s in sources}
    by_seed = pd.read_csv(material.files["concepts.csv"]).pivot_table(
        "accuracy", ["source", "encoder", "seed"], "concept", sort=False
    )
    return {
        "judged": judged,
        "sections": sections,
        "departures": departures,
        "networks": pd.read_csv(material.files["networks.csv"]).groupby("encoder", sort=False),
        "has_published": "published" in by_seed.index,
        "by_seed": 100 * by_seed.assign(mean=by_seed.mean(axis=1)),
    }


def instruction_part(material: Material) -> dict[str, Any]:
    defined = instruction_claims.load_claims(material.files["instruction_claims.yaml"])
    measures = pd.read_csv(material.files["measures.csv"])
    filling = {
        "judged": [(claim, material.verdicts[claim.full_id]) for claim in defined],
        "sections": [material.section(*each) for each in INSTRUCTION_SECTIONS.items()],
        "departures": [each for each in material.departures if each.section == "rnn"],
        "has_people": "people" in set(measures.who),
        "label_of": label_of,
        "own": participants_part(material.files, defined),
    }
    if filling["has_people"]:
        nats = measures[measures.measure.str.startswith("likelihood")]
        by_who = nats.pivot_table("value", "who", "measure")
        filling["likelihood"] = by_who.sort_values("likelihood 1", ascending=False)
        fits = pd.read_csv(material.files["biased.parameters.csv"], index_col="held_out")
        fits = fits.apply(lambda values: values if values.name in SLOPES else expit(values))
        filling["parameters"] = pd.DataFrame(
            {"everything": fits.loc["nothing"], "lowest": fits.min(), "highest": fits.max()}
        )
    return filling
