"""Grammars, the paper's stimuli, random episodes and episode files."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastmapping.errors import InputError
from fastmapping.instructions import family, stimuli
from fastmapping.instructions.assignment import Assignment
from fastmapping.instructions.episodes import (
    Episode,
    Item,
    read_episode,
    read_items,
    write_episode,
    write_items,
)
from fastmapping.instructions.generate import numbered_episode
from fastmapping.instructions.grammar import Grammar, words_of
from fastmapping.instructions.learners.rules import primitives_of


def initials(items):
    return {" ".join(words): "".join(s[0] for s in symbols) for words, symbols in items}


def test_the_grammar_gives_the_papers_items():
    study = "R G B Y BBB RRR BGB GRG GB BR GBBB RBRG GGGB BGRG"
    assert " ".join(initials(stimuli.STUDY).values()) == study
    assert initials(stimuli.TEST) == {
        "zup fep": "YYY",
        "dax blicket zup": "RYR",
        "zup blicket lug": "YBY",
        "wif kiki zup": "YG",
        "zup kiki dax": "RY",
        "lug kiki wif blicket zup": "GYGB",
        "zup fep kiki lug": "BYYY",
        "wif kiki zup fep": "YYYG",
        "zup blicket zup kiki zup fep": "YYYYYY",
        "zup blicket wif kiki dax fep": "RRRYGY",
    }
    assert [len(stage.study) for stage in stimuli.CURRICULUM] == [6, 6, 6, 14]
    assert (len(stimuli.BIAS_TRIALS), len(stimuli.FREE_FORM.queries)) == (12, 7)


@pytest.mark.parametrize(
    ("instruction", "meaning"),
    [
        ("a or b or b", "A B A B A B A"),  # (a or b) or b
        ("a b", "A B"),
        ("a left", "TURN A"),
        ("a left twice", "TURN A TURN A"),
        ("a b left", "A TURN B"),  # u is one word
        ("a b twice", "A B A B"),
        ("twice", None),
        ("a unknown", None),
        ("a.", None),
    ],
)
def test_the_first_rule_applies_at_the_rightmost_word(instruction, meaning):
    grammar = Grammar.parse(
        "a -> A\nb -> B\nu left -> TURN [u]\nx twice -> [x] [x]\nx1 or x2 -> [x1] [x2] [x1]"
        "\nu1 x1 -> [u1] [x1]"
    )
    assert grammar.interpret(words_of(instruction)) == (meaning and words_of(meaning))


def test_a_meaning_that_explodes_is_refused_at_once():
    grammar = Grammar.parse("a -> A\nx twice -> [x] [x]")
    assert grammar.interpret(("a", *["twice"] * 99)) is None


@settings(max_examples=500, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from("aabbfg"), min_size=1, max_size=7),
    st.lists(st.sampled_from(family.SHAPES), min_size=2, max_size=2),
)
def test_the_familys_parser_agrees_with_the_interpreter(words, shapes):
    syntax = tuple(map(family.Function, "fg", shapes))
    meanings = {"a": ("A",), "b": ("B",)}
    meanings |= {word: (len(shape) - 1, 0, 0) for word, shape in syntax}
    tree = family.parse(tuple(words), syntax)
    spelt = tree and tuple(word.upper() for word in primitives_of(tree, meanings))
    assert spelt == family.as_grammar(syntax, meanings).interpret(tuple(words))


def test_random_episodes_are_of_the_stated_family():
    episodes = [numbered_episode(7, number) for number in range(100)]
    shapes, alone = Counter(), 0
    for episode in episodes:
        items = (*episode.study, *episode.test)
        assert (len(episode.study), len(episode.test), len(dict(items))) == (14, 10, 24)
        assert all(episode.grammar.interpret(words) == symbols for words, symbols in items)
        assert max(len(side) for item in items for side in item) <= 8
        primitives, functions = episode.grammar.rules[:4], episode.grammar.rules[4:-1]
        assert len({rule.template for rule in primitives}) == 4
        assert [2 <= len(rule.template) <= 8 for rule in functions] == [True] * 3
        shapes.update("".join(part[0] for part in rule.pattern[::2]) for rule in functions)
        alone += sum(len(item.instruction) == 1 for item in episode.study) == 4
    assert set(shapes) == set(family.SHAPES)
    assert alone < 50, "most study sets do not show every primitive alone"
    assert numbered_episode(7, 0) == episodes[0] != numbered_episode(8, 0)


@pytest.mark.parametrize(("experiment", "words", "colours"), [(1, 9, 6), (2, 20, 8), (3, 9, 6)])
def test_assignments_draw_from_the_papers_sets_and_can_be_undone(experiment, words, colours):
    rng = np.random.default_rng(0)
    drawn = [Assignment.draw(experiment, rng) for _ in range(300)]
    assert len({each.rename(("dax",)) for each in drawn}) == words
    assert len({each.rename(("RED",)) for each in drawn}) == colours
    task = next(task for task in stimuli.TASKS if task.experiment == experiment)
    for each in drawn[:20]:
        shown = each.apply(task)
        assert tuple(Item(*map(each.undo, item)) for item in shown.study) == task.study
        assert tuple(map(each.undo, shown.queries)) == task.queries
        assert set(each.undo(shown.pool)) == set(task.pool)


def test_files_round_trip(tmp_path):
    episode = numbered_episode(0, 0)
    episode = replace(episode, test=(*episode.test, Item(("no", "answer"))))
    write_episode(tmp_path / "episode.txt", episode)
    assert read_episode(tmp_path / "episode.txt") == episode
    write_items(tmp_path / "scan.txt", episode.study + episode.test)
    assert read_items(tmp_path / "scan.txt") == episode.study + episode.test
    assert read_episode(tmp_path / "scan.txt").queries == (("no", "answer"),)


CLEAN = """*SUPPORT*
IN: dax OUT: R
IN: dax fep OUT: R R

*QUERY*
IN: dax fep fep OUT:
*GRAMMAR*
allowed outputs:
R G
"""


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", " \u00a0"),
        CLEAN.replace("\n", "  \n\n "),
        CLEAN.replace("IN: ", "in:").replace("OUT: ", "Out:").replace("SUPPORT", "Support"),
        CLEAN.replace(" OUT:\n", "\n").replace("allowed outputs:\n", "Allowed outputs: "),
        CLEAN.replace("*GRAMMAR*\n", "").rstrip(),
    ],
)
def test_a_file_as_editors_save_it_reads_the_same(tmp_path, text):
    (tmp_path / "episode.txt").write_bytes(text.encode())
    study = (Item(("dax",), ("R",)), Item(("dax", "fep"), ("R", "R")))
    expected = Episode(study, (Item(("dax", "fep", "fep")),), ("R", "G"))
    assert read_episode(tmp_path / "episode.txt") == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("*SUPPORT*", "My episode\n*SUPPORT*", "line 1: expected *SUPPORT*"),
        ("*QUERY*", "*QUERIES*", "line 5: expected *SUPPORT*"),
        ("IN: dax OUT: R", "dax R", "line 2: expected `IN:"),
        ("IN: dax OUT: R", "IN: dax", "line 2: a study item needs its answer"),
        ("IN: dax OUT: R", "IN: OUT: R", "line 2: there is no instruction"),
        ("OUT: R\n", "OUT: R ", "line 2: expected `IN:"),
        ("fep fep OUT:", "fep fepOUT: R", "line 6: write ` OUT: `"),
        ("fep fep OUT:", "fep OUT R", "line 6: write ` OUT: `"),
        ("fep fep OUT:", "fep " * 100, "line 6: an item has at most 100 words"),
        ("*GRAMMAR*", "*GRAMMAR*\ndax R", "line 8: a rule has one ->"),
        ("*GRAMMAR*", "*GRAMMAR*\nu1 fep -> [u2]", "line 8: the rule `u1 fep -> [u2]` uses [u2]"),
        ("*GRAMMAR*", "*GRAMMAR*\nx1 -> [x1]", "line 8: the rule `x1 -> [x1]` needs a word"),
        (CLEAN, " \n", "is empty"),
    ],
)
def test_a_malformed_line_is_named(tmp_path, old, new, message):
    (tmp_path / "episode.txt").write_text(CLEAN.replace(old, new, 1))
    with pytest.raises(InputError) as error:
        read_episode(tmp_path / "episode.txt")
    assert str(error.value).startswith(str(tmp_path / "episode.txt"))
    assert message in str(error.value)


def test_the_authors_own_episode_file_reads_and_interprets(people_data):
    episode = read_episode(people_data / "data_human/few_shot/val_gold/mini_scan.txt")
    items = (*episode.study, *episode.test)
    assert len(items) == 24
    assert all(episode.grammar.interpret(words) == symbols for words, symbols in items)
