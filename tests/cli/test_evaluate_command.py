"""`fastmapping concepts evaluate`, on files as users save them."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from fastmapping.concepts.labels import read_labels
from fastmapping.errors import InputError
from fastmapping.papers.fcm.verdicts import fcm_claims

CLEAN = "cat,dog\n1,0\n0,1\n1,1\n0,0\n"
SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "words": CLEAN.replace("1", "TRUE").replace("0", "False"),
    "decimal commas": "cat;dog\n1,0;0,0\n0,0;1,0\n1,0;1,0\n0,0;0,0\n",
    "savetxt": CLEAN.replace(",", " ").replace("1", "1.000e+00"),
    "spaces": CLEAN.replace(",", " , "),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,\n\n"),
    "empty column": CLEAN.replace("\n", ",\n"),
    "title": "Labels of my pets\n\n" + CLEAN,
    "title in a sheet": "Labels of my pets,\n,\n" + CLEAN,
    "remarks": "cat,Notes,dog\n1,fine,0\n0,fine,1\n1,1 of 2,1\n0,fine,0\n",
    "a few remarks under any heading": 'cat,dog,Bemerkung\n1,0,\n0,1,"a, b"\n1,1,\n0,0,\n',
    "subjects": "subject,cat,dog\n7,1,0\n7,0,1\n3,1,1\n3,0,0\n",
    "pandas index": ",cat,dog\n0,1,0\n1,0,1\n2,1,1\n3,0,0\n",
    "r without a heading for row names": "cat,dog\n1,1,0\n2,0,1\n3,1,1\n4,0,0\n",
    "r": '"","cat","dog"\n"1",TRUE,FALSE\n"2",FALSE,TRUE\n"3",TRUE,TRUE\n"4",FALSE,FALSE\n',
}


def positives(path, rows=4):
    return {name: found.tolist() for name, found in read_labels(path, rows).items()}


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "labels.csv").write_bytes(text.encode())
        return tmp_path / "labels.csv"

    return write


@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_label_columns_read_the_same_however_saved(written, text):
    assert positives(written(text)) == {"cat": [0, 2], "dog": [1, 2]}


@pytest.mark.parametrize(
    "text",
    [
        "pet\ncat\ndog\ncat\ndog\n",
        "cat\ndog\ncat\ndog",
        ",pet\n0,cat\n1,dog\n2,cat\n3,dog\n",
        "pet,comment\ncat,a\ndog,\ncat,b\ndog,b\n",
        "split,pet\ntrain,cat\ntrain,dog\ntest,cat\ntest,dog\n",
        "My pets\n\npet\ncat\ndog\ncat\ndog\n",
    ],
)
def test_class_names_read_the_same_however_saved(written, text):
    assert positives(written(text)) == {"cat": [0, 2], "dog": [1, 3]}


def test_an_accent_is_one_class_however_it_is_composed(written):
    assert positives(written("\u00e9a\ne\u0301a\nb\nb\n")) == {"\u00e9a": [0, 1], "b": [2, 3]}


def test_labels_from_npy(tmp_path):
    np.save(tmp_path / "classes.npy", [3, 7, 3, 1])
    np.save(tmp_path / "columns.npy", np.eye(4, 2, dtype=bool))
    assert positives(tmp_path / "classes.npy") == {"1": [3], "3": [0, 2], "7": [1]}
    assert positives(tmp_path / "columns.npy") == {"column_1": [0], "column_2": [1]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (",cat\n2,1\n0,0\n3,1\n1,0\n", "out of order"),
        ("0,1\n" + CLEAN.partition("\n")[2], "If its first line is a header"),
        (CLEAN + "1,1\n", "5 rows of labels, but the encodings have 4"),
        ("cat,dog\n1,0\n0,1\n1,1\n", "3 rows of labels"),
        ("1,0\n0,1\n1,1\n0,0\n1,0\n", "5 rows of labels"),
        ("pet\ncat\ndog\ncat\ndog\ncat\n", "5 rows of labels"),
        (CLEAN.replace("1,1", "1,2"), "line 4: 'dog' is '2'"),
        (CLEAN.replace("1,1", "1,"), "line 4: 'dog' is empty"),
        (CLEAN.replace("dog", "cat"), "two columns named 'cat'"),
        ("pet\ncat\nCat\ndog\ndog\n", "both 'Cat' and 'cat'"),
        ("cat\n1\n0\nNaN\n1\n", "line 4: 'cat' is NaN"),
    ],
)
def test_a_wrong_label_file_names_the_cause(written, text, message):
    with pytest.raises(InputError, match=message):
        read_labels(written(text), 4)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Three classes, each with two units of its own, and so perfectly readable."""
    monkeypatch.chdir(tmp_path)
    code = np.eye(3).repeat(20, axis=0).repeat(2, axis=1)
    np.save("code.npy", code)
    np.save("nan.npy", np.where(code == 1, np.nan, code))
    np.save("single.npy", code[:, ::2])
    np.save("pickled.npy", code.astype(object))
    pd.DataFrame({"class": np.repeat(["=1+1", "b", "c"], 20)}).to_csv("labels.csv", index=False)
    return tmp_path


def test_it_writes_one_row_a_trial(folder, command):
    options = "--shots 3 --trials 7 --pairs 10 --order 2 --threshold 0.2 --method fcm --seed 0"
    assert command(f"concepts evaluate code.npy labels.csv {options} --out out.csv").code == 0
    table = pd.read_csv("out.csv")
    assert table.concept.value_counts().to_dict() == {"'=1+1": 7, "b": 7, "c": 7}
    assert (table.shots == 3).all()
    assert (table[["accuracy", "precision", "recall", "f1"]] == 1).all(axis=None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nan.npy labels.csv", "NaN"),
        ("pickled.npy labels.csv", "pickled"),
        ("labels.csv labels.csv", "no rows of numbers"),
        ("absent.npy labels.csv", "absent.npy"),
        ("single.npy labels.csv", "active pair"),
        ("code.npy labels.csv --method svm --fixed-activity 9", "active unit"),
        ("code.npy labels.csv --method prototype --threshold 0.9", "nothing for prototype"),
        ("code.npy labels.csv --method logistic --activity paper", "nothing for logistic"),
        ("code.npy labels.csv --activity tails --fixed-activity 1", "give one of them"),
        ("code.npy labels.csv --shots 1 --shots=5", "--shots takes one value"),
        ("code.npy labels.csv --shots 20", "20 rows with it"),
        ("code.npy labels.csv --threshold 20", "threshold"),
        ("code.npy labels.csv --order 4", "order"),
        ("code.npy labels.csv --out labels.csv", "overwrite"),
    ],
)
def test_bad_input_gets_one_clear_message(folder, command, arguments, message):
    result = command(f"concepts evaluate {arguments}")
    assert result.code == 2
    assert message in result.err


@pytest.mark.parametrize("method", ["prototype", "neighbours", "svm", "logistic"])
def test_every_method_reads_a_clean_code(folder, command, method):
    line = f"concepts evaluate code.npy labels.csv --method {method} --trials 3"
    assert float(command(line).out.partition("Mean accuracy:")[2]) > 0.95


def test_the_background_sets_the_thresholds(folder, command):
    np.save("loud.npy", np.repeat([[0], [9], [9]], 6, axis=1))
    line = "concepts evaluate code.npy labels.csv --background loud.npy"
    assert "active pair" in command(f"{line} --activity paper").err
    assert "Mean accuracy: 0.500" in command(line).out  # every unit is low in every row
    np.save("loud.npy", np.full((2, 6), 9))
    assert "outside the background's range" in command(line).err


def test_a_name_stays_text_in_the_figure(folder, command):
    pd.DataFrame({"kind": np.repeat([r"$\nonsense$", "<b>", "c"], 20)}).to_csv("labels.csv")
    assert command("concepts evaluate code.npy labels.csv --figure f.svg").code == 0
    assert r"$\nonsense$" in (folder / "f.svg").read_text()
    assert "<b>" not in (folder / "f.svg").read_text()


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ("", "tails"),
        ("--activity paper", "paper"),
        ("--protocol authors", "paper"),
        ("--protocol authors --activity tails", "tails"),
        ("--fixed-activity 0.5", "fixed at 0.5"),
    ],
)
def test_every_output_names_the_activity_rule(folder, command, options, rule):
    line = f"concepts evaluate code.npy labels.csv --trials 2 --out o.csv --figure f.svg {options}"
    result = command(line)
    assert f"activity: {rule}" in result.out
    assert f"activity: {rule}" in (folder / "f.svg").read_text()
    assert set(pd.read_csv("o.csv").activity) == {rule}
    assert "warning" not in result.err


@pytest.mark.parametrize("dtype", [np.int8, np.int16])
@pytest.mark.parametrize("activity", ["tails", "paper"])
def test_the_lowest_whole_number_is_as_active_as_any(folder, command, dtype, activity):
    code = np.load("code.npy")[:40]
    np.save("code.npy", (code * np.iinfo(dtype).min).astype(dtype))
    np.save("labels.npy", np.arange(40) < 20)
    line = f"concepts evaluate code.npy labels.npy --activity {activity} --out o.csv"
    assert command(line).code == 0
    assert pd.read_csv("o.csv").accuracy.mean() == 1


def test_a_runs_test_set_is_scored_on_its_matched_frames(folder, command):
    """Rows 20 to 39 look like doors, but only rows 40 to 59 are the run's negatives."""
    np.save("net-0.test.npy", np.outer(np.arange(60) < 40, [1, 1, 1]))
    places = {"tower": np.arange(60) // 3 * 7919 % 23, "floor": np.arange(60) // 3}
    pd.DataFrame(places | {"door": 1 * (np.arange(60) < 20)}).to_csv("labels.csv", index=False)
    line = "concepts evaluate net-0.test.npy labels.csv --out o.csv"
    command(line)
    assert pd.read_csv("o.csv").accuracy.mean() == pytest.approx(0.75, abs=0.03)
    cases = {"concept": "door", "frame": np.r_[:20, 40:60], "present": np.repeat([1, 0], 20)}
    pd.DataFrame(cases).to_csv("cases.csv", index=False)
    assert "activity: paper" in command(line).out
    assert pd.read_csv("o.csv").accuracy.mean() == 1


def test_a_runs_own_files_give_the_runs_scores(built, tmp_path, command):
    run = built.results
    files = f"{run}/tower/mean-colour-0.test.npy {run}/tower/labels.csv"
    command(f"concepts evaluate {files} --trials 1000 --out {tmp_path}/o.csv")
    ours = pd.read_csv(tmp_path / "o.csv").groupby("concept").accuracy.mean()
    recorded = pd.read_csv(run / "concepts.csv").query("encoder == 'mean-colour'")
    assert ours.to_dict() == pytest.approx(dict(recorded[["concept", "accuracy"]].values), abs=0.03)


@pytest.mark.slow
def test_it_runs_without_torch(folder):
    line = [sys.executable, "-X", "importtime", "-m", "fastmapping", "concepts", "evaluate"]
    result = subprocess.run(
        [*line, "code.npy", "labels.csv"], capture_output=True, text=True, check=True
    )
    assert "numba" in result.stderr
    assert "torch" not in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("encoder", "file"),
    [("curious", "EncInt"), ("autoencoder", "EncAE"), ("classifier", "EncC"), ("random", None)],
)
def test_the_authors_five_shot_table_comes_out_within_two_points(
    encoder, file, authors_data, folder, command
):
    code = (
        np.load(authors_data / f"{file}.npy")
        if file
        else np.random.default_rng(0).integers(2, size=(1350, 256))
    )
    np.save("code.npy", code)
    command("published labels --out theirs.csv")
    command("concepts evaluate code.npy theirs.csv --protocol authors --trials 1000 --out out.csv")
    ours = 100 * pd.read_csv("out.csv").groupby("concept", sort=False).accuracy.mean()
    theirs = [claim.paper for claim in fcm_claims() if claim.id.startswith(f"five-shot.{encoder}.")]
    assert ours.tolist() == pytest.approx(theirs, abs=2)
