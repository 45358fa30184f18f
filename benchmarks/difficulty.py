"""Scores every candidate account of which items are hard, on Experiment 1 of the authors' data.

Each item is predicted by a fit to the other nine. `biased` has the candidate with the highest
log-likelihood. The last line repeats that choice without the item that it then predicts.
"""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from fastmapping.instructions.family import Tree
from fastmapping.instructions.fitting import Fitter
from fastmapping.instructions.learners.biased import COINS, Problem, chance
from fastmapping.instructions.responses import ITEMS, Sitting, sittings
from fastmapping.instructions.settings import BIASES
from fastmapping.instructions.stimuli import answer
from fastmapping.papers.instructions.dataset import PEOPLE_DATA
from fastmapping.papers.instructions.people import read_people


def depth(tree: Tree) -> int:
    return 1 + max(map(depth, tree.arguments)) if tree.arguments else 0


def functions(tree: Tree) -> int:
    return bool(tree.arguments) + sum(map(functions, tree.arguments))


# Each is 0 for an instruction such as `dax kiki lug`.
DIFFICULTIES = {
    "words": lambda words, tree: len(words) - 3,
    "symbols": lambda words, tree: len(answer(words)) - 2,
    "depth": lambda words, tree: depth(tree) - 1,
    "functions": lambda words, tree: functions(tree) - 1,
}
RAISED = {
    "random errors": ("slip", "confused"),
    "all errors": ("slip", "confused", "word_by_word", "unreversed"),
}
CANDIDATES = [
    (*each, confuses)
    for confuses in (False, True)
    for each in [("none", "no errors"), *product(DIFFICULTIES, RAISED)]
]


@dataclass
class Candidate:
    """Stands in for a `Problem`, with another way to set the chances of errors."""

    problem: Problem
    difficulty: str
    raised: str
    confuses: bool

    def __post_init__(self) -> None:
        tree = max(self.problem.readings, key=lambda each: each.probability).trees[0]
        measure = DIFFICULTIES.get(self.difficulty, lambda *_: 0)
        self.pool, self.level = self.problem.pool, measure(self.problem.queries[0], tree)

    def chances(self, parameters: dict) -> list[dict]:
        more, raised = parameters["difficulty"] * self.level, RAISED.get(self.raised, ())
        chances = {coin: chance(parameters[coin] + more * (coin in raised)) for coin in COINS}
        return [chances | ({} if self.confuses else {"confused": 1e-12})]


def main() -> None:
    people = [s for s in sittings(read_people(PEOPLE_DATA.fetch())) if s.task.experiment == 1]
    right = [Sitting(task, (answer(*task.queries),), n) for n, task in enumerate(ITEMS[1])]
    by_item = [[s for s in people if s.unit == n] for n in range(len(right))]
    accuracy = [np.mean([s == right[n] for s in its]) for n, its in enumerate(by_item)]
    fitter = Fitter(people, BIASES)
    models = dict(fitter.models)

    def use(candidate: tuple) -> None:
        fitter.models = {k: (Candidate(p, *candidate), paths) for k, (p, paths) in models.items()}

    def held_out(*items: int) -> list[tuple[float, float]]:
        fit = fitter.fit([s for s in people if s.unit not in items])
        sure = fit | {"lapse": -30}  # simulated participants have no lapse
        return [
            (sum(fitter.nats(s, fit) for s in by_item[n]), np.exp(fitter.nats(right[n], sure)))
            for n in items
        ]

    outer = np.zeros((len(CANDIDATES), len(right), 2))
    inner = np.zeros((len(CANDIDATES), len(right)))  # the nats of the nine others, without an item
    for number, candidate in enumerate(CANDIDATES):
        use(candidate)
        outer[number] = [held_out(n)[0] for n in range(len(right))]
        for one, other in combinations(range(len(right)), 2):
            inner[number, [other, one]] += [nats for nats, _ in held_out(one, other)]
        report(candidate, outer[number], accuracy)
    report("chosen anew for each item", outer[inner.argmax(0), range(len(right))], accuracy)


def report(name: object, by_item: np.ndarray, accuracy: list[float]) -> None:
    correlation = np.corrcoef(by_item[:, 1], accuracy)[0, 1]
    print(f"{name}: {by_item[:, 0].sum():.1f} nats, r = {correlation:.2f}", flush=True)


if __name__ == "__main__":
    main()
