"""Stimuli files: writing, reading and checking them, and the battery on them."""

import re
import time
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from project import ROOT

from fastmapping.instructions import stimuli
from fastmapping.instructions.battery import take_part
from fastmapping.instructions.designs.design import PAPER
from fastmapping.instructions.designs.files import as_json, as_yaml, from_json, read_design
from fastmapping.instructions.designs.fresh import draw_words
from fastmapping.instructions.measures import measure_responses
from fastmapping.instructions.responses import Response, read_responses

OTHER = ROOT / "tests/data/stimuli.yaml"
PAPERS_TEXT = as_yaml(PAPER)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edited(*pairs):
    """The paper's file, in which each text of a pair is replaced by the next."""
    text = PAPERS_TEXT
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    Path("own.yaml").write_text(text, encoding="utf-8")
    return Path("own.yaml")


def pages_seen(design, seed=0):
    pages = []

    class Spy:
        def respond(self, study, queries, pool, rng):
            pages.append((study, queries, pool))
            return [[] for _ in queries]

    plan = [(task, Spy()) for task in design.tasks.values()]
    take_part(plan, 0, np.random.default_rng(seed), design=design)
    return pages


def test_the_papers_file_gives_the_papers_experiments(command):
    assert command("instructions stimuli paper --out paper.yaml").code == 0
    design = read_design(Path("paper.yaml"))
    assert tuple(design.tasks.values()) == stimuli.TASKS
    assert design.answers == dict(stimuli.TEST)
    assert "settle all of its test items" in command("instructions stimuli check paper.yaml").out


def test_odd_names_outlast_both_forms():
    design = read_design(OTHER)
    Path("again.yaml").write_text(as_yaml(design), encoding="utf-8")
    assert read_design(Path("again.yaml")) == from_json(as_json(design)) == design
    assert design.shades["</script>"] == "#ff69b4"


def test_a_file_from_a_word_processor_reads_the_same():
    text = PAPERS_TEXT.replace(" ", "\N{NO-BREAK SPACE}").replace("\n", "\r\n")
    Path("own.yaml").write_bytes(text.encode("utf-16"))
    assert read_design(Path("own.yaml")) == PAPER


def test_fresh_words_keep_the_design_and_overwrite_nothing(command):
    for name, seed in (("a", "--seed 1"), ("b", "--seed 1"), ("c", ""), ("d", "")):
        assert command(f"instructions stimuli fresh --out {name} {seed}").code == 0
    a, b, c, d = (Path(name).read_text() for name in "abcd")
    assert a == b and len({a, c, d}) == 3
    assert not set(stimuli.WORDS) & set(re.findall(r"\w+", a))
    design = read_design(Path("a"))
    assert tuple(design.tasks.values()) == stimuli.TASKS
    seen = {word for _, queries, _ in pages_seen(design) for query in queries for word in query}
    assert seen <= {*design.words, *design.more_words}
    assert "a exists" in command("instructions stimuli fresh --out a").err
    assert Path("a").read_text() == a
    assert command(f"instructions stimuli fresh --from {OTHER} --out e").code == 0
    assert list(read_design(Path("e")).answers.values()) == list(
        read_design(OTHER).answers.values()
    )


def test_fresh_words_are_pronounceable_and_distinct():
    words = draw_words(100, (), np.random.default_rng(0))
    assert not any(re.search("[^aeiou]{3}|[aeiou]{2}|^[^aeiou]{2}", word) for word in words)
    assert min(sum(map(str.__ne__, *pair)) for pair in combinations(words, 2)) >= 3


def test_the_papers_design_is_recognised_in_another_order_and_other_roles():
    content = yaml.safe_load(
        edited("dax", "@@", "kiki", "dax", "@@", "kiki", "RED", "Pink").read_text()
    )
    content["stages"][:3] = content["stages"][2::-1]
    for stage in content["stages"]:
        stage["study"].reverse()
    content["colours"] = dict(reversed(content["colours"].items()))
    Path("own.yaml").write_text(yaml.safe_dump(content, sort_keys=False))
    design = read_design(Path("own.yaml"))
    assert design.in_tables(("kiki", "dax", "Pink")) == ("dax", "kiki", "RED")
    assert [stage.name for stage in design.curriculum] == ["kiki", "blicket", "fep", "compositions"]


@pytest.mark.parametrize(
    "change",
    [
        ("[u1] [u1] [u1]", "[u1] [u1]"),
        ("test: [zup fep]", "test: [wif fep]"),
        ("lug fep, dax fep]", "lug fep]"),
        ("zup -> YELLOW", "zup -> RED"),
        ("zup -> YELLOW", "zup -> YELLOW TEAL"),
        ("  PURPLE: '#9b3fc0'\n", ""),
        ("[x2] [x1]", "[x1] [x2]"),
    ],
)
def test_any_other_design_is_not_taken_for_the_papers(change):
    design = read_design(edited(*change))
    assert design.likeness is None
    assert not {stage.name for stage in design.curriculum} & set(stimuli.TASK_NAMED)


@pytest.mark.parametrize(
    "renamed", [("dax", "bim", "RED", "PINK"), ("[u1] [u1] [u1]", "[u1] [u1]")]
)
def test_what_is_not_shuffled_is_shown_as_written(renamed):
    design = read_design(edited("[words, colours, stages]", "[]", *renamed))
    for seed in range(3):
        (study, queries, pool), *_ = pages_seen(design, seed)
        assert study[0] == ((design.words[0],), (design.colours[0],))
        assert (queries, set(pool)) == ((("zup", "fep"),), set(design.colours))


def test_errors_are_classed_by_the_designs_own_grammar():
    design = read_design(OTHER)
    first, second = design.curriculum
    responses = [
        Response(first.name, "a", first.queries[0], ("Navy", "sand")),  # one colour a word
        Response(second.name, "a", second.queries[0], ("+mint", "</script>")),  # not reversed
        Response(second.name, "a", second.queries[1], ("Navy", "Navy", "+mint", "+mint")),  # right
    ]
    table = measure_responses(responses, design).set_index("measure")
    names = ["accuracy all", "accuracy functions", "one-to-one errors", "iconic errors"]
    assert table.loc[names, ["hits", "total"]].to_numpy().tolist() == [
        [1, 3],
        [0, 1],
        [1, 2],
        [1, 1],
    ]


def doubts(command, *change):
    result = command(f"instructions stimuli check {edited(*change)}")
    assert result.code == 0
    return result.out.partition("can be used")[2].splitlines()[1:]


def test_the_check_names_each_item_that_is_not_settled(command):
    # No study item of that stage shows whether fep takes one word or the whole string, and the
    # prior is even. Nor does any have the word zup.
    found = doubts(
        command,
        *("zup, lug fep, dax fep]", "lug fep, dax fep]"),
        *("test: [zup fep]", "test: [zup fep, wif fep, dax wif fep]"),
    )
    assert [re.search("settle `(.*?)`", line)[1] for line in found] == ["zup fep", "dax wif fep"]
    assert "none of them has the word `zup`" in found[0]
    assert "`RED GREEN GREEN GREEN` has a probability of 0.50" in found[1]
    assert "`RED GREEN RED GREEN RED GREEN` has 0.50" in found[1]


def test_an_item_is_not_settled_by_a_guess_at_a_meaning_that_was_never_shown(command):
    found = doubts(
        command,
        *("[u1] [u2] [u1]", "[u1] [u1]"),
        *("zup, lug blicket wif, wif blicket dax]", "lug blicket zup, wif blicket dax]"),
    )
    assert "`zup blicket lug`: its answer `YELLOW YELLOW` has a probability of 0.00" in found[0]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (("[u1] [u1] [u1]", "[u1] TEAL"), "`u1 fep -> [u1] TEAL` is not a postfix or infix"),
        (("- u1 fep", "- zup fep -> RED\n- u1 fep"), "`zup fep -> RED` is not a postfix"),
        (("- u1 fep", "- fep -> TEAL\n- u1 fep"), "`fep` has more than one rule"),
    ],
)
def test_the_check_says_when_the_grammar_is_outside_the_family(command, change, why):
    assert (
        f"outside the family that this check searches, because {why}" in doubts(command, *change)[0]
    )


def test_the_check_says_which_stage_it_could_not_check(command):
    found = doubts(command, "[u1] [u1] [u1]", "TEAL [u1]")
    assert [line.split("`")[1] for line in found if "could not be checked" in line] == [
        "fep",
        "compositions",
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("version: 1", "version: 2"), "reads version 1, not '2'"),
        (("version: 1", ""), "is not a stimuli file"),
        (("more_words", "more_word"), "did you mean more_words?"),
        (("'#d7191c'", "#d7191c"), "`RED` needs a shade"),
        (("'#d7191c'", "red;background:url(x)"), "`RED` needs a shade"),
        (("'#d7191c'", "'#1A8F3C'"), "the shade `#1a8f3c` stands there twice"),
        (("  GREEN:", "  RED:"), "line 16 has `RED` a second time"),
        (("toma", "Dax"), "the name `dax` stands there twice"),
        (("toma", "red"), "the name `red` stands there twice"),
        (("toma", "x2"), "a rule would read it as a variable"),
        (("toma", "no"), "a spreadsheet would read it"),
        (("toma", "to ma"), "no space"),
        (("toma", "to\u200bma"), "visible characters"),
        (("toma", "to\x07ma"), "control character"),
        (("toma", r'"\U99999999"'), "an escape"),
        (("[zup fep]", "[!zup fep]"), "needs quotes"),
        (("[zup fep]", "[zup fap]"), "`zup fap` has `fap`, which is not in `words`"),
        (("[zup fep]", "[fep zup]"), "gives `fep zup` no meaning"),
        (("[zup fep]", "[lug fep]"), "both a study item and a test item"),
        (("[zup fep]", "[zup fep, zup  fep]"), "`zup fep` stands there twice"),
        (("[zup fep]", "[]"), "there must be a test item"),
        (("[zup fep]", "zup fep"), "stages.0.test: Input should be a valid list"),
        (("[zup fep]", "[zup fep"), "is not valid YAML"),
        (("[zup fep]", f"[{'zup ' * 17}]"), "1 to 16 words"),
        (("[u1] [u1] [u1]", "[u1] " * 22), "25 circles, and at most 24 fit"),
        (("[u1] [u1] [u1]", "u1 u1"), "gives `u1`, which is neither in `colours`"),
        (("- wif -> GREEN", "- dax -> GREEN"), "a rule for `dax` stands there twice"),
        (("- wif -> GREEN", "- wif = GREEN"), "a rule has one ->"),
        (("  BROWN:", "  GREY: grey\n  BROWN:"), "6 to 8 colours"),
        (("[zup fep]", "[" * 8000), "nested more than 4 levels"),
        (("toma", "toma" * 6000), "at most 20,000 characters"),
        (("[zup fep]", "[&a zup fep, *a]"), "needs quotes"),
    ],
)
def test_a_wrong_file_is_refused_at_once_in_one_line(command, change, message):
    path, start = edited(*change), time.process_time()
    result = command(f"instructions stimuli check {path}")
    assert time.process_time() - start < 3
    assert (result.code, result.out, len(result.err.splitlines())) == (2, "", 1)
    assert message in result.err and "own.yaml" in result.err


def test_the_manuals_example_gives_the_line_that_it_quotes(command):
    manual = (ROOT / "docs/stimuli.md").read_text(encoding="utf-8")
    Path("own.yaml").write_text(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1])
    printed = command("instructions stimuli check own.yaml").out
    assert printed.splitlines()[-1] in manual


def battery(command, options):
    result = command(f"instructions battery --learner rules --participants 3 --out out {options}")
    assert result.code == 0
    return result, pd.read_csv("out/measures.csv").set_index(["who", "measure"]).value


def test_the_battery_on_another_grammar_leaves_out_only_peoples_experiment_1(command, people_data):
    result, values = battery(command, f"--stimuli {OTHER}")
    assert values["rules"]["accuracy all"] == values["rules"]["accuracy o');-- Zoë"] == 1
    assert "Experiment 1 is not compared" in result.out
    assert {"likelihood 2", "likelihood 3"} == {n for n in values["rules"].index if "likel" in n}
    assert not values["people"].index.str.startswith("accuracy").any()
    assert values["people"]["concatenation"] == pytest.approx(62 / 66)
    cells = pd.read_csv("out/responses.csv", dtype=str).stack()
    assert not cells.str.match("[-+=@]").any()
    assert ("Navy", "Navy", "+mint", "+mint") in {
        r.symbols for r in read_responses(Path("out/responses.csv"))
    }
    page = Path("out/battery.html").read_text(encoding="utf-8")
    assert "&lt;img/src=x&gt;" in page and "{{7*7}}" in page
    assert not re.search("<img/src|</script>|<b>both", page)


def test_the_battery_in_fresh_words_compares_item_by_item(command, people_data):
    command("instructions stimuli fresh --out fresh.yaml")
    result, values = battery(command, "--stimuli fresh.yaml")
    assert "not compared" not in result.out
    assert values[:, "accuracy zup fep"].to_dict() == {"rules": 1, "people": 22 / 25}
    assert values["rules"]["likelihood 1"] < 0
    page = re.sub(r'"data:[^"]*"', "", Path("out/battery.html").read_text(encoding="utf-8"))
    assert not set(stimuli.WORDS) & set(re.findall(r"\w+", page))
