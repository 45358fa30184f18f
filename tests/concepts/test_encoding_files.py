"""Encodings in every format, and as spreadsheets, pandas and R save them."""

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.torch import save_file

from fastmapping.concepts.encodings import read_encodings, write_encodings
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
    "saved again with an index": NAMED.rename_axis("Unnamed: 0").reset_index().to_csv(),
    "file names last": NAMED.assign(picture=FILES).to_csv(index=False),
    "file names that hold separators": NAMED.assign(f=[f"{f};|" for f in FILES]).to_csv(),
    "savetxt with a title": "# layer 3\n" + TABLE.to_csv(sep=" ", header=False, index=False),
    "savetxt": "# a b c\n" + TABLE.to_csv(sep=" ", header=False, index=False, float_format="%e"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_a_table_reads_the_same_however_saved(text, encoding, tmp_path):
    (tmp_path / "code.CSV").write_bytes(text.encode(encoding))
    np.testing.assert_array_equal(read_encodings(tmp_path / "code.CSV").values, CODE)


@pytest.mark.slow
def test_arrays_read_the_same_in_every_format(tmp_path):
    np.save(tmp_path / "a.npy", np.asfortranarray(CODE.astype(">f4")))
    np.save(tmp_path / "maps.npy", CODE[:, :, None, None])
    np.save(tmp_path / "one token.npy", CODE[:, None])
    write_encodings(tmp_path / "ours.npy", CODE, FILES, {"layer": "3"})
    np.testing.assert_array_equal(np.load(tmp_path / "ours.npy"), CODE)
    np.savez(tmp_path / "a.npz", CODE, labels=np.arange(4))
    np.savez_compressed(tmp_path / "b.npz", other=0 * CODE, encodings=CODE, names=FILES)
    save_file({"x": torch.tensor(CODE).half()}, tmp_path / "a.safetensors")
    save_file({"x": torch.tensor(CODE).bfloat16()}, tmp_path / "b.safetensors")
    for path in tmp_path.iterdir():
        np.testing.assert_array_equal(read_encodings(path).values, CODE)
    assert read_encodings(tmp_path / "b.npz").names == FILES
    assert read_encodings(tmp_path / "ours.npy").names == FILES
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
        ("a.xlsx", lambda p: p.write_bytes(b"PK\3\4\0\0\x81"), "could not be read"),
        ("a.csv", lambda p: p.write_bytes(b"PK\3\4\0\0\x81"), "not plain text"),
        ("a.mat", lambda p: p.write_bytes(b"MATLAB"), "MATLAB file.*scipy.io.loadmat"),
        ("a.h5", lambda p: p.write_bytes(b"HDF"), "HDF5 file.*h5py"),
        ("a.npz", lambda p: np.savez(p, CODE, names=np.array(FILES, object)), "array 'names'"),
        ("a.csv", lambda p: p.write_text("0,1,2\n5,3,1\n"), "a header or a row of data"),
        ("a.tsv", lambda p: p.write_text("a\tb\n1,234\t7\n"), "line 2: .*decimals or thousands"),
        ("a.tsv", lambda p: p.write_text("a\tb\n1,234\t0.5\n"), "decimals or thousands"),
        ("a.csv", lambda p: p.write_text("u0,u1,y\n0.5,0.1,1\n"), "column 'y' among numbered"),
        ("a.csv", lambda p: p.write_text("a,b\n"), "no rows of numbers"),
        ("a.csv", lambda p: p.write_text("a,b\n1,\n3,4"), "line 2: a value is missing"),
        ("a.csv", lambda p: p.write_text("a,b\n1,NA\n3,4"), "line 2: a value is missing"),
        ("a.csv", lambda p: p.write_text("1,NA\n3,4"), "line 1: a value is missing"),
        ("a.csv", lambda p: p.write_text("1,2\n3,nan"), "NaN or infinity, first in row 1, unit 1"),
        ("a.csv", lambda p: p.write_text("a,1,2\nTotal,1,2"), "line 2: remove the row"),
        ("a.csv", lambda p: p.write_text("a,Label\n1.5,1\n2.5,0"), "a column 'Label'"),
        ("a.csv", lambda p: p.write_text("1,2,7\n3,4"), "line 2: a value is missing"),
        ("a.csv", lambda p: p.write_text("a,b\n1,2\n3,dog"), "line 3: 'dog' is not a number"),
    ],
)
def test_a_wrong_file_names_the_cause(name, write, message, tmp_path):
    write(tmp_path / name)
    with pytest.raises(InputError, match=message):
        read_encodings(tmp_path / name)


def found(path, rows, names=None, heading="file"):
    keys = {heading: names} if names else {}
    return {name: at.tolist() for name, at in read_labels(path, rows, keys).items()}


@pytest.mark.parametrize(
    ("encoding", "first", "second"),
    [
        ("utf-8", "Tür", "кошка"),
        ("utf-16", "Tür", "кошка"),
        ("cp1252", "Tür", "orb"),
        ("cp1251", "кошка", "собака"),
        ("cp1250", "żółw", "książka"),
    ],
)
def test_labels_are_read_as_typed_and_matched_by_file_name(encoding, first, second, tmp_path):
    text = f"file;class\nd.png;{first}\nb.png;{second}\na.png;{first}\nc.png;{second}\n"
    (path := tmp_path / "labels.csv").write_text(text, encoding=encoding)
    assert found(path, 4, [f"photos/{file}" for file in FILES]) == {first: [0, 3], second: [1, 2]}
    with pytest.raises(InputError, match=r"no row of its own for 'e\.png'"):
        found(path, 4, [*FILES[:3], "e.png"])
    with pytest.raises(InputError, match=r"only 4 of the 6 inputs, and has no row for 'e\.png'"):
        found(path, 6, [*FILES, "e.png", "f.png"])


def test_file_names_may_follow_the_labels_and_name_more_files(tmp_path):
    (path := tmp_path / "labels.csv").write_text("cat,File name\n1,c.png\n0,b.png\n0,a.png\n")
    assert found(path, 3, FILES[:3]) == {"cat": [2]}
    assert found(path, 2, ["c.png", "a.png"]) == {"cat": [0]}


@pytest.mark.parametrize(
    ("heading", "names"),
    [("id", ["1", "10", "2"]), ("file", ["frames/1.png", "frames/10.png", "frames/2.png"])],
)
def test_ids_are_matched_to_ids_and_to_numbered_files(heading, names, tmp_path):
    (path := tmp_path / "labels.csv").write_text("id,cat\n1,0\n2,1\n10,0\n")
    assert found(path, 3, names, heading) == {"cat": [2]}


def test_a_shuffled_index_is_accepted_only_if_both_files_share_it(tmp_path):
    (path := tmp_path / "labels.csv").write_text(",cat\n2,1\n0,0\n3,1\n1,0\n")
    assert found(path, 4, list("2031"), "") == {"cat": [0, 2]}
    with pytest.raises(InputError, match="out of order"):
        found(path, 4, list("0123"), "")


def test_pandas_numbers_for_the_kept_columns_are_no_row(tmp_path):
    kept = pd.DataFrame(np.tile(CODE, 2)).drop(columns=3)
    kept.to_csv(tmp_path / "a.csv", index=False)
    np.testing.assert_array_equal(read_encodings(tmp_path / "a.csv").values, kept)


@pytest.mark.parametrize(
    "labels",
    [pd.Series([*"xyxy"]), pd.DataFrame({"file": FILES[::-1], "kind": [*"yxyx"]})],
)
@pytest.mark.parametrize("save", ["to_csv", "to_excel", "to_parquet"])
def test_tables_as_pandas_saves_them_by_default(labels, save, tmp_path):
    suffix = {"to_csv": ".csv", "to_excel": ".xlsx", "to_parquet": ".parquet"}[save]
    getattr(pd.DataFrame(labels), save)(tmp_path / f"y{suffix}")
    getattr(NAMED.set_axis(FILES), save)(tmp_path / f"x{suffix}")
    code = read_encodings(tmp_path / f"x{suffix}")
    np.testing.assert_array_equal(code.values, CODE)
    assert code.labelled_by(tmp_path / f"y{suffix}")["x"].tolist() == [0, 2]


@pytest.mark.parametrize(
    ("own", "wanted", "message"),
    [
        (["1", "2", "10"], ["1.png", "10.png", "2.png"], "'2.png' follows '10.png'"),
        (["1", "2", "10"], ["1", "3", "10"], "differently"),
        (None, ["2", "0", "1"], "out of order"),
        (["f2.png", "f0.png", "f1.png"], None, "'f0.png' follows 'f2.png'"),
        (["train/a", "train/b", "train/c"], ["test/a", "test/b", "test/c"], "no row of its own"),
        (["a", "b", "c"], ["x/a", "y/a", "x/b"], "no row of its own"),
    ],
)
def test_rows_that_may_not_belong_together_are_refused(own, wanted, message, tmp_path):
    pd.DataFrame({"cat": [1, 0, 1]}, own).to_csv(tmp_path / "a.csv", index=bool(own))
    with pytest.raises(InputError, match=message):
        found(tmp_path / "a.csv", 3, wanted, "")


def test_sentences_beside_the_labels_are_in_no_particular_order(tmp_path):
    texts = ["pay 20 now", "where is it?", "pay 10 now", "a b c"]
    pd.DataFrame({"text": texts, "intent": [*"pwpw"]}).to_csv(tmp_path / "a.csv", index=False)
    assert found(tmp_path / "a.csv", 4) == {"p": [0, 2], "w": [1, 3]}


NOISE = np.random.default_rng(0).normal(size=(40, 6))
DOOR, STEP = 1 * (np.arange(40) % 8 < 3), np.arange(40)


@pytest.mark.parametrize(
    "columns",
    [
        {"episode": STEP // 10, "step": STEP % 10},
        {"Subject": STEP * 7 % 5},
        {"time": STEP / 30},
        {"subjectID": STEP * 7 % 5 + 100, "trial_number": STEP % 4, "block": STEP // 10},
        {"X": STEP + 1},
        {"condition": np.where(DOOR, "door", "none")},
    ],
)
def test_columns_that_describe_the_rows_are_not_units(columns, tmp_path):
    pd.DataFrame(NOISE).add_prefix("u").assign(**columns).to_csv(tmp_path / "a.csv", index=False)
    np.testing.assert_array_equal(read_encodings(tmp_path / "a.csv").values, NOISE)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (DOOR, "equals the label 'door'"),
        (1 - DOOR, "equals the label 'door'"),
        (STEP**1.5, "rises from each row"),
        (STEP // 10 * 5 + 101, "whole numbers among fractions"),
        (STEP % 10, "whole numbers among fractions"),
    ],
)
def test_an_index_or_a_label_with_no_heading_is_refused(column, message, tmp_path):
    np.save(tmp_path / "a.npy", np.c_[NOISE, column])
    pd.DataFrame({"door": DOOR}).to_csv(tmp_path / "y.csv", index=False)
    with pytest.raises(InputError, match=f"column 6 .*{message}"):
        read_encodings(tmp_path / "a.npy").labelled_by(tmp_path / "y.csv")


def test_a_unit_that_is_headed_as_one_may_ascend(tmp_path):
    code = np.c_[STEP, NOISE]
    pd.DataFrame(code).astype({0: int}).add_prefix("u").to_csv(tmp_path / "a.csv", index=False)
    np.testing.assert_array_equal(read_encodings(tmp_path / "a.csv").values, code)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a,b,c\n0,1,2\n5,3,1\n", [[0, 1, 2], [5, 3, 1]]),
        ("1,4,9,16,25\n0.5,0,1,2,3\n", [[1, 4, 9, 16, 25], [0.5, 0, 1, 2, 3]]),
        ("a\tb\n1,234\t0,5\n", [[1.234, 0.5]]),
        (",".join(map(str, range(8))) + "\n" + "0," * 7 + "1\n", [[0] * 7 + [1]]),
    ],
)
def test_a_first_row_and_a_comma_are_read_by_what_stands_beside_them(text, values, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    assert read_encodings(tmp_path / "a.csv").values.tolist() == values


SHUFFLED = np.random.default_rng(1).permutation(40)


def doors_of(code, labels, folder):
    """The rows of the unshuffled code that are taken for doors."""
    labels.to_csv(folder / "y.csv", index=False)
    return sorted(SHUFFLED[read_encodings(code).labelled_by(folder / "y.csv")["door"]])


@pytest.mark.parametrize("a_row_a_name", [False, True])
@pytest.mark.parametrize("shown", [np.maximum(STEP, 1), STEP % 8], ids=["one twice", "all often"])
def test_a_name_that_repeats_still_finds_its_label(shown, a_row_a_name, tmp_path):
    names = [f"img{n}.png" for n in shown]
    code = pd.DataFrame(NOISE).add_prefix("u").assign(file=names)
    code.iloc[SHUFFLED].to_csv(tmp_path / "x.csv", index=False)
    labels = pd.DataFrame({"file": names, "door": DOOR})
    labels = labels.drop_duplicates() if a_row_a_name else labels
    assert doors_of(tmp_path / "x.csv", labels, tmp_path) == [*np.flatnonzero(DOOR)]


def test_a_repeating_column_that_shows_another_order_is_refused(tmp_path):
    code = pd.DataFrame(NOISE).add_prefix("u").assign(subject=STEP // 10)
    code.iloc[SHUFFLED].to_csv(tmp_path / "x.csv", index=False)
    with pytest.raises(InputError, match=r"different orders.*'subject'"):
        doors_of(tmp_path / "x.csv", pd.DataFrame({"subject": STEP // 10, "door": DOOR}), tmp_path)


@pytest.mark.parametrize(
    ("array", "heading", "names"),
    [("stimuli", "file", np.char.add(STEP.astype(str), ".png")), ("ids", "id", 100 + STEP)],
)
def test_any_array_of_names_in_an_npz_names_the_rows(array, heading, names, tmp_path):
    np.savez(tmp_path / "x.npz", encodings=NOISE[SHUFFLED], **{array: names[SHUFFLED]})
    labels = pd.DataFrame({heading: names, "door": DOOR})
    assert doors_of(tmp_path / "x.npz", labels, tmp_path) == [*np.flatnonzero(DOOR)]


def test_a_measurement_among_the_labels_says_nothing_of_their_order(tmp_path):
    pd.DataFrame({"rt": NOISE[:, 0], "door": DOOR}).to_csv(tmp_path / "y.csv", index=False)
    assert found(tmp_path / "y.csv", 40) == {"door": [*np.flatnonzero(DOOR)]}


def test_a_column_of_crosses_is_not_skipped_as_remarks(tmp_path):
    labels = pd.DataFrame({"door": DOOR, "key": np.where(STEP < 5, "x", "")})
    labels.to_csv(tmp_path / "y.csv", index=False)
    with pytest.raises(InputError, match=r"'key' is 'x'\. Use 0/1"):
        found(tmp_path / "y.csv", 40)


@pytest.mark.parametrize(
    "columns",
    [
        [23, 20, 14, 3, 9, 31, 0, 7, 1, 5, 2, 8],
        np.arange(12) * 0.05,
        pd.MultiIndex.from_product([["conv1", "conv2"], range(6)]),
    ],
    ids=["chosen units", "times", "two lines"],
)
@pytest.mark.parametrize("index", [False, True])
def test_a_header_of_numbers_is_no_row(columns, index, tmp_path):
    code = np.c_[NOISE, -NOISE].clip(0).round(4)
    pd.DataFrame(code, columns=columns).to_csv(tmp_path / "a.csv", index=index, float_format="%g")
    np.testing.assert_array_equal(read_encodings(tmp_path / "a.csv").values, code)


def test_a_header_below_merged_cells_is_no_row(tmp_path):
    columns = pd.MultiIndex.from_product([["conv1", "conv2"], range(3)])
    pd.DataFrame(NOISE, columns=columns).to_excel(tmp_path / "a.xlsx")
    np.testing.assert_allclose(read_encodings(tmp_path / "a.xlsx").values, NOISE)


def test_numbered_units_in_another_order_are_matched_or_refused(tmp_path):
    for name, order in (("a", [0, 1, 2]), ("b", [2, 1, 0]), ("c", [1, 2, 0])):
        pd.DataFrame(NOISE)[order].to_csv(tmp_path / f"{name}.csv", index=False)
    a, b, c = (read_encodings(tmp_path / f"{name}.csv") for name in "abc")
    np.testing.assert_array_equal(b.fitted_to(c), c.values)
    with pytest.raises(InputError, match=r"units of .*b\.csv are out of order"):
        b.fitted_to(a)


def test_a_parquet_column_of_vectors_holds_the_units(tmp_path):
    pd.DataFrame({"file": FILES, "embedding": [*CODE]}).to_parquet(tmp_path / "a.parquet")
    code = read_encodings(tmp_path / "a.parquet")
    assert (code.values.tolist(), code.names) == (CODE.tolist(), FILES)
