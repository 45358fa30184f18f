"""The meta-learner beside `rules`, on the paper's items and on kinds of grammar that it never saw.

An argument names a file of weights to use in place of the one that comes with the package.
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fastmapping.errors import InputError
from fastmapping.instructions import stimuli
from fastmapping.instructions.assignment import Assignment
from fastmapping.instructions.designs.design import PAPER
from fastmapping.instructions.episodes import Episode, Item
from fastmapping.instructions.generate import POOL, random_episode, random_grammar
from fastmapping.instructions.grammar import Grammar, Rule
from fastmapping.instructions.intervals import share
from fastmapping.instructions.learners.protocol import Learner, load_learner
from fastmapping.instructions.meta.lessons import functions_of

EPISODES = 1000


def papers(rng: np.random.Generator) -> Iterator[Episode]:
    """All 14 study items and the ten test items, under random names and in random order."""
    for _ in range(EPISODES):
        rename = Assignment.draw(1, rng, PAPER).rename
        study, test = (
            [Item(*map(rename, i)) for i in each] for each in (stimuli.STUDY, stimuli.TEST)
        )
        yield Episode(tuple(study[n] for n in rng.permutation(len(study))), tuple(test), POOL)


def prefixed(rule: Rule, grammar: Grammar) -> Rule:
    is_postfix = rule in functions_of(grammar) and len(rule.pattern) == 2
    return replace(rule, pattern=rule.pattern[::-1]) if is_postfix else rule


def adding(rule: Rule, grammar: Grammar) -> Rule:
    is_first = rule == functions_of(grammar)[0]
    return replace(rule, template=(*rule.template, POOL[0])) if is_first else rule


def doubled(rule: Rule, grammar: Grammar) -> Rule:
    return replace(rule, template=(*rule.template, POOL[0])) if rule == grammar.rules[0] else rule


def outside(change, rng: np.random.Generator) -> Iterator[Episode]:
    """The items come from a changed grammar. Each episode holds the grammar before the change."""
    for _ in range(EPISODES):
        grammar = changed = None
        while changed == grammar:
            grammar = random_grammar(rng)
            changed = Grammar(tuple(change(rule, grammar) for rule in grammar.rules))
        yield replace(random_episode(rng, changed), grammar=grammar)


def hits(learner: Learner, episode: Episode, rng: np.random.Generator) -> int:
    try:
        given = learner.respond(episode.study, episode.queries, episode.pool, rng)
    except InputError:  # `rules` refuses study items that no grammar of its family fits
        return 0
    return sum(each == item.response for each, item in zip(given, episode.test, strict=True))


def main() -> None:
    rng = np.random.default_rng(0)
    learners = {"meta": load_learner("meta", dict.fromkeys(["weights"], *sys.argv[1:2]))}
    learners["rules"] = load_learner("rules")
    sets = {
        "the paper's ten items": papers(rng),
        "prefix functions": outside(prefixed, rng),
        "a function that adds a symbol": outside(adding, rng),
        "a primitive of two symbols": outside(doubled, rng),
    }
    for title, stream in sets.items():
        episodes = list(stream)
        if same := [e.grammar.interpret(w) == r for e in episodes if e.grammar for w, r in e.test]:
            print(f"{title}, the grammar before the change: {100 * np.mean(same):.1f}%")
        for name, learner in learners.items():
            started = time.process_time()
            right = [hits(learner, episode, rng) for episode in episodes]
            seconds = (time.process_time() - started) / len(episodes)
            found = share(name, right, [len(each.test) for each in episodes])
            ends = f"[{100 * found.low:.1f}, {100 * found.high:.1f}]"
            print(f"{title}, {name}: {100 * found.value:.1f}% {ends}, {seconds:.3f} s", flush=True)


if __name__ == "__main__":
    main()
