# Fast concept mapping. fastmapping/papers/fcm/ plans these jobs.

from fastmapping.papers.fcm import dataset
from fastmapping.papers.fcm.settings import CONTROLS

FCM = BUILD.papers["fcm"]
TRAINING, ANALYSIS, LEGS, WORLD = FCM.training, FCM.analysis, FCM.legs, FCM.world
# The wildcard for our own sources. The longer name comes first, as one begins with the other.
OURS = "{source," + "|".join(FCM.own_sources[::-1]) + "}"


wildcard_constraints:
    source="|".join(FCM.sources("")),
    encoder="[a-z-]+",
    frames="test|run",
    suffix="(-shuffled)?",
    end="[0-9]+",


include: "fcm/training.smk"
include: "fcm/observing.smk"
include: "fcm/analysis.smk"
include: "fcm/tables.smk"


if LEGS.agents:

    include: "fcm/legs.smk"


if TRAINING.in_unity:

    include: "fcm/unity.smk"


rule agents:
    """The agents and the frames that one of them collects. This needs no labels."""
    input:
        TRAINING.results(TRAINING.agents),


rule models:
    """Every trained network, in models/."""
    input:
        TRAINING.results([*TRAINING.kinds]),


rule fcm_figure3:
    """Extracting a concept, on the authors' data."""
    input:
        BUILD.figure("extraction-published-curious"),


rule fcm_figure4:
    """Detecting concepts, on the authors' data."""
    input:
        BUILD.figure("detection-published-curious"),


rule fcm_figure5:
    """t-SNE of the agent's code, on the authors' data."""
    input:
        BUILD.figure("tsne-published-curious"),


rule fcm_figure6:
    """Accuracy by concept, on the authors' data."""
    input:
        BUILD.figure("accuracy-published"),


rule fcm_figure7:
    """Accuracy by the number of examples, on the authors' data."""
    input:
        BUILD.figure("shots-published"),


rule fcm_figure8:
    """Pattern complexity and threshold, on the authors' data."""
    input:
        BUILD.figure("parameters-published-curious"),


rule fcm_figure11:
    """Fixed and adaptive activity thresholds, on the authors' data."""
    input:
        BUILD.figure("thresholds-published"),


if WORLD in ("tower", "tower-shuffled"):

    rule fcm_figure9:
        """Views of the built-in tower."""
        input:
            BUILD.figure(f"views-{WORLD}"),
