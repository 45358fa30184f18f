"""Labelled frames from folders of images."""

import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from fastmapping.errors import InputError
from fastmapping.names import CLASSES, CONCEPTS
from fastmapping.tower import folders, settings


def fill_folders(root, counts):
    """Every image differs, and its red channel is its folder's place in `counts`."""
    for place, (name, count) in enumerate(counts.items()):
        (root / name).mkdir(parents=True)
        for n in range(count):
            Image.new("RGB", (40, 30), (place, n, 200)).save(root / name / f"{n}.png")


def import_both(folder):
    (folder / "player.json").write_text('{"frame_size": 84}')
    test = [folder / name for name in ("test.npy", "test.csv", "cases.csv")]
    training = [folder / name for name in ("training.npy", "training.csv")]
    wanted = settings.TestSetSettings(frames_per_concept=10, seed=0)
    folders.import_test_set(folder / "images", folder / "player.json", wanted, *test)
    folders.import_training_set(folder / "images", test[0], *training)
    return [(np.load if f.suffix == ".npy" else pd.read_csv)(f) for f in test + training]


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        ("[2, 0, 1, 0]", {"green_door", "orb"}),
        ("[1 1 0 0]", {"level_door", "key"}),
        ("(3,0,0,1)", {"key_door", "puzzle"}),
        ("[4. 0. 0. 0.]", {"other_door"}),
        ("[0, 0, 0, 0]", {"no_door"}),
        ("Level Doors", {"level_door"}),
        ("key-door", {"key_door"}),
        ("KEYS", {"key"}),
        ("[2, 0, 1]", None),
        ("train", None),
    ],
)
def test_a_folders_name_gives_its_classes(name, classes):
    assert folders.classes_named(name) == classes


def test_frames_keep_their_labels_and_no_test_frame_is_trained_on(tmp_path):
    names = {
        "[1, 0, 0, 0]": ["level_door"],
        "[2, 0, 1, 0]": ["green_door", "orb"],
        "more/Key doors/day 1": ["key_door"],
        "[4, 0, 0, 1]": ["other_door", "puzzle"],
        "key": ["no_door", "key"],
        "none": ["no_door"],
    }
    fill_folders(tmp_path / "images", dict.fromkeys(names, 25))
    test, test_labels, cases, training, training_labels = import_both(tmp_path)
    truth = np.array([[name in shown for name in CLASSES] for shown in names.values()])
    for frames, labels in ((test, test_labels), (training, training_labels)):
        assert frames.shape[1:] == (84, 84, 3)
        assert (labels[list(CLASSES)].to_numpy() == truth[frames[:, 0, 0, 0]]).all()
    everything = np.concatenate([test, training])
    assert len(everything) == len({frame.tobytes() for frame in everything}) == 150
    assert cases.groupby("concept").present.sum().to_dict() == dict.fromkeys(CONCEPTS, 10)
    assert all(test_labels[row.concept][row.frame] == row.present for row in cases.itertuples())


def test_a_picture_in_two_folders_shows_both(tmp_path):
    fill_folders(tmp_path, {"level_door": 2, "orb": 1})
    shutil.copy(tmp_path / "level_door/0.png", tmp_path / "orb/copy.PNG")
    table = folders.read_labels(tmp_path, 84)
    assert table[["level_door", "orb", "no_door"]].to_numpy().tolist() == [
        [1, 1, 0],
        [1, 0, 0],
        [0, 1, 1],
    ]


def test_each_folders_label_and_any_contradiction_are_shown(tmp_path, capsys):
    fill_folders(tmp_path, {"level_door/north": 2, "none": 1})
    shutil.copy(tmp_path / "level_door/north/0.png", tmp_path / "none/copy.png")
    with pytest.warns(UserWarning, match=r"with a door and with none.*1, such as .*north/0\.png"):
        assert list(folders.read_labels(tmp_path, 84).no_door) == [0, 0, 1]
    assert "north: 2 images of level_door" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"key": 9}, r"too few different images of key \(9 of 10\)"),
        ({"orb": 10}, "beside the test set.*no image of orb"),
        ({"windows": 1}, "windows/0.png is in no folder that labels it"),
        ({"orb/Negatives": 1}, "label of .*orb/Negatives is unclear"),
        ({"puzzle/day 1/no_puzzle": 1}, "no_puzzle is unclear"),
        ({"level_door/key": 1}, "level_door/key is unclear"),
        ({"[7, 0, 0, 0]": 1}, "no door kind"),
    ],
)
def test_a_folder_that_will_not_do_is_named(tmp_path, changes, message):
    fill_folders(tmp_path / "images", dict.fromkeys(CONCEPTS, 12) | changes)
    with pytest.raises(InputError, match=message):
        import_both(tmp_path)


def test_a_damaged_image_is_named(tmp_path):
    fill_folders(tmp_path, {"orb": 1})
    (tmp_path / "orb/bad.png").write_bytes(b"not a picture")
    with pytest.raises(InputError, match=r"bad\.png could not be read"):
        folders.read_labels(tmp_path, 84)
