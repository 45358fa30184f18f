"""The battery and the `fastmapping instructions` commands, as a user with a learner meets them."""

import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from project import ROOT
from statsmodels.stats.proportion import confint_proportions_2indep

from fastmapping._io.outputs import LEDGER
from fastmapping.errors import InputError
from fastmapping.instructions import stimuli
from fastmapping.instructions.episodes import (
    Episode,
    Item,
    read_episode,
    write_episode,
    write_items,
)
from fastmapping.instructions.examination import simulate
from fastmapping.instructions.intervals import wilson
from fastmapping.instructions.journal import open_journal
from fastmapping.instructions.likelihood import held_out_nats, nats_by_unit, token_table
from fastmapping.instructions.responses import ITEMS, Sitting, read_responses
from fastmapping.papers.instructions.battery import running
from fastmapping.papers.instructions.battery.findings import Line


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "mine", raising=False)
    write_episode(tmp_path / "paper.txt", Episode(stimuli.STUDY, stimuli.TEST))


def documented_learner():
    manual = (ROOT / "docs/learners.md").read_text(encoding="utf-8")
    return re.search(r"```python\n(# mine.py.*?)```", manual, re.DOTALL)[1]


def test_a_learner_sees_what_people_saw_in_fresh_words():
    calls = []

    class Spy:
        def respond(self, study, queries, pool, rng):
            calls.append((study, queries, pool))
            return [[] for _ in queries]

    simulate(Spy(), 2, np.random.default_rng(0))
    sizes = [(6, 1, 6), (6, 2, 6), (6, 2, 6), (14, 5, 6)]
    sizes += [(n, 1, pool) for pool in (2, 6) for n in (1, 2, 3)] + [(2, 1, 2)] * 6 + [(0, 7, 6)]
    assert [tuple(map(len, call)) for call in calls] == 2 * sizes
    assert len({study[:4] for study, _, _ in calls[:4]}) == 1, "one assignment for all stages"
    assert calls[0] != calls[17]
    assert len({study[0] for study, _, _ in calls[4:16]}) > 6
    assert all(isinstance(word, str) for _, queries, _ in calls for q in queries for word in q)


def test_tokens_get_the_lapse_and_are_uniform_after_an_impossible_one():
    sitting = Sitting(ITEMS[1][0], (("RED", "RED"),), 0)
    tokens = token_table(lambda _: [[np.log(0.5), -np.inf, np.nan]], [sitting])
    expected = np.log([0.9 * 0.5 + 0.1 / 7, 0.1 / 7, 1 / 7]).sum()
    assert nats_by_unit(tokens, 0.1).nats.item() == pytest.approx(expected)


def test_the_lapse_comes_from_the_other_folds():
    tokens = pd.DataFrame({"unit": [0] * 4 + [1] * 4, "probability": [1, 1, 1, 0, 1, 1, 0, 0]})
    nats = held_out_nats(tokens.assign(experiment=1, choices=7), folds=2).nats
    # Fitted to the other unit, the chance of each wrong token is that unit's share of them.
    expected = [3 * np.log(0.5) + np.log(0.5 / 6), 2 * np.log(0.75) + 2 * np.log(0.25 / 6)]
    assert nats.tolist() == pytest.approx(expected, abs=1e-3)


def test_predict_prints_one_line_a_query_and_the_grammar_apart(command):
    result = command("instructions predict paper.txt --learner rules")
    assert result.out.splitlines() == list(map(str, stimuli.TEST))
    assert "In doubt" not in result.err
    assert "x1 kiki x2 -> [x2] [x1]" in result.err
    assert "u1 fep -> [u1] [u1] [u1]" in command("instructions induce paper.txt").out


@pytest.mark.parametrize("learner", ["rules", "biased"])
def test_answers_and_grammar_in_the_file_change_nothing(command, tmp_path, learner):
    test = (*stimuli.TEST, Item(("tufa", "fep"), ("PINK",)))
    write_episode(tmp_path / "a.txt", Episode(stimuli.STUDY, test, grammar=stimuli.GRAMMAR))
    write_items(tmp_path / "b.txt", [*stimuli.STUDY, *(Item(words) for words, _ in test)])
    write_items(tmp_path / "train.txt", stimuli.STUDY)
    write_items(tmp_path / "test.txt", test)
    outputs = {
        command(f"instructions predict {files} --learner {learner}").out
        for files in ("a.txt", "b.txt", "train.txt --queries test.txt", "train.txt --queries a.txt")
    }
    assert [len(output.splitlines()) for output in outputs] == [11]


@pytest.mark.parametrize(
    ("lines", "printed"),
    [
        ("a OUT: R|b OUT: G|a f OUT: R R|b f OUT: G G|a b f", "`a b f` has a probability of 0.50"),
        ("a OUT: R|b OUT: G|a f b OUT: R R|b f c OUT: G G|c", "no study item settles `c`"),
        ("a OUT: R|a f OUT: R R R|f", "`f` has no answer"),
        ("a OUT: R|a f R R R|a f", "line 2: is OUT: missing? R is a symbol"),
        ("a OUT: R|a OUT: G|a a", "`IN: a OUT: R` contradicts `IN: a OUT: G`"),
        ("x OUT: [R]|x x", "IN: x x OUT: [R] [R]"),
    ],
)
def test_rules_says_what_is_in_doubt(command, tmp_path, lines, printed):
    (tmp_path / "a.txt").write_text("".join(f"IN: {line}\n" for line in lines.split("|")))
    result = command("instructions predict a.txt")
    assert printed in result.err + result.out


def test_a_network_is_a_learner_too(command, tmp_path):
    write_episode(tmp_path / "a.txt", Episode(stimuli.PRIMITIVES[:2], stimuli.PRIMITIVES[:2]))
    printed = command("instructions predict a.txt --learner attention").out
    assert printed == "IN: dax OUT: RED\nIN: wif OUT: GREEN\n"


def test_generated_episodes_can_be_read_back(command, tmp_path):
    assert command("instructions generate --out episodes --count 3 --seed 5").code == 0
    episodes = {read_episode(path) for path in (tmp_path / "episodes").glob("*.txt")}
    assert [len(episode.study) for episode in episodes] == [14] * 3


def test_the_documented_learner_goes_through_the_battery(command, tmp_path):
    (tmp_path / "mine.py").write_text(documented_learner())
    assert len([line for line in documented_learner().splitlines() if line]) <= 10
    result = command("instructions battery --learner mine:WordByWord --participants 20 --out out")
    assert "simulated participants" in result.out
    values = pd.read_csv(tmp_path / "out/measures.csv").set_index(["who", "measure"]).value
    assert values["mine:WordByWord"][["one-to-one errors", "concatenation"]].tolist() == [1, 1]


def test_a_learner_with_probabilities_gets_a_likelihood(command, tmp_path, people_data):
    method = """
    def log_probabilities(self, study, queries, pool, responses):
        import math
        return [[-math.log(len(pool) + 1)] * (len(each) + 1) for each in responses]
"""
    (tmp_path / "mine.py").write_text(documented_learner() + method)
    result = command("instructions battery --learner mine:WordByWord --participants 1")
    assert re.search(r"Log-likelihood.*: -1,926.5 in Experiment 1", result.out)


@pytest.mark.parametrize(
    ("code", "learner", "message"),
    [
        ("return []", "mine:Mine", "gave 0 responses to 10 queries"),
        ("return [['PINK']] * 10", "mine:Mine", "'PINK', which is not in the pool"),
        ("return ['RED'] * 10", "mine:Mine", "as a list of symbols, not as text"),
        ("return 1 / 0", "mine:Mine", "ZeroDivisionError: division by zero ("),
        ("pass", "mine:Mine", "gave NoneType, not a list of responses"),
        ("return (", "mine:Mine", "SyntaxError"),
        ("pass", "mine:Other", "there is no Other in <module 'mine' from"),
        ("pass", "mine:__name__", "has no method respond"),
        ("pass", "absent:Mine", "No module named 'absent'"),
        ("pass", "rule", "lstm, attention, hf:NAME or module:name"),
    ],
)
def test_a_faulty_learner_gets_a_message(command, tmp_path, code, learner, message):
    (tmp_path / "mine.py").write_text(f"class Mine:\n def respond(self, *given):\n  {code}\n")
    result = command(f"instructions predict paper.txt --learner {learner}")
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_a_file_without_queries_or_with_a_wrong_pool_gets_a_message(command, tmp_path):
    write_items(tmp_path / "train.txt", stimuli.STUDY)
    assert "--queries" in command("instructions predict train.txt").err
    assert "GREEN is in a study item" in command("instructions predict paper.txt --pool RED").err
    assert command("instructions predict absent.txt").code == 2


def battery_with(command, body, participants=2, more=""):
    """A learner whose `respond` has that body, and counts its calls in `self.calls`."""
    Path("mine.py").write_text(
        "class Mine:\n calls = 0\n def respond(self, study, queries, pool, rng):\n"
        f"  self.calls += 1\n  {body}\n{more}"
    )
    sys.modules.pop("mine", None)
    return command(
        f"instructions battery --learner mine:Mine --participants {participants} --out out"
    )


def own_measures():
    return pd.read_csv("out/measures.csv").query("who == 'mine:Mine'").set_index("measure")


def test_an_invalid_answer_is_wrong_and_the_others_count_as_before(command):
    Path("mine.py").write_text(
        "from fastmapping.instructions.learners.rules import Rules\n"
        "class Mine(Rules):\n"
        "    def respond(self, study, queries, pool, rng):\n"
        "        given = zip(queries, super().respond(study, queries, pool, rng))\n"
        "        return [['tufa'] if len(query) == 6 else each for query, each in given]\n"
    )
    result = command("instructions battery --learner mine:Mine --participants 2 --out out")
    assert result.code == 0
    # Two of Experiment 1's ten instructions have six words, and a participant answers 29 in all.
    values = own_measures().value
    assert values[["accuracy all", "accuracy six words", "concatenation"]].tolist() == [0.8, 0, 1]
    assert own_measures().loc["invalid answers", ["hits", "total"]].tolist() == [4, 58]
    assert re.search(r"4 of 58 answers \(6.9%\) were invalid.*gave 'tufa'", result.out)
    assert Path("out/responses.csv").read_text().count(",INVALID\n") == 4


@pytest.mark.parametrize(
    "answers",
    [
        "[['tufa'] * len(query) for query in queries]",
        "[pool[0] for _ in queries]",
        "[None for _ in queries]",
        "[[[pool[0]]] for _ in queries]",
        "[iter(lambda: pool[0], None) for _ in queries]",
        "[]",
        "None",
    ],
)
def test_an_invalid_answer_of_any_kind_shows_no_bias(command, answers):
    assert battery_with(command, f"return {answers}").code == 0
    shares = own_measures().dropna(subset="total").value
    assert shares.pop("invalid answers") == 1
    assert {"exclusivity 2 0", "conflict one-to-one", "free concatenation"} < set(shares.index)
    assert not shares.any()


@pytest.mark.parametrize(("stop", "code"), [("OSError('no reply')", 2), ("KeyboardInterrupt", 130)])
def test_finished_participants_are_kept_when_the_battery_stops(command, stop, code):
    body = "return [[rng.choice(pool)] for _ in queries]"
    battery_with(command, body)
    whole = {name: Path("out", name).read_text() for name in ("responses.csv", "measures.csv")}
    for name in whole:
        Path("out", name).unlink()
    result = battery_with(command, f"if self.calls == 40: raise {stop}\n  {body}", participants=5)
    assert result.code == code
    assert "2 of 5 simulated participants finished" in result.out
    assert ("no reply" in result.err) == (code == 2)
    assert {name: Path("out", name).read_text() for name in whole} == whole


def test_responses_are_kept_when_the_likelihood_fails(command, people_data):
    failing = " def log_probabilities(self, *given):\n  return 1 / 0\n"
    result = battery_with(command, "return [[] for _ in queries]", more=failing)
    assert (result.code, len(read_responses(Path("out/responses.csv")))) == (2, 58)
    assert "log_probabilities failed" in result.err


def test_the_battery_replaces_only_its_own_untouched_tables(command):
    for _ in range(2):
        assert battery_with(command, "return [[] for _ in queries]").code == 0
    before = Path("out/responses.csv").read_text()
    assert battery_with(command, "raise OSError").code == 2
    Path("out/measures.csv").write_text("my notes")
    result = battery_with(command, "raise OSError('asked')")
    assert "measures.csv exists" in result.err
    assert Path("out/measures.csv").read_text() == "my notes"
    assert Path("out/responses.csv").read_text() == before


def test_generate_leaves_an_edited_episode_and_writes_nothing(command):
    for count in (2, 3):
        assert command(f"instructions generate --out episodes --count {count}").code == 0
    edited = Path("episodes/0-000002.txt")
    edited.write_text(text := edited.read_text().replace("*QUERY*", "*QUERY*\nIN: dax"))
    Path("episodes/0-000000.txt").unlink()
    result = command("instructions generate --out episodes --count 5")
    assert (result.code, edited.read_text()) == (2, text)
    assert "0-000002.txt exists" in result.err
    assert len(list(Path("episodes").glob("*.txt"))) == 2


# It notes each call in a file, and stops at the call that its environment names.
STOPPABLE = """
import math, os, signal

class Mine:
    calls = 0

    def count(self):
        self.calls += 1
        with open("calls", "a") as file:
            file.write(".")
        if self.calls == int(os.environ["STOP"]):
            if os.environ["HOW"] == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise {"error": OSError, "interrupt": KeyboardInterrupt}[os.environ["HOW"]]

    def respond(self, study, queries, pool, rng):
        self.count()
        return [[rng.choice([*pool, "wrong"])] for _ in queries]

    def log_probabilities(self, study, queries, pool, responses):
        self.count()
        return [[-len(s) for s in each] + [-math.inf if each[3:] else -1] for each in responses]
"""
RUN = "instructions battery --learner mine:Mine --participants 4 --out "


def files_in(folder):
    return {p.name: p.read_bytes() for p in Path(folder).iterdir() if p.name != LEDGER}


@pytest.mark.slow
def test_a_battery_that_stops_again_and_again_gives_what_an_unbroken_one_gives(
    command, monkeypatch, people_data
):
    Path("mine.py").write_text(STOPPABLE)
    monkeypatch.setenv("STOP", "0")
    whole, needed = command(RUN + "whole"), len(Path("calls").read_text())
    Path("calls").unlink()
    # A participant takes 17 calls. The third stop comes while people's responses are scored.
    for how, stop, code in (("kill", 20, -9), ("interrupt", 20, 130), ("error", 100, 2)):
        monkeypatch.setenv("STOP", str(stop))
        monkeypatch.setenv("HOW", how)
        if how == "kill":
            line = [sys.executable, "-m", "fastmapping", *(RUN + "parts").split()]
            assert subprocess.run(line, capture_output=True).returncode == code
        else:
            result = command(RUN + "parts")
            assert result.code == code and "The same command goes on" in result.out
    monkeypatch.setenv("STOP", "0")
    result = command(RUN + "parts")
    assert "Going on after the 4 that had finished" in result.err
    assert files_in("parts") == files_in("whole")
    assert result.out.replace("parts/", "whole/") == whole.out
    assert len(Path("calls").read_text()) == needed + 3 + 3 + 1, "only unfinished steps repeat"


@pytest.mark.parametrize("change", ["seed", "code", "argument"])
def test_another_battery_does_not_take_over_an_unfinished_one(command, monkeypatch, change):
    code = "class Mine:\n calls = 0\n def __init__(self, n=1): pass\n def respond(self, *given):\n"
    code += "  self.calls += 1\n  return 1 / (20 - self.calls)\n"
    Path("mine.py").write_text(code)
    assert command(RUN + "out").code == 2
    assert "Going on after the 1" in command(RUN + "out").err
    if change == "code":
        Path("mine.py").write_text(code.replace("1 /", "2 /"))
    option = {"seed": "--seed 1", "argument": "--argument n=2"}.get(change, "")
    assert "Starting from the first" in command(f"{RUN}out {option}").err


def test_a_journal_is_held_by_one_run_and_a_damaged_one_is_named(tmp_path):
    with open_journal(path := tmp_path / "journal.db") as journal:
        assert journal.recall("a", lambda: 1) == 1
        with pytest.raises(InputError, match="already running"), open_journal(path):
            pass
        assert path.exists()
    path.write_text("some notes, long enough to fill SQLite's header\n" * 5)
    with pytest.raises(InputError, match="deleting it starts over"), open_journal(path):
        pass


@pytest.mark.parametrize("line", ["predict paper.txt", "battery --participants 1"])
def test_arguments_reach_the_learners_class(command, line):
    Path("mine.py").write_text("class Mine:\n def __init__(self, **given):\n  raise OSError(given)")
    given = 'a=1e-3 b=False c=true d=no e=x=y f=["p"] g="7"'
    options = "".join(f" --argument {each}" for each in given.split())
    expected = {"a": 0.001, "b": False, "c": True, "d": "no", "e": "x=y", "f": ["p"], "g": "7"}
    assert str(expected) in command(f"instructions {line} --learner mine:Mine{options}").err


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("biases", "takes NAME=VALUE"),
        ("biases=[iconic]", "is not valid JSON"),
        ("biases=" + "[" * 100_000, "is not valid JSON"),
        ("a=1 --argument a=2", "gives a twice"),
        ("colour=1", "unexpected keyword argument 'colour'"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_argument_gets_a_message(command, argument, message):
    result = command(f"instructions predict paper.txt --learner biased --argument {argument}")
    assert result.code == 2 and message in result.err


def test_the_summary_puts_the_learner_beside_people_in_words(command, people_data):
    Path("mine.py").write_text(documented_learner())
    printed = command("instructions battery --learner mine:WordByWord --participants 20").out
    assert len(printed.splitlines()) < 25 and max(map(len, printed.splitlines())) <= 90
    # People's shares are 176 of 217, 10 of 41, and 62 of 66.
    assert re.search(r"Correct answers +0% +81%  lower than people", printed)
    assert re.search(r"one colour a word +100% +24%  higher than people", printed)
    assert re.search(r"joined in order +100% +94%  no clear difference", printed)


def test_a_verdict_agrees_with_newcombes_interval():
    for ours, theirs in product(range(0, 21, 2), range(23)):
        low, high = confint_proportions_2indep(ours, 20, theirs, 22, method="newcomb")
        expected = "higher" if low > 0 else "lower" if high < 0 else "no"
        line = Line("", wilson("", ours, 20, 20), wilson("", theirs, 22, 22))
        assert line.verdict.split()[0] == expected


def test_a_language_model_gets_ten_participants(command, monkeypatch):
    asked = []
    monkeypatch.setattr(running, "compare_with_people", lambda request, _: asked.append(request))
    for options in ("hf:any/model", "hf:any/model --participants 3", "rules"):
        command(f"instructions battery --learner {options}")
    assert [request.participants for request in asked] == [10, 3, 200]
