"""The `figures` section of config.yaml."""

from pydantic import Field

from fastmapping._runtime.settings import Section


class FigureSettings(Section):
    dpi: int = Field(ge=50, le=600)
    font_size: float = Field(ge=5, le=16)
