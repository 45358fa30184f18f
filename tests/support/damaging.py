"""Ways to damage a run or a record, and to cover the damage up."""

import pandas as pd

from fastmapping.report.manifest import MANIFEST, listed_in, write_manifest


def edit_table(path, where, column, edit):
    table = pd.read_csv(path, dtype={"setting": str})
    rows = table.eval(where)
    assert rows.any()
    table.loc[rows, column] = edit(table.loc[rows, column])
    table.to_csv(path, index=False)


def drop_rows(path, where):
    table = pd.read_csv(path)
    assert table.eval(where).any()
    table[~table.eval(where)].to_csv(path, index=False)


def reseal(folder):
    """Make the manifest agree with the files, so that only a deeper check can find the damage."""
    files = [folder / name for name in listed_in(folder) if (folder / name).exists()]
    write_manifest(files, folder / MANIFEST)
