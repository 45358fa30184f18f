# Fast concept mapping. fastmapping/papers/fcm/ plans these jobs.

from fastmapping.papers.fcm import dataset

FCM = BUILD.papers["fcm"]
TRAINING, ANALYSIS, WORLD = FCM.training, FCM.analysis, FCM.world


wildcard_constraints:
    source=f"published|{WORLD}",
    encoder="[a-z-]+",
    frames="test|run",


include: "fcm/training.smk"
include: "fcm/observing.smk"
include: "fcm/analysis.smk"
include: "fcm/tables.smk"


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


if WORLD == "tower":

    rule fcm_figure9:
        """Views of the built-in tower."""
        input:
            BUILD.figure("views-tower"),
