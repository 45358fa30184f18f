"""Which images or texts a path gives, and with which classes."""

from pathlib import Path

import pytest
from PIL import Image

from fastmapping.concepts.inputs import open_inputs
from fastmapping.errors import InputError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("files", [("a.txt", "b.v2.TXT"), ("a/1.txt", "b.v2/deeper/1.txt")])
def test_texts_take_their_class_from_their_subfolder_or_else_their_file(files):
    for file, text in zip(files, ["one\r\n\r\n two \r\n", "thr\u00e9e"], strict=True):
        Path("own", file).parent.mkdir(parents=True, exist_ok=True)
        Path("own", file).write_bytes(text.encode("utf-16"))
    found = open_inputs(Path("own"))
    assert [*found] == ["one", "two", "thr\u00e9e"]
    assert {k: v.tolist() for k, v in found.labels(None).items()} == {"a": [0, 1], "b.v2": [2]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\none,a\n,b\n", "line 3: the text is empty"),
        ("text\nHello, where is it\nsecond one\n", "line 2 has more cells than the header"),
        ('text\tlabel\n"so he\ta\nran\tb\nfar"\ta\nend\tb\n', "makes one text of several rows"),
        ("id,text\n100,one\n101,two\n102,three\n", "has no classes"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(content, message):
    Path("table.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        open_inputs(Path("table.csv")).labels(None)


def test_a_quoted_text_may_have_commas_and_several_lines():
    Path("table.csv").write_text('text,label\n"Dear Jo,\nwell, no",0\nyes,1\nmaybe,2\n')
    found = open_inputs(Path("table.csv"))
    assert ([*found], [*found.labels(None)]) == (["Dear Jo,\nwell, no", "yes", "maybe"], [*"012"])


def test_a_stray_file_does_not_change_what_a_folder_holds():
    for name in ("a.txt", "b.txt", "c.txt"):
        Path(name).write_text("a line")
    Image.new("L", (4, 4)).save("plot.png")
    assert open_inputs(Path()).kind == "texts"
    Image.new("L", (4, 4)).save("a.png")
    assert open_inputs(Path()).kind == "images"
    Path("photos").mkdir()
    for name in ("README.txt", "1.heic", "2.heic"):
        Path("photos", name).write_text("any")
    with pytest.raises(InputError, match=r"only 2 \.heic, 1 \.txt"):
        open_inputs(Path("photos"))


def test_a_readme_is_not_a_class_of_texts():
    Path("texts").mkdir()
    for name in ("food.txt", "travel.txt", "ReadMe.TXT"):
        Path("texts", name).write_text("a line\n")
    found = open_inputs(Path("texts"))
    assert ([*found.labels(None)], found.left_out) == (["food", "travel"], {".txt": 1})
