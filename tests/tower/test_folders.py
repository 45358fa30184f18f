"""Labelled frames from folders of images."""

import shutil

import numpy as np
import pandas as pd
import pytest
from image_folders import fill_folders, save_picture
from PIL import Image

from fastmapping.errors import InputError
from fastmapping.tower import folders, settings
from fastmapping.tower.vocabulary import CLASSES, CONCEPTS


def marks_and_numbers(frames):
    mark, high, low = frames[:, 0, 0].astype(int).T
    return mark, 256 * high + low


def import_test_set(folder, images="images", count=10, seed=0, **more):
    (player := folder / "player.json").write_text('{"frame_size": 84}')
    files = [folder / name for name in ("test.npy", "test.csv", "cases.csv")]
    wanted = settings.TestSetSettings(frames_per_concept=count, seed=seed)
    folders.import_test_set(folder / images, player, wanted, *files, **more)
    return np.load(files[0]), pd.read_csv(files[1]), pd.read_csv(files[2])


def import_both(folder, **more):
    test = import_test_set(folder, **more)
    frames, labels = folder / "training.npy", folder / "training.csv"
    folders.import_training_set(folder / "images", folder / "test.npy", frames, labels)
    return *test, np.load(frames), pd.read_csv(labels)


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
        "[4, 0, 0, 0]": ["other_door"],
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
    assert len(everything) == len({frame.tobytes() for frame in everything})
    assert set(marks_and_numbers(training)[0]) == set(range(len(names)))
    assert cases.groupby("concept").present.sum().to_dict() == dict.fromkeys(CONCEPTS, 10)
    assert all(test_labels[row.concept][row.frame] == row.present for row in cases.itertuples())


def test_the_authors_folders_give_the_authors_test_set(tmp_path, authors_data):
    """With a fifth as many frames. Theirs are all but those in the puzzle folders."""
    kinds, counts = np.unique(np.load(authors_data / "labels.npy"), axis=0, return_counts=True)
    theirs = {str(kind.tolist()): count // 5 for kind, count in zip(kinds, counts, strict=True)}
    fill_folders(tmp_path / "images", theirs | {"[0, 0, 0, 1]": 30, "[4, 0, 0, 1]": 20})
    frames, _, _ = import_test_set(tmp_path, count=50, shared=False)
    assert np.bincount(marks_and_numbers(frames)[0]).tolist() == list(theirs.values())


def test_a_frame_that_is_also_filed_under_puzzle_is_trained_on_and_not_tested(tmp_path):
    fill_folders(tmp_path / "images", dict.fromkeys([*CONCEPTS, "puzzle"], 40))
    shutil.copytree(tmp_path / "images/puzzle", tmp_path / "images/orb/more")
    _, tested, _, _, trained = import_both(tmp_path)
    assert not tested.puzzle.any()
    assert (trained.puzzle & trained.orb).any()


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        "{concept}/{step}.png",
        "{concept}/{concept}_{milliseconds:08}.png",
        "episode {episode}/{concept}/step {in_episode}.png",
    ],
)
def test_no_training_frame_is_within_ten_steps_of_a_test_frame(tmp_path, path):
    """In one recording, where another concept comes into view every seven steps."""
    for step in range(420):
        numbers = {"milliseconds": 100 * step, "episode": step // 35, "in_episode": step % 35}
        name = path.format(concept=CONCEPTS[step // 7 % 6], step=step, **numbers)
        save_picture(tmp_path / "images" / name, 0, step)
    test, _, _, training, _ = import_both(tmp_path)
    tested, trained = (marks_and_numbers(frames)[1] for frames in (test, training))
    assert np.abs(tested[:, None] - trained).min() > 10
    assert len(trained) > 420 / 2


def test_numbers_that_start_again_in_each_folder_keep_the_gap_too(tmp_path):
    fill_folders(tmp_path / "images", dict.fromkeys(CONCEPTS, 30))
    test, _, _, training, _ = import_both(tmp_path)
    assert set(marks_and_numbers(test)[1]) == set(range(20, 30))
    assert set(marks_and_numbers(training)[1]) == set(range(10))


def test_a_near_copy_of_a_test_frame_is_not_trained_on_whatever_its_name(tmp_path):
    fill_folders(tmp_path / "images", dict.fromkeys(CONCEPTS, 12))
    for place, name in enumerate(CONCEPTS):
        for n in range(10):
            save_picture(tmp_path / f"others/{name}/{n}.png", place, 100 + n)
    Image.open(tmp_path / "others/key/3.png").save(tmp_path / "images/key/saved again.jpg")
    *_, trained = import_both(tmp_path, images="others", shared=False)
    assert len(trained) == 6 * 12
    assert not trained.file.str.endswith(".jpg").any()


def test_the_seed_chooses_the_test_frames_and_a_folder_of_their_own_is_used_whole(tmp_path):
    fill_folders(tmp_path / "images", dict.fromkeys(CONCEPTS, 10) | {"orb": 100})

    def orbs(**more):
        frames, labels, _ = import_test_set(tmp_path, **more)
        return set(marks_and_numbers(frames[labels.orb == 1])[1])

    assert orbs(seed=0) != orbs(seed=1)
    assert min(orbs(shared=False)) < 80 <= min(orbs())


def test_a_picture_in_two_folders_shows_both(tmp_path):
    fill_folders(tmp_path, {"level_door": 2, "orb": 1})
    shutil.copy(tmp_path / "level_door/0.png", tmp_path / "orb/copy.PNG")
    table = folders.read_labels(tmp_path, 84)
    shown = sorted(table[["level_door", "orb", "no_door"]].to_numpy().tolist())
    assert shown == [[0, 1, 1], [1, 0, 0], [1, 1, 0]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("doorless", ["none", "[0, 1, 0, 0]"])
def test_a_picture_filed_with_a_door_and_with_none_is_left_out(tmp_path, capsys, doorless):
    fill_folders(tmp_path, {"level_door/north": 2, doorless: 1})
    shutil.copy(tmp_path / "level_door/north/0.png", tmp_path / doorless / "5.png")
    kept = {str(file.relative_to(tmp_path)) for file in folders.read_labels(tmp_path, 84).file}
    assert kept == {"level_door/north/1.png", f"{doorless}/0.png"}
    printed = capsys.readouterr().err
    assert "north: 2 images of level_door" in printed
    assert "north/0.png: left out" in printed


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"key": 9}, r"too few different images of key \(9 of 10\)"),
        ({"orb": 20}, "beside the test frames.*no image of orb"),
        ({"windows": 1}, "windows/0.png is in no folder that labels it"),
        ({"orb/Negatives": 1}, "label of .*orb/Negatives is unclear"),
        ({"puzzle/day 1/no_puzzle": 1}, "no_puzzle is unclear"),
        ({"level_door/key": 1}, "level_door/key is unclear"),
        ({"[7, 0, 0, 0]": 1}, "no door kind"),
    ],
)
def test_a_folder_that_will_not_do_is_named(tmp_path, changes, message):
    fill_folders(tmp_path / "images", dict.fromkeys(CONCEPTS, 22) | changes)
    with pytest.raises(InputError, match=message):
        import_both(tmp_path)


def test_a_damaged_image_is_named(tmp_path):
    fill_folders(tmp_path, {"orb": 1})
    (tmp_path / "orb/bad.png").write_bytes(b"not a picture")
    with pytest.raises(InputError, match=r"bad\.png could not be read"):
        folders.read_labels(tmp_path, 84)
