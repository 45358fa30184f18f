"""What curiosity paid for, from learning curves that are small enough to work out by hand."""

import pandas as pd
import pytest

from fastmapping._io.drawing import Canvas
from fastmapping.papers.fcm.curiosity import HEALTH, gather_curiosity
from fastmapping.papers.fcm.figures.scaling import draw_payments
from fastmapping.papers.fcm.legend import Legend


def curve(path, steps, floor_pays):
    """One step in ten reaches a new floor."""
    figures = dict.fromkeys([*HEALTH, "episodes", "top_floor"], 1)
    figures |= {"share floor": 0.1, "paid floor": 0.1 * floor_pays}
    pd.DataFrame({"steps": steps, **figures}).to_csv(path, index=False)
    return path


def test_seeds_that_trained_for_different_lengths_are_pooled_where_both_trained(tmp_path):
    curves = [curve(tmp_path / "5.csv", [100, 1000, 30_000], 1.0)]
    curves += [curve(tmp_path / "6.csv", [102, 1004], 0.5)]
    gather_curiosity("tower", [("curious", 5), ("curious", 6)], curves, table := tmp_path / "t.csv")
    legend = Legend(source="our tower", concepts=[], labels={}, kinds={}, agents=[])
    drawn = draw_payments(legend, table, Canvas([])).query("measure.str.startswith('Mean')")
    assert list(drawn.steps) == [101, 1002, 30_000]
    assert list(drawn["new floor"]) == pytest.approx([0.75, 0.75, 1.0])
