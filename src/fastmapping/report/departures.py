"""Finds where a run's settings differ from a paper's own, which the `paper` preset holds."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple


class Departure(NamedTuple):
    section: str
    key: str
    ours: Any
    paper: Any
    origin: str  # of the paper's value


def departures_in(
    sections: Iterable[str],
    config: Mapping[str, Any],
    paper_preset: Mapping[str, Any],
    unstated: Collection[str] = (),
) -> list[Departure]:
    """The departures in those sections. The paper itself gives no value for `unstated` keys."""
    departures = []
    for section in sections:
        for key, ours in config[section].items():
            paper = paper_preset.get(section, {}).get(key, ours)
            origin = "paper preset" if f"{section}.{key}" in unstated else "paper"
            departures += [Departure(section, key, ours, paper, origin)] if ours != paper else []
    return departures
