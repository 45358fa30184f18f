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
