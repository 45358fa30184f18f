"""`fastmapping concepts encode`: which images it finds, what the model gets, what is written."""

import os
import shutil
import struct
import sys
import unicodedata
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image
from safetensors.torch import save_model
from torch import nn

from fastmapping import FastConceptMapper
from fastmapping._io.images import read_image, read_pages
from fastmapping.concepts.encodings import read_encodings
from fastmapping.encoders.activations import feeding
from fastmapping.encoders.networks import Classifier
from fastmapping.encoders.weights import save_network
from fastmapping.errors import InputError

FLATTEN = "--model torch.nn:Flatten"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty folder `own`, and three plain images in `images`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.delitem(sys.modules, "mine", raising=False)
    for name in ("images/=red", "images/grey", "images/.hidden", "own"):
        Path(name).mkdir(parents=True)
    Image.new("RGBA", (4, 4), "red").save("images/=red/a.PNG")
    Image.new("L", (4, 4), 51).save("images/grey/b.bmp")
    Image.fromarray(np.full((4, 4), 102 * 257, np.uint16)).save("images/grey/c.tif")
    Path("images/.hidden/d.png").write_text("no image")
    return tmp_path


@pytest.fixture
def encode(command):
    """What the command wrote, which it must do with no warning."""

    def run(arguments, out="e.npz"):
        result = command(f"concepts encode {arguments} --out {out}")
        assert (result.code, "warning" in result.err) == (0, False), result.err
        return read_encodings(Path(out))

    return run


@pytest.fixture
def refusal(command):
    """The command's error, after which it must have written nothing."""

    def run(arguments):
        result = command(f"concepts encode {arguments} --out refused.npz")
        assert (result.code, Path("refused.npz").exists()) == (2, False)
        return result.err

    return run


def write_module(code):
    Path("mine.py").write_text(f"import numpy, torch\nfrom torch import nn\n{code}\n")
    sys.modules.pop("mine", None)


def levels(top, *shape):
    return np.random.default_rng(0).integers(top, size=shape).astype("u1" if top <= 256 else "u2")


def write_png(path, values):
    """With 16 bits a channel, which Pillow cannot write in colour."""
    rows, columns, channels = values.shape
    header = struct.pack(">IIBBBBB", columns, rows, 16, {2: 4, 3: 2, 4: 6}[channels], 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + row.astype(">u2").tobytes() for row in values))
    chunks = (b"IHDR" + header, b"IDAT" + data, b"IEND")
    parts = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(parts))


def write_tiff(path, values, order="<", bits=16, deflated=False):
    rows, columns, channels = values.shape
    data = values.astype(f"{order}u2").tobytes()
    if bits == 12:
        data = bytes.fromhex("".join(f"{value:03x}" for value in values.flat))
    data = zlib.compress(data) if deflated else data
    tags = {256: columns, 257: rows, 258: bits, 259: 8 if deflated else 1}
    tags |= {262: 2 if channels == 3 else 1, 273: 122, 277: channels, 278: rows, 279: len(data)}
    entries = b"".join(struct.pack(f"{order}HHIHH", tag, 3, 1, n, 0) for tag, n in tags.items())
    start = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HIH", 42, 8, len(tags))
    Path(path).write_bytes(start + entries + bytes(4) + data)


def test_images_of_every_depth_arrive_as_0_to_1_with_their_labels(encode, command):
    values = encode("images --model torch.nn:Identity --labels e.csv").values
    np.testing.assert_allclose(values, [[1, 0, 0], [0.2] * 3, [0.4] * 3], atol=1e-6)
    assert Path("e.csv").read_text().splitlines()[:2] == ["file,class", "'=red/a.PNG,'=red"]
    command(
        "concepts learn e.npz --labels e.csv --background e.npz --method prototype --out c.json"
    )
    assert list(FastConceptMapper.load("c.json").concepts_) == ["=red", "grey"]


def test_weights_from_the_workflow_encode_images_of_any_size(encode):
    save_network(Path("net.safetensors"), model := Classifier(84, "raw"))
    encode("images --model net.safetensors", "e.npy")
    expected = model.encoder(torch.full((1, 84, 84, 3), 51, dtype=torch.uint8))[0].detach()
    np.testing.assert_allclose(np.load("e.npy")[1], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("spoil", "options", "message"),
    [
        (lambda: None, f"{FLATTEN} --layer conv", "no layer 'conv'"),
        (lambda: None, "--model torch.nn:Linear", "could not be loaded"),
        (lambda: None, "--model torch.nn:PairwiseDistance", "failed on the images"),
        (lambda: None, "--model net.safetensors --size 9", "leave out --weights, --size"),
        (lambda: None, f"{FLATTEN} --labels y.npy", "--labels writes CSV"),
        (lambda: torch.save({}, "w.pt"), f"{FLATTEN} --weights w.pt", "pickles are never loaded"),
        (lambda: Path("images/z.jpg").write_text("cut"), FLATTEN, "z.jpg could not be read"),
        (lambda: Path("images/z.avif").touch(), FLATTEN, "z.avif could not be read"),
        (lambda: Image.new("L", (5, 4)).save("images/z.png"), FLATTEN, "give --size"),
        (lambda: Image.new("F", (4, 4), 9).save("images/z.tif"), FLATTEN, "no fixed range"),
        (lambda: write_png("images/z.png", levels(4096, 4, 4, 2)), FLATTEN, "only 8 of its 16"),
    ],
)
def test_encoding_names_what_went_wrong(refusal, spoil, options, message):
    spoil()
    assert message in refusal(f"images {options}")


def test_linked_folders_are_read_and_transparency_is_white(folder, encode):
    Image.new("RGBA", (4, 4), (0, 0, 0, 0)).save("own/clear.png")
    Image.new("P", (4, 4), 0).save("own/clear.gif", transparency=0)
    write_png("own/deep.png", np.zeros((4, 4, 4)))
    Path("images/z").symlink_to(folder / "own")
    Path("images/grey/up").symlink_to(folder / "images")
    assert encode("images --model torch.nn:Identity").values[3:].tolist() == [[1, 1, 1]] * 3


@pytest.mark.parametrize("name", ["{0}.png", "run {1}/frame-{2}.png"])
def test_numbered_frames_meet_labels_that_are_in_their_order(encode, command, name):
    red = np.random.default_rng(0).random(144) < 0.5
    for n, is_red in enumerate(red):
        (path := Path("own", name.format(n, *divmod(n, 12)))).parent.mkdir(exist_ok=True)
        image = Image.new("RGB", (4, 4), "red" if is_red else "blue")
        image.putpixel((0, 0), (n, 0, 0))
        image.save(path)
    pd.DataFrame({"red": red.astype(int)}).to_csv("red.csv", index=False)
    np.testing.assert_allclose(255 * encode(f"own {FLATTEN}").values[:, 0], range(144), atol=1e-4)
    command("concepts evaluate e.npz red.csv --method prototype --out scores.csv")
    assert pd.read_csv("scores.csv").accuracy.mean() == 1


def test_every_format_is_read_and_other_files_are_counted(command):
    kinds = {"a.jpg": "JPEG", "b.jfif": "JPEG", "c.avif": "AVIF", "d.jp2": "JPEG2000"}
    kinds |= {"e.tga": "TGA", "f.qoi": "QOI", "g": "PNG"}
    for name, kind in kinds.items():
        Image.new("RGB", (8, 8), "red").save(f"own/{name}", kind)
    for name in ("a.txt", "b.txt", "README", "data.h5"):
        Path("own", name).write_text("These are red.")
    printed = command("concepts encode own --model torch.nn:Identity --out e.npz").out
    assert read_encodings(Path("e.npz")).names == list(kinds)
    np.testing.assert_allclose(np.load("e.npz")["encodings"], [[1, 0, 0]] * 7, atol=0.02)
    assert "not images: 4 (2 .txt, " in printed


@pytest.mark.parametrize(
    ("name", "write", "channels", "white"),
    [
        ("a.tif", lambda path, values: Image.fromarray(values[..., 0]).save(path), 1, 65535),
        ("a.png", lambda path, values: Image.fromarray(values[..., 0]).save(path), 1, 65535),
        ("a.pgm", lambda path, values: Image.fromarray(values[..., 0]).save(path), 1, 65535),
        ("a.tif", lambda path, values: Image.fromarray(values[..., 0] / 4096).save(path), 1, 4096),
        ("a.tif", lambda path, values: write_tiff(path, values, ">"), 1, 65535),
        ("a.tif", lambda path, values: write_tiff(path, values, bits=12), 1, 4095),
        ("a.png", write_png, 3, 65535),
        ("a.tif", write_tiff, 3, 65535),
        ("a.tif", lambda path, values: write_tiff(path, values, ">"), 3, 65535),
        ("a.tif", lambda path, values: write_tiff(path, values, ">", deflated=True), 3, 65535),
    ],
)
def test_twelve_bit_data_keeps_every_level(encode, name, write, channels, white):
    values = levels(4096, 6, 8, channels)
    write(f"own/{name}", values)
    found = encode(f"own {FLATTEN} {'--grey' * (channels == 1)}").values
    np.testing.assert_allclose(white * found[0], values.transpose(2, 0, 1).flatten(), atol=0.01)
    assert np.abs(np.asarray(read_image(Path("own", name))) - 255 / white * values).max() <= 0.501


def test_deep_images_keep_their_levels_when_scaled_or_made_grey(encode):
    write_png("own/a.png", np.full((9, 12, 3), (1000, 2000, 3000)))
    Image.fromarray(np.full((7, 5), 1001, np.uint16)).save("own/b.png")
    found = 65535 * encode("own --model torch.nn:Identity --size 4").values
    np.testing.assert_allclose(found, [[1000, 2000, 3000], [1001] * 3], atol=0.01)
    found = 65535 * encode("own --model torch.nn:Identity --size 4 --grey").values
    np.testing.assert_allclose(found, [[299 + 2 * 587 + 3 * 114], [1001]], atol=0.01)


def test_a_transform_gets_all_16_bits_and_may_not_cut_them_off(encode, refusal):
    Image.fromarray(values := levels(4096, 4, 4)).save("own/a.png")
    write_module(
        "whole = lambda image: numpy.asarray(image) / 1\n"
        "rgb = lambda image: whole(image.convert('RGB'))"
    )
    assert encode(f"own {FLATTEN} --transform mine:whole").values.tolist() == [[*values.flat]]
    assert "cuts off its 16-bit values" in refusal(f"own {FLATTEN} --transform mine:rgb")


@pytest.mark.parametrize(
    ("name", "top"), [("s.tif", 256), ("s.tif", 4096), ("s.gif", 256), ("s.png", 256)]
)
def test_a_stack_gives_a_row_a_page(encode, name, top):
    Path("own/cells").mkdir()
    first, *others = map(Image.fromarray, pages := levels(top, 11, 4, 4))
    first.save(f"own/cells/{name}", save_all=True, append_images=others)
    found = encode(f"own {FLATTEN} --grey --labels e.csv --batch-size 4")
    np.testing.assert_allclose(
        found.values * np.iinfo(pages.dtype).max, pages.reshape(11, -1), atol=0.01
    )
    assert found.names == [f"cells/{name}#{page}" for page in range(1, 12)]
    assert pd.read_csv("e.csv").to_dict("list") == {"file": found.names, "class": ["cells"] * 11}


def test_a_cameras_preview_is_no_page(encode):
    photo, preview = Image.new("L", (8, 8), 255), Image.new("L", (2, 2))
    photo.save("own/a.jpg", "MPO", save_all=True, append_images=[preview])
    preview = preview.copy()
    preview.encoderinfo = {"tiffinfo": {254: 1}}
    photo.save("own/b.tif", save_all=True, append_images=[preview])
    found = encode("own --model torch.nn:Identity --grey")
    assert (found.names, found.values.tolist()) == (["a.jpg", "b.tif"], [[1], [1]])


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_a_stack_that_was_cut_short_stops_the_run(refusal, compression):
    first, *others = map(Image.fromarray, levels(256, 3, 6, 6))
    first.save("whole.tif", save_all=True, append_images=others, compression=compression)
    content = Path("whole.tif").read_bytes()
    for length in range(0, len(content) - 30, 3):
        Path("own/s.tif").write_bytes(content[:length])
        with pytest.raises(InputError):
            list(read_pages(Path("own/s.tif")))
    assert "s.tif could not be read" in refusal(f"own {FLATTEN}")


@pytest.mark.parametrize(
    "code",
    [
        "def build(): return nn.Conv2d(3, 2, 1)",
        "build = nn.Conv2d(3, 2, 1).double()",
        "def build():\n torch.manual_seed(1)\n return nn.Conv2d(3, 2, 1)",
        "build = nn.Conv2d(3, 2, 1, bias=False)\nbuild.weight.data[0] = 0",
        "build = nn.PReLU(3)\nbuild.weight = nn.Parameter(0.1 * torch.randn(3))",
    ],
)
def test_random_weights_are_used_only_when_asked_for(encode, refusal, code):
    write_module(code)
    assert "random weights, such as weight" in refusal("images --model mine:build")
    runs = []
    for _ in range(2):
        write_module(code)
        torch.rand(1)
        runs.append(encode("images --model mine:build --random-weights"))
    assert (runs[0].values.tolist(), runs[0].origin) == (runs[1].values.tolist(), runs[1].origin)


@pytest.mark.parametrize(
    "loading",
    [
        "load_model(model, 'w.safetensors')",
        "model.load_state_dict(load_file('w.safetensors'), assign=True)",
        "model.weight.data = load_file('w.safetensors')['weight']",
        "model.weight.data[:] = load_file('w.safetensors')['weight']",
        "nn.init.constant_(model.weight, 2)",
        "model.weight.data[:] = 2",
        "torch.nn.functional.mse_loss(model.weight, 2 + 0 * model.weight, reduction='sum')"
        ".backward(); torch.optim.SGD(model.parameters(), 0.5).step()",
    ],
)
def test_a_builder_that_gets_its_own_weights_needs_no_flag(encode, refusal, loading):
    trained = nn.Conv2d(3, 1, 1, bias=False)
    nn.init.constant_(trained.weight, 2)
    save_model(trained, "w.safetensors")
    write_module(
        "from safetensors.torch import load_file, load_model\n"
        f"def build():\n model = nn.Conv2d(3, 1, 1, bias=False)\n {loading}\n"
        " return nn.Sequential(model, nn.Conv2d(1, 5, 1))"
    )
    found = encode("images --model mine:build --layer 0").values
    np.testing.assert_allclose(found, [[2], [1.2], [2.4]], atol=1e-5)
    assert "such as 1.weight" in refusal("images --model mine:build --layer 1")


def test_the_origin_differs_exactly_when_the_units_do(encode, command):
    write_module(
        "def build(): return nn.Sequential(nn.Conv2d(3, 3, 1), nn.Tanh())\n"
        "def dark(image): return torch.zeros(3, 4, 4)"
    )
    for name in ("a", "b"):
        save_model(nn.Sequential(nn.Conv2d(3, 3, 1)), f"{name}.safetensors")
    shutil.copy("a.safetensors", "copy.safetensors")
    usual = "images --model mine:build --weights a.safetensors"
    alike = (
        "images --model mine.py:build --weights copy.safetensors --batch-size 1",
        f"{usual} --unit-axis -3 --random-weights",
    )
    assert [encode(line).origin for line in alike] == [encode(usual, "e.npy").origin] * 2
    changes = ("", "--layer 0", "--pool max", "--unit-axis 2", "--size 2", "--transform mine:dark")
    lines = [f"{usual} {change}" for change in changes] + [usual.replace("a.safe", "b.safe")]
    lines += [f"images {FLATTEN}", f"images {FLATTEN} --grey", "images --model torch.nn:Identity"]
    assert len({str(encode(line).origin) for line in lines}) == len(lines)
    assert encode(f"images {FLATTEN} --pool max").origin == encode(f"images {FLATTEN}").origin


def test_concepts_from_one_pooling_are_refused_on_another(encode, command):
    encode("images --model torch.nn:Identity --labels e.csv", "mean.npz")
    encode("images --model torch.nn:Identity --pool max", "max.npz")
    options = "--labels e.csv --background mean.npz --method prototype --out c.json"
    command(f"concepts learn mean.npz {options}")
    assert command("concepts detect c.json mean.npz").code == 0
    assert "pooling" in command("concepts detect c.json max.npz").err


@pytest.mark.parametrize("name", ["e.csv", "e.npz"])
def test_a_file_that_a_user_made_or_edited_is_refused_before_the_work(encode, command, name):
    for _ in range(2):
        encode(f"images {FLATTEN} --labels e.csv")
    Path(name).write_text("mine")
    result = command("concepts encode images --model absent:build --out e.npz --labels e.csv")
    assert (result.code, Path(name).read_text()) == (2, "mine")
    assert f"{name} exists" in result.err


@pytest.mark.parametrize(
    ("stored", "written"),
    [
        ("a/a;b.png", "a/a;b.png"),
        ("z/rex | x.png", "z/rex | x.png"),
        ("null/1.png", "null/1.png"),
        (unicodedata.normalize("NFD", "café/café.png"), "café/café.png"),
        (os.fsdecode("é/é.png".encode("latin-1")), r"\xe9/\xe9.png"),
        ('a,b/"1",\t2\r\n.png', r'a,b/"1",\x092\x0d\x0a.png'),
        (" m /1.png", r"\x20m\x20/1.png"),
        ("007/-1.png", "007/-1.png"),
        ("+1/'=.png", "+1/'=.png"),
    ],
)
def test_any_name_reads_back(encode, command, stored, written):
    for name, colour in ((stored, "red"), ("m/1.png", "blue"), ("m/2.png", "blue")):
        Path("own", name).parent.mkdir(exist_ok=True)
        Image.new("RGB", (1, 1), colour).save(Path("own", name))
    assert set(encode(f"own {FLATTEN} --labels e.csv").names) == {written, "m/1.png", "m/2.png"}
    options = "--labels e.csv --background e.npz --method prototype --out c.json"
    assert command(f"concepts learn e.npz {options}").code == 0
    mapper = FastConceptMapper.load("c.json")
    best = mapper.evidence(np.array([[1.0, 0, 0], [0, 0, 1]])).argmax(1)
    assert [str(list(mapper.concepts_)[n]) for n in best] == [written.partition("/")[0], "m"]


def test_names_that_differ_only_in_how_they_are_stored_stay_distinct(encode):
    Path("own/a").mkdir()
    names = {unicodedata.normalize(form, "é.png") for form in ("NFC", "NFD")}
    for name in (*names, os.fsdecode(b"\xe9.png"), r"\xe9.png"):
        Image.new("RGB", (1, 1)).save(Path("own/a", name))
    found = encode(f"own {FLATTEN} --labels e.csv").names
    assert found == pd.read_csv("e.csv").file.tolist()
    assert len(set(found)) == len(list(Path("own/a").iterdir()))


@pytest.mark.parametrize(("size", "batches"), [(1500, [1] * 5), (1000, [2, 2, 1]), (64, [5])])
def test_large_images_go_in_smaller_batches(encode, size, batches):
    write_module(
        "sizes = []\nmodel = nn.Identity()\n"
        "model.register_forward_hook(lambda _, x, y: sizes.append(len(y)))"
    )
    for n in range(5):
        Image.new("L", (size, size), 51 * n).save(f"own/{n}.png")
    np.testing.assert_allclose(
        encode("own --model mine:model").values[:, 0], np.arange(5) / 5, atol=1e-5
    )
    assert sys.modules["mine"].sizes == [1, *batches]  # the first image is tried alone


def test_encodings_too_large_to_read_back_are_refused_at_once(refusal, monkeypatch):
    monkeypatch.setattr(feeding, "MAX_VALUES", 150)
    Image.new("L", (5, 5)).save("images/z.png")  # it differs in size, but is never reached
    assert "4 images by 48 units" in (message := refusal(f"images {FLATTEN} --batch-size 1"))
    assert "--size" in message


def test_a_model_that_runs_out_of_memory_gets_a_message_that_names_size(refusal):
    write_module("model = nn.Upsample(scale_factor=10**7)")
    assert "memory ran out: give a smaller --size" in refusal("images --model mine:model")
