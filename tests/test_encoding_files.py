"""Encodings in every format, and as spreadsheets, pandas and R save them."""

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.torch import save_file

from fastmapping.concepts.encodings import read_encodings
from fastmapping.concepts.labels import read_labels
from fastmapping.errors import InputError

CODE = np.array([[0, 1.5, -2], [1, 0.25, 3], [4, 0, 0.5], [2, 8, 1]])
TABLE, FILES = pd.DataFrame(CODE), ["a.png", "b.png", "c.png", "d.png"]
NAMED = TABLE.add_prefix("unit")
TEXTS = {
    "bare": TABLE.to_csv(index=False, header=False),
    "pandas": TABLE.to_csv(),
    "pandas, no index": TABLE.to_csv(index=False),
    "pandas, no header": TABLE.to_csv(header=False),
    "pandas, saved twice": NAMED.rename_axis("Unnamed: 0").to_csv(),
    "filtered index": NAMED.set_axis([3, 5, 8, 13]).to_csv(),
    "file names": NAMED.set_axis(FILES).rename_axis("picture").to_csv(),
    "index and file names": NAMED.set_axis(FILES).rename_axis("file").reset_index().to_csv(),
    "ids": NAMED.set_axis([9, 5, 8, 2]).rename_axis("sample_id").to_csv(),
    "tabs": NAMED.to_csv(sep="\t", index=False),
    "excel in europe": "sep=;\r\n" + NAMED.to_csv(sep=";", decimal=",", index=False),
    "quoted decimal commas": NAMED.to_csv(decimal=",", index=False),
    "title and empty rows": "Layer 3,,\n,,\n" + NAMED.to_csv(index=False).replace("\n", "\n\n"),
    "minus signs": NAMED.to_csv(index=False).replace("-", "\N{MINUS SIGN}"),
    "empty column": NAMED.to_csv(index=False).replace("\n", ",\n"),
    "r write.csv": '"","V1","V2","V3"\n' + TABLE.set_axis([1, 2, 3, 4]).to_csv(header=False),
    "r write.table": '"V1" "V2" "V3"\n'
    + TABLE.set_axis(list("1234")).to_csv(header=False, sep=" ", quoting=2),
    "savetxt": "# a b c\n" + TABLE.to_csv(sep=" ", header=False, index=False, float_format="%e"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_a_table_reads_the_same_however_saved(text, encoding, tmp_path):
    (tmp_path / "code.CSV").write_bytes(text.encode(encoding))
    np.testing.assert_array_equal(read_encodings(tmp_path / "code.CSV").values, CODE)


def test_arrays_read_the_same_in_every_format(tmp_path):
    np.save(tmp_path / "a.npy", np.asfortranarray(CODE.astype(">f4")))
    np.savez(tmp_path / "a.npz", CODE, labels=np.arange(4))
    np.savez_compressed(tmp_path / "b.npz", other=0 * CODE, encodings=CODE, names=FILES)
    save_file({"x": torch.tensor(CODE).half()}, tmp_path / "a.safetensors")
    save_file({"x": torch.tensor(CODE).bfloat16()}, tmp_path / "b.safetensors")
    for path in tmp_path.iterdir():
        np.testing.assert_array_equal(read_encodings(path).values, CODE)
    assert read_encodings(tmp_path / "b.npz").names == FILES
    assert not read_encodings(tmp_path / "b.npz", "other").values.any()


@pytest.mark.parametrize(
    ("name", "write", "message"),
    [
        ("a.npz", lambda p: np.savez(p, x=CODE, y=CODE), r"x \(4, 3\), y .*--key"),
        ("a.npz", lambda p: np.savez(p, CODE.astype(object)), "pickled"),
        ("a.npz", lambda p: p.write_text("PK"), "not a whole .npz"),
        ("a.safetensors", lambda p: p.write_text("{}"), "not a whole .safetensors"),
        ("a.pt", lambda p: torch.save(CODE, p), "pickle"),
        ("a.npy", lambda p: np.save(p, CODE[None]), r"shape \(1, 4, 3\)"),
        ("a.xlsx", lambda p: p.write_bytes(b"PK\3\4\0\0\x81"), "not plain text"),
        ("a.csv", lambda p: p.write_text("a,b\n"), "no rows of numbers"),
        ("a.csv", lambda p: p.write_text("a,b\n1,\n3,4"), "line 2: a value is missing"),
        ("a.csv", lambda p: p.write_text("a,b\n1,NA\n3,4"), "line 2: a value is missing"),
        ("a.csv", lambda p: p.write_text("1,NA\n3,4"), "line 1: a value is missing"),
        ("a.csv", lambda p: p.write_text("1,2\n3,nan"), "NaN or infinity, first in row 1, unit 1"),
        ("a.csv", lambda p: p.write_text("a,1,2\nTotal,1,2"), "line 2: remove the row"),
        ("a.csv", lambda p: p.write_text("a,Label\n1.5,1\n2.5,0"), "a column 'Label'"),
        ("a.csv", lambda p: p.write_text("1,2,7\n3,4"), "line 2: 2 values, but line 1 has 3"),
        ("a.csv", lambda p: p.write_text("1,2,cat\n3,4,cat"), "'cat' is not a number"),
        ("a.csv", lambda p: p.write_text("a,b\n1,cat\n3,dog"), "'cat' is not a number"),
        ("a.csv", lambda p: p.write_text("cat,1,2\ncat,3,4"), "'cat' is not a number"),
    ],
)
def test_a_wrong_file_names_the_cause(name, write, message, tmp_path):
    write(tmp_path / name)
    with pytest.raises(InputError, match=message):
        read_encodings(tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_labels_are_matched_to_encodings_by_file_name(encoding, tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("file;class\nd.png;Tür\nb.png;orb\na.png;Tür\nc.png;orb\n", encoding=encoding)
    found = read_labels(path, 4, [f"photos/{file}" for file in FILES])
    assert {c.concept: c.positives.tolist() for c in found} == {"Tür": [0, 3], "orb": [1, 2]}
    with pytest.raises(InputError, match=r"no row named 'e\.png'"):
        read_labels(path, 4, [*FILES[:3], "e.png"])


def test_file_names_may_follow_the_labels(tmp_path):
    (path := tmp_path / "labels.csv").write_text("cat,File name\n1,c.png\n0,b.png\n0,a.png\n")
    assert read_labels(path, 3, FILES[:3])[0].positives.tolist() == [2]


def test_a_shuffled_index_is_accepted_only_if_both_files_share_it(tmp_path):
    (path := tmp_path / "labels.csv").write_text(",cat\n2,1\n0,0\n3,1\n1,0\n")
    assert read_labels(path, 4, list("2031"))[0].positives.tolist() == [0, 2]
    with pytest.raises(InputError, match="out of order"):
        read_labels(path, 4, list("0123"))


def test_pandas_numbers_for_the_kept_columns_are_no_row(tmp_path):
    kept = pd.DataFrame(np.tile(CODE, 2)).drop(columns=3)
    kept.to_csv(tmp_path / "a.csv", index=False)
    np.testing.assert_array_equal(read_encodings(tmp_path / "a.csv").values, kept)


@pytest.mark.parametrize(
    "labels",
    [pd.Series([*"xyxy"]), pd.DataFrame({"file": FILES[::-1], "kind": [*"yxyx"]})],
)
def test_labels_as_pandas_saves_them_by_default(labels, tmp_path):
    labels.to_csv(tmp_path / "a.csv")
    assert read_labels(tmp_path / "a.csv", 4, FILES)[0].positives.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("own", "wanted", "message"),
    [
        (["1", "2", "10"], ["1.png", "10.png", "2.png"], "differently"),
        (["1", "2", "10"], ["1", "3", "10"], "differently"),
        (None, ["2", "0", "1"], "out of order"),
        (["train/a", "train/b", "train/c"], ["test/a", "test/b", "test/c"], "no row named"),
        (["a", "b", "c"], ["x/a", "y/a", "x/b"], "several rows"),
    ],
)
def test_rows_that_may_not_belong_together_are_refused(own, wanted, message, tmp_path):
    pd.DataFrame({"cat": [1, 0, 1]}, own).to_csv(tmp_path / "a.csv", index=bool(own))
    with pytest.raises(InputError, match=message):
        read_labels(tmp_path / "a.csv", 3, wanted)
