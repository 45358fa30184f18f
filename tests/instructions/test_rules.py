"""Rule induction, against brute force."""

from collections import defaultdict
from itertools import combinations, permutations, product

import numpy as np
import pytest

from fastmapping.errors import InputError
from fastmapping.instructions import family, stimuli
from fastmapping.instructions.episodes import Item
from fastmapping.instructions.generate import numbered_episode
from fastmapping.instructions.grammar import words_of
from fastmapping.instructions.learners.induction import induce
from fastmapping.instructions.learners.rules import Rules

POOL = stimuli.COLOURS[:6]
QUERIES, ANSWERS = zip(*stimuli.TEST, strict=True)


def items(text):
    return tuple(Item(*map(words_of, each.split("="))) for each in text.split(","))


def grammars(posterior):
    for syntaxes, meanings in posterior.blocks:
        yield from (family.as_grammar(*each) for each in product(syntaxes, meanings))


def test_all_24_grammars_that_fit_experiment_1_solve_it():
    found = set(grammars(induce(stimuli.STUDY, len(POOL))))
    assert len(found) == 24
    assert {tuple(map(grammar.interpret, QUERIES)) for grammar in found} == {ANSWERS}


def test_it_solves_each_stage_from_what_people_saw_there():
    for stage in stimuli.CURRICULUM:
        given = Rules().respond(stage.study, stage.queries, stage.pool, np.random.default_rng(0))
        assert given == list(map(stimuli.answer, stage.queries))


def every_grammar(words, pool):
    """Each grammar of the family over these words, the first a primitive, with its prior."""
    for count in range(len(words)):
        for functions in (p for c in combinations(words[1:], count) for p in permutations(c)):
            primitives = [word for word in words if word not in functions]
            for shapes in product(family.SHAPES, repeat=count):
                syntax = tuple(map(family.Function, functions, shapes))
                options = [[((symbol,), 1 / len(pool)) for symbol in pool] for _ in primitives]
                for shape in shapes:
                    slots = [t for n in (2, 3) for t in product(range(len(shape)), repeat=n)]
                    options.append([(t, family.template_prior(t, len(shape))) for t in slots])
                for chosen in product(*options):
                    meanings, priors = zip(*chosen, strict=True)
                    lexicon = dict(zip((*primitives, *functions), meanings, strict=True))
                    prior = family.syntax_prior(syntax) * np.prod(priors)
                    yield family.as_grammar(syntax, lexicon), syntax, prior


@pytest.mark.parametrize(
    "study", ["a f b = X X", "a f b = X Y X", "a b f = X X X", "a f b = Y Y, a f a = X X"]
)
def test_the_posterior_equals_brute_force(study, monkeypatch):
    monkeypatch.setattr(family, "MOST_SLOTS", 3)
    induce.cache_clear()
    study, pool, query = items(study), ("X", "Y"), words_of("a b f b")
    expected = defaultdict(float)
    for grammar, syntax, prior in every_grammar("abf", pool):
        well_formed = all(family.parse(words, syntax) for words, _ in study)
        if well_formed and all(grammar.interpret(words) == symbols for words, symbols in study):
            expected[grammar.interpret(query) if family.parse(query, syntax) else ()] += prior
    assert len(expected) > 1
    for response, prior in expected.items():
        (logs,) = Rules().log_probabilities(study, (query,), pool, (response,))
        assert np.exp(logs.sum()) == pytest.approx(prior / sum(expected.values()))
    induce.cache_clear()


@pytest.mark.slow
def test_on_random_episodes_it_believes_a_grammar_that_fits_and_is_mostly_right():
    right = []
    for number in range(600):
        episode = numbered_episode(200, number)
        task = (episode.study, episode.queries, episode.pool)
        given = Rules().respond(*task, np.random.default_rng(0))
        believed = Rules().believe(*task, np.random.default_rng(0)).grammar
        assert all(believed.interpret(words) == symbols for words, symbols in episode.study)
        answered = [pair for pair in zip(episode.queries, given, strict=True) if pair[1]]
        assert all(believed.interpret(query) == response for query, response in answered)
        right += [each == item.response for each, item in zip(given, episode.test, strict=True)]
    assert np.mean(right) >= 0.95


def test_a_primitive_shown_alone_may_mean_several_symbols():
    study = items("a = X X Y, b = Z, c = Y, b twice = Z Z, c twice = Y Y, b and a = X X Y Z")
    given = Rules().respond(study, (("a", "twice"),), tuple("XYZ"), np.random.default_rng(0))
    assert given == [tuple("XXYXXY")]


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (items("a = X, a = Y"), "fit no grammar"),
        (items("walk = W, jump = J, walk left = L W, jump left = L J"), "`IN: walk left OUT: L W`"),
        (items("a = X, a f = " + "X " * 9), "fit no grammar"),
        (items("a b c d e f g h i j k l = X X X X X X X X"), "too many grammars open"),
        (items("a " * 17 + "= X"), "at most 16 words in an instruction, not 17"),
        (items(",".join(f"w{n} = X" for n in range(41))), "at most 40 different words"),
        (items("a = X") * 1001, "at most 1,000 study items"),
    ],
)
def test_it_says_when_it_cannot_help(study, message):
    with pytest.raises(InputError, match=message):
        induce(study, 6)


def test_an_answer_that_explodes_is_refused():
    study = items("a = X, b = Y, a f = X X, a b f = X Y X Y")
    with pytest.raises(InputError, match="more than 1,000 symbols"):
        Rules().respond(study, (("a", *"f" * 15),), ("X", "Y"), np.random.default_rng(0))
