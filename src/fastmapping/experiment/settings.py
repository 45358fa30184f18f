"""The `experiment` section of config.yaml."""

from pydantic import Field

from fastmapping._runtime.settings import Section

# The workflow's tables use these names for a lab's own participants, real or simulated.
OWN, OWN_SIMULATED = "own", "own-simulated"


class ExperimentSettings(Section):
    """The path of the export that the workflow analyses, if there is one."""

    export: str | None = Field(pattern=r"^[^{}]+$")  # Snakemake would take braces for wildcards.
