"""The meta-learner: what it is trained on, its training, and the weights that come with it."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

from fastmapping._io.tensors import read_tensors
from fastmapping._runtime import checkpoint
from fastmapping.errors import InputError
from fastmapping.instructions import stimuli
from fastmapping.instructions.episodes import Episode, Item
from fastmapping.instructions.generate import POOL, numbered_episode
from fastmapping.instructions.grammar import Grammar
from fastmapping.instructions.learners.protocol import ask, load_learner
from fastmapping.instructions.meta import batches, lessons, training
from fastmapping.instructions.settings import MetaRecipe

TINY = MetaRecipe(width=12, encoder_layers=1, decoder_layers=1, batch=2, updates=5)
PAPERS = Episode(stimuli.STUDY, stimuli.TEST, POOL, stimuli.GRAMMAR)
RENAMED = """
    toma -> TEAL
    u1 dax x2 -> [x2] [u1]
    x1 wif -> [x1] [x1] [x1]
    x1 lug x2 -> [x1] [x2] [x1]
    u1 x1 -> [u1] [x1]
"""


def test_the_papers_grammar_is_known_under_other_names_and_in_another_order():
    assert lessons.is_like_the_papers(Grammar.parse(RENAMED))
    assert not lessons.is_like_the_papers(Grammar.parse(RENAMED.replace("[x2] [u1]", "[u1] [x2]")))


def test_the_papers_grammar_is_never_a_lesson(monkeypatch):
    drawn = iter([PAPERS, replace(PAPERS, grammar=Grammar.parse(RENAMED)), numbered_episode(0, 0)])
    monkeypatch.setattr(lessons, "random_episode", lambda _: next(drawn))
    assert lessons.course(12345, 0, 1, False, False)[0].grammar == numbered_episode(0, 0).grammar


@pytest.mark.parametrize("nested", [False, True])
def test_a_lessons_queries_are_not_studied_and_only_biases_make_them_wrong(nested):
    wrong = Counter()
    for biases in (False, True):
        for episode in lessons.course(1, 0, 100, biases, nested):
            assert not {item.instruction for item in episode.study} & {*episode.queries}
            assert all(episode.grammar.interpret(words) == given for words, given in episode.study)
            wrong[biases] += sum(episode.grammar.interpret(w) != given for w, given in episode.test)
    assert wrong[False] == 0
    assert 60 < wrong[True] < 240  # a fifth of 1,000 are replaced, and some of those stay right


def test_later_lessons_have_more_queries_with_three_functions():
    def share(nested):
        return np.mean(
            [
                sum(each.grammar.interpret((word,)) is None for word in query) >= 3
                for each in lessons.course(1, 0, 100, False, nested)
                for query in each.queries
            ]
        )

    assert share(nested=False) < 0.06 < 0.12 < share(nested=True)


def test_a_stopped_training_goes_on_to_the_weights_of_an_unbroken_one(tmp_path, monkeypatch):
    def train(name, cores=1):
        training.train_meta(
            TINY, False, tmp_path / name, tmp_path / "curve.csv", None, "cpu", cores
        )
        return read_tensors(tmp_path / name)[0]

    monkeypatch.setattr(batches, "UPDATES_A_COURSE", 2)
    whole, losses, calls = train("whole"), training.losses, []

    def stopping(*arguments):
        calls.append(arguments)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return losses(*arguments)

    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(training, "losses", stopping)
    with pytest.raises(KeyboardInterrupt):
        train("broken")
    torch.testing.assert_close(train("broken", cores=2), whole, rtol=0, atol=0)
    assert len(calls) == TINY.updates + 1


@pytest.mark.parametrize(
    "given", [{"sample": "no"}, {"sample": 5}, {"weights": ""}, {"weights": "."}, {"weights": 1}]
)
def test_a_wrong_argument_is_named(given):
    with pytest.raises(InputError, match=f"{next(iter(given))} must"):
        load_learner("meta", given)


@pytest.fixture(scope="module")
def meta():
    return load_learner("meta")


def test_no_name_and_no_other_query_changes_an_answer(meta):
    episode, rng = numbered_episode(7, 0), np.random.default_rng(0)

    def renamed(names):
        return tuple(name[::-1] + "!" for name in names)

    study = tuple(Item(*map(renamed, item)) for item in episode.study)
    answers = tuple(item.response for item in episode.test)
    usual = meta.log_probabilities(episode.study, episode.queries, POOL, answers)
    other = meta.log_probabilities(
        study, (*map(renamed, episode.queries),), renamed(POOL), (*map(renamed, answers),)
    )
    np.testing.assert_array_equal(np.concatenate(usual), np.concatenate(other))
    alone = [ask(meta, episode.study, (query,), POOL, rng)[0] for query in episode.queries]
    assert ask(meta, episode.study, episode.queries, POOL, rng) == alone


@pytest.mark.slow
def test_it_samples_responses_as_often_as_it_says():
    learner, task = load_learner("meta-biased"), stimuli.CONFLICT[1]
    rng, count = np.random.default_rng(0), 400
    given = Counter(ask(learner, task.study, task.queries * count, task.pool, rng))
    for response, seen in given.most_common(3):
        logs = learner.log_probabilities(task.study, task.queries, task.pool, (response,))[0]
        chance = np.exp(logs.sum())
        assert abs(seen / count - chance) < 4 * np.sqrt(chance * (1 - chance) / count)


def test_the_weights_that_come_with_it_solve_the_papers_items_and_new_episodes(meta):
    def accuracy(episodes):
        rng = np.random.default_rng(0)
        given = ((ask(meta, e.study, e.queries, e.pool, rng), e.test) for e in episodes)
        return np.mean([g == i.response for each in given for g, i in zip(*each, strict=True)])

    assert accuracy([PAPERS]) >= 0.9
    assert accuracy(numbered_episode(7, number) for number in range(20)) > 0.8
