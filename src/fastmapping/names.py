"""The names of the labels that `fastmapping/Tower-v0` reports in its `info`."""

from fastmapping.tower.vocabulary import CLASSES

__all__ = ["CLASSES"]
