"""Finds the test items whose answers do not follow from the study items of their stage.

An item is settled if the grammars that fit those study items give its answer a high posterior
probability. The grammars are those of the family that `rules` searches.
"""

from collections import defaultdict
from collections.abc import Iterator

from fastmapping.errors import InputError
from fastmapping.instructions.designs.checks import MAX_CIRCLES
from fastmapping.instructions.designs.design import Design
from fastmapping.instructions.family import FEWEST_SLOTS, MOST_SLOTS, Meanings, Tree
from fastmapping.instructions.grammar import VARIABLE, Rule, Words
from fastmapping.instructions.learners.induction import MAX_FUNCTIONS, induce
from fastmapping.instructions.stimuli import Task

SETTLED = 0.9


def doubts(design: Design) -> Iterator[str]:
    """Yield a sentence for each test item that is not settled, or cannot be checked."""
    if outside := outside_family(design):
        yield (
            f"The grammar lies outside the family that this check searches, because {outside}. So "
            "the check may fail on a stage, or doubt an item that people would find clear. The "
            "learners `rules` and `biased` search the same family."
        )
    for stage in design.as_written:
        try:
            yield from _unsettled(stage, design)
        except InputError as error:
            yield f"The stage `{stage.name}` could not be checked, because {error}."


def outside_family(design: Design) -> str:
    """Say why the design's grammar is not in the family, or return "" if it is."""
    functions = []
    for place, rule in enumerate(design.grammar.rules):
        form = "".join(part[0] if VARIABLE.fullmatch(part) else "w" for part in rule.pattern)
        slots = tuple(f"[{part}]" for part in rule.pattern if VARIABLE.fullmatch(part))
        if form == "ux" and rule.template == slots:
            if any(len(later.pattern) > 1 for later in design.grammar.rules[place + 1 :]):
                return f"`{rule}` comes before a function"
        elif form != "w":
            if not _is_function(rule, form, slots):
                return (
                    f"`{rule}` is not a postfix or infix function that fills {FEWEST_SLOTS} to "
                    f"{MOST_SLOTS} slots with its arguments"
                )
            if rule.pattern[1] in functions or design.grammar.interpret(rule.pattern[1:2]):
                return f"`{rule.pattern[1]}` has more than one rule"
            functions.append(rule.pattern[1])
    return f"it has more than {MAX_FUNCTIONS} functions" if len(functions) > MAX_FUNCTIONS else ""


def _is_function(rule: Rule, form: str, slots: Words) -> bool:
    is_placed = form.replace("x", "u") in ("uw", "uwu")
    fits = FEWEST_SLOTS <= len(rule.template) <= MOST_SLOTS
    return is_placed and fits and set(rule.template) <= set(slots)


def _unsettled(stage: Task, design: Design) -> Iterator[str]:
    readings = induce(stage.study, len(stage.pool)).readings(stage.queries)
    studied = {word for item in stage.study for word in item.instruction}
    for number, query in enumerate(stage.queries):
        votes = defaultdict[Words | None, float](float)
        for reading in readings:
            votes[_meaning(reading.trees[number], reading.meanings)] += reading.probability
        right = design.answer(query)
        item = f"In the stage `{stage.name}`, the study items do not settle `{' '.join(query)}`"
        if new := [word for word in query if word not in studied]:
            yield f"{item}: none of them has the word `{new[0]}`."
        elif (support := votes.pop(right, 0)) < SETTLED:
            rival = max(votes, key=votes.__getitem__)
            other = f"`{' '.join(rival)}` has" if rival else "they leave it open with"
            yield (
                f"{item}: its answer `{' '.join(right)}` has a probability of {support:.2f}, and "
                f"{other} {votes[rival]:.2f}."
            )


def _meaning(tree: Tree | None, meanings: Meanings) -> Words | None:
    """Return what a parse means, or None if that takes a guess, or is too long to give."""
    if tree is None or (tree.word and tree.word not in meanings):
        return None
    entry = meanings[tree.word] if tree.word else (0, 1)
    if not tree.arguments:
        return tuple(map(str, entry))
    arguments, symbols = [_meaning(each, meanings) for each in tree.arguments], list[str]()
    for slot in entry:
        if (part := arguments[int(slot)]) is None:
            return None
        symbols += part
    return tuple(symbols) if len(symbols) <= MAX_CIRCLES else None
