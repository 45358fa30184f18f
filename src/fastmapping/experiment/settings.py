"""The `experiment` section of config.yaml."""

from pydantic import Field

from fastmapping._runtime.settings import Section

# Who gave the responses of an export, in the workflow's tables.
OWN, OWN_SIMULATED = "own", "own-simulated"


class ExperimentSettings(Section):
    export: str | None = Field(pattern=r"^[^{}]+$")  # Snakemake would read braces as wildcards
