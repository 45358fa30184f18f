"""However a user rearranges their files, they get the clean score or an error with its cause."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import event, example, given, settings
from hypothesis import strategies as st

from fastmapping.concepts.encodings import read_encodings
from fastmapping.concepts.evaluate import evaluate
from fastmapping.concepts.settings import checked_readout
from fastmapping.errors import InputError

ROWS = 36
KINDS = np.arange(ROWS) // 12
CODE = np.random.default_rng(0).normal(size=(ROWS, 8)) + np.eye(3, 8)[KINDS] * 2
FILE_NAMES = ["{}.png", "img{:03}.jpg", "a;b {}.png", "=x|{}.png", "tür, {}.tif", "set/{}.png"]
CLASS_NAMES = ["door", "none", "background", "Zebra", "кошка", "a;b", "=1+1", "7", "3", "-1"]
INDEXES = {
    "pandas": lambda table, rows: table.set_axis(rows),
    "pandas twice": lambda table, rows: table.set_axis(rows).reset_index(names="Unnamed: 0"),
    "ids": lambda table, rows: table.assign(sample_id=100 + 3 * rows),
    "episodes": lambda table, rows: table.assign(episode=rows // 6, step=rows % 6),
    "subjects": lambda table, rows: table.assign(subject=rows * 5 % 7),
    "none": lambda table, rows: table,
}
sides = st.fixed_dictionaries(
    {
        "rows": st.one_of(st.just(range(ROWS)), st.permutations(range(ROWS))).map(np.array),
        "index": st.sampled_from([*INDEXES]),
        "has_names": st.booleans(),
        "sep": st.sampled_from(",;\t"),
    }
)


def scores(code, positives, method):
    table = evaluate(code, positives, checked_readout(method=method), 4, "held-out", 0)
    return table.groupby("concept").accuracy.mean()


def save(path, table, file_name, rows, index, has_names, sep):
    if index in ("none", "subjects") and not has_names:
        rows = np.arange(ROWS)  # nothing would be left to show that the rows had moved
    table = INDEXES[index](table.iloc[rows], rows)
    if has_names:
        table = table.assign(file=[file_name.format(row) for row in rows])
    table.to_csv(path, sep=sep, index=index.startswith("pandas"))
    return bool((rows == np.arange(ROWS)).all())


@pytest.mark.slow
@pytest.mark.parametrize("method", ["fcm", "prototype"])
@settings(derandomize=True, deadline=None, max_examples=120)
@example(
    x={"rows": np.arange(ROWS), "index": "none", "has_names": True, "sep": ","},
    y={"rows": np.arange(ROWS), "index": "episodes", "has_names": False, "sep": ","},
    file_name=FILE_NAMES[0],
    classes=CLASS_NAMES[:3],
)
@given(
    x=sides,
    y=sides,
    file_name=st.sampled_from(FILE_NAMES),
    classes=st.lists(st.sampled_from(CLASS_NAMES), min_size=3, max_size=3, unique=True),
)
def test_the_score_is_the_clean_one_or_the_order_is_refused(
    method, x, y, file_name, classes, tmp_path_factory
):
    folder = tmp_path_factory.mktemp("files")
    labels = pd.DataFrame({"kind": np.array(classes)[KINDS]})
    in_order = save(folder / "x.csv", pd.DataFrame(CODE).add_prefix("u"), file_name, **x)
    in_order &= save(folder / "y.csv", labels, file_name, **y)
    with warnings.catch_warnings(action="error"):
        try:
            code = read_encodings(folder / "x.csv")
            found = scores(code.values, code.labelled_by(folder / "y.csv"), method)
        except InputError as error:
            event("refused")
            assert not in_order
            assert not (x["has_names"] and y["has_names"])
            assert "same order" in str(error)
            return
    clean = scores(CODE, {str(k): np.flatnonzero(k == KINDS) for k in range(3)}, method)
    assert found[classes].tolist() == clean.tolist()
    assert 0.55 < clean.mean() < 1
