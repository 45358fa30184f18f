"""Reproductions of two papers on learning from few examples, and the library under them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastmapping.concepts.mapper import FastConceptMapper

__all__ = ["FastConceptMapper"]


def __getattr__(name: str) -> object:
    if name != "FastConceptMapper":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from fastmapping.concepts.mapper import FastConceptMapper  # late, so that --help is quick

    return FastConceptMapper
