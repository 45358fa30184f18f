"""The episodes that the meta-learner is trained on. The paper's grammar is never among them."""

from dataclasses import replace

import numpy as np

from fastmapping.instructions import family, stimuli
from fastmapping.instructions.episodes import Episode, Item
from fastmapping.instructions.generate import POOL, STUDY_ITEMS, TEST_ITEMS, random_episode
from fastmapping.instructions.grammar import CONCATENATION, VARIABLE, Grammar, Rule, Words

# Drawing a grammar's items is slow, so each is used a few times, with other items to study.
USES = 4
WITH_PRIMITIVES, CUT_SHORT = 0.5, 0.25  # the shares of lessons that show each alone, or few items
# Only 3% of random queries have three functions, which is too few to learn nesting from.
MORE_EPISODES, ODDS_A_FUNCTION = 2, 3
BIASED_ANSWERS, RANDOM_SYMBOLS = 0.2, 0.01  # as in Lake and Baroni (2023)


def course(seed: int, number: int, count: int, biases: bool, nested: bool) -> list[Episode]:
    """Return one stretch of a training's episodes.

    With `biases`, some answers are errors. With `nested`, queries of many functions are favoured.
    """
    rng = np.random.default_rng([seed, 1, number])  # no series of `instructions generate` has this
    drawn = [_draw(rng) for _ in range(-(-count // USES))]
    more = [_more_items(each, rng) if nested else [] for each in drawn]
    return [_lesson(drawn[n], more[n], rng, biases) for n in rng.permutation(count) // USES]


def _more_items(drawn: Episode, rng: np.random.Generator) -> list[Item]:
    episodes = (random_episode(rng, drawn.grammar) for _ in range(MORE_EPISODES))
    return [item for each in episodes for item in (*each.study, *each.test)]


def _lesson(drawn: Episode, more: list[Item], rng: np.random.Generator, biases: bool) -> Episode:
    assert drawn.grammar
    items = [*drawn.study, *drawn.test]
    items = [items[n] for n in rng.permutation(len(items))]
    if rng.random() < WITH_PRIMITIVES:
        alone = [
            Item(rule.pattern, rule.template)
            for rule in drawn.grammar.rules
            if len(rule.pattern) == 1
        ]
        items = [*dict.fromkeys(alone + items)]
    count = int(rng.integers(STUDY_ITEMS)) if rng.random() < CUT_SHORT else STUDY_ITEMS
    study, test = [items[n] for n in rng.permutation(count)], items[-TEST_ITEMS:]
    if more:
        unseen = [item for item in dict.fromkeys(test + more) if item not in study]
        test = _most_nested(unseen, drawn.grammar, rng)
    if biases:
        test = [Item(words, _as_people_do(words, drawn.grammar, rng)) for words, _ in test]
    return Episode(tuple(study), tuple(test), tuple(rng.permutation(POOL).tolist()), drawn.grammar)


def _most_nested(items: list[Item], grammar: Grammar, rng: np.random.Generator) -> list[Item]:
    functions = {rule.pattern[1] for rule in functions_of(grammar)}
    odds = ODDS_A_FUNCTION ** np.array([sum(w in functions for w in words) for words, _ in items])
    return [items[n] for n in rng.choice(len(items), TEST_ITEMS, False, odds / odds.sum())]


def functions_of(grammar: Grammar) -> list[Rule]:
    """Return the rules of the functions, in the order in which they are tried."""
    return [rule for rule in grammar.rules if len(rule.pattern) > 1 and rule != CONCATENATION]


def shape_and_template(rule: Rule) -> tuple[str, family.Template]:
    variables = [part for part in rule.pattern if VARIABLE.fullmatch(part)]
    shape = "".join(variable[0] for variable in variables)
    return shape, tuple(variables.index(slot[1:-1]) for slot in rule.template)


def is_like_the_papers(grammar: Grammar) -> bool:
    """Say whether it has the paper's three templates, whatever their names, shapes and order."""
    ours, papers = (
        sorted((len(shape), slots) for shape, slots in map(shape_and_template, functions_of(each)))
        for each in (grammar, stimuli.GRAMMAR)
    )
    return ours == papers


def _draw(rng: np.random.Generator) -> Episode:
    while is_like_the_papers((episode := random_episode(rng)).grammar):  # type: ignore[arg-type]
        pass
    return episode


def _as_people_do(words: Words, grammar: Grammar, rng: np.random.Generator) -> Words:
    """Now and then translate word by word, or with the arguments of some functions swapped."""
    draw, answer = rng.random(), grammar.interpret(words)
    if draw < BIASED_ANSWERS / 2:
        answer = tuple((grammar.interpret((word,)) or (_any(rng),))[0] for word in words)
    elif draw < BIASED_ANSWERS:
        rules = (_swapped(rule) if rng.random() < 0.5 else rule for rule in grammar.rules)
        answer = Grammar(tuple(rules)).interpret(words, 2 * family.MOST_SLOTS) or answer
    return tuple(_any(rng) if rng.random() < RANDOM_SYMBOLS else each for each in answer or ())


def _swapped(rule: Rule) -> Rule:
    if len(rule.pattern) < 3:
        return rule
    first, second = f"[{rule.pattern[0]}]", f"[{rule.pattern[2]}]"
    return replace(rule, template=tuple(second if s == first else first for s in rule.template))


def _any(rng: np.random.Generator) -> str:
    return POOL[rng.integers(len(POOL))]
