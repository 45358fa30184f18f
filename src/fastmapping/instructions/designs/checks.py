"""Refuses a design that the battery or the study could not run as it is meant."""

from collections import Counter
from collections.abc import Iterable

from fastmapping._io.tables import MISSING, number
from fastmapping.errors import InputError
from fastmapping.instructions.designs.design import FEWEST_COLOURS, FEWEST_WORDS, Design, Stage
from fastmapping.instructions.grammar import VARIABLE, Rule
from fastmapping.instructions.responses import INVALID

MAX_WORDS, MAX_LETTERS, MAX_RULES, MAX_PATTERN = 100, 20, 50, 5
MAX_COLOURS = 8  # The study has this many shapes to mark colours with.
MAX_LENGTH = 16  # in words
MAX_CIRCLES = 24  # The longest response in the authors' data has 14 circles.
# Within these limits, a participant who fails every study phase still needs under 400 pages.
MAX_STAGES, MAX_RECALLED, MAX_TESTED = 8, 40, 60


def check_design(design: Design) -> None:
    """Raise an `InputError` that names the first thing that is wrong with a design."""
    _check_sizes(design)
    words, colours = design.drawn_from(2)
    for name in (*words, *colours):
        _check_name(name)
    _check_distinct("the name", (*words, *colours))
    _check_distinct("the shade", design.shades.values())
    _check_distinct("the stage", (stage.name for stage in design.stages))
    _check_distinct("a rule for", (" ".join(rule.pattern) for rule in design.grammar.rules))
    for rule in design.grammar.rules:
        _check_rule(rule, design)
    for stage in design.stages:
        try:
            _check_stage(stage, design)
        except InputError as error:
            raise InputError(f"in the stage `{stage.name:.40}`, {error}") from None


def _check_sizes(design: Design) -> None:
    words, colours = design.drawn_from(2)
    recalled = sum(len(each) > 1 for stage in design.stages for each in stage.study)
    for found, fewest, most, what in (
        (len(words), FEWEST_WORDS, MAX_WORDS, "words in `words` and `more_words` together"),
        (len(colours), FEWEST_COLOURS, MAX_COLOURS, "colours in `colours` and `more_colours`"),
        (len(design.colours), 2, MAX_COLOURS, "colours in `colours`"),
        (len(design.grammar.rules), 1, MAX_RULES, "rules"),
        (len(design.stages), 1, MAX_STAGES, "stages"),
        (recalled, 1, MAX_RECALLED, "study items of several words, counted in each stage"),
        (sum(len(stage.test) for stage in design.stages), 1, MAX_TESTED, "test items"),
    ):
        if not fewest <= found <= most:
            raise InputError(f"there must be {fewest} to {most} {what}, not {found:,}")


def _check_name(name: str) -> None:
    if not 0 < len(name) <= MAX_LETTERS or " " in name or not name.isprintable():
        fault = f"a name has 1 to {MAX_LETTERS} visible characters and no space"
    elif VARIABLE.fullmatch(name) or name.startswith("[") or "->" in name:
        fault = "a rule would read it as a variable or an arrow"
    elif number(name) is not None or name.lower() in MISSING:
        fault = "a spreadsheet would read it as a number, a truth value or an empty cell"
    elif (name,) == INVALID:
        fault = "it marks an invalid answer"
    else:
        return
    raise InputError(f"{name[:40]!r} cannot be a word or a colour, because {fault}")


def _check_distinct(what: str, names: Iterable[str]) -> None:
    """Capitals do not count, because an export is read without regard to them."""
    for name, count in Counter(name.lower() for name in names).items():
        if count > 1:
            raise InputError(f"{what} `{name:.80}` stands there twice")


def _check_rule(rule: Rule, design: Design) -> None:
    shown = f"the rule `{rule!s:.80}`"
    if len(rule.pattern) > MAX_PATTERN or not 0 < len(rule.template) <= MAX_CIRCLES:
        raise InputError(
            f"{shown} must have at most {MAX_PATTERN} parts before the ->, and 1 to {MAX_CIRCLES} "
            "after it"
        )
    slots = [f"[{part}]" for part in rule.pattern if VARIABLE.fullmatch(part)]
    for part in rule.pattern:
        if f"[{part}]" not in slots and part not in design.words:
            raise InputError(f"{shown} has `{part:.40}`, which is not in `words`")
    for part in rule.template:
        if part not in slots and part not in design.colours:
            raise InputError(
                f"{shown} gives `{part:.40}`, which is neither in `colours` nor a variable in "
                "brackets"
            )


def _check_stage(stage: Stage, design: Design) -> None:
    if not 0 < len(stage.name) <= 2 * MAX_LETTERS or not stage.name.isprintable():
        raise InputError(f"the name must have 1 to {2 * MAX_LETTERS} visible characters")
    if not stage.test or all(len(each) < 2 for each in stage.study):
        raise InputError("there must be a test item, and a study item of several words")
    if both := [each for each in stage.test if each in stage.study]:
        raise InputError(f"`{' '.join(both[0]):.80}` is both a study item and a test item")
    measured = ["all", "functions", "six words", *(f"stage {each.name}" for each in design.stages)]
    if pooled := [each for each in map(" ".join, stage.test) if each in measured]:
        raise InputError(f"`{pooled[0]}` cannot be a test item, because a measure has that name")
    _check_distinct("the item", map(" ".join, (*stage.study, *stage.test)))
    for words in (*stage.study, *stage.test):
        item = f"`{' '.join(words):.80}`"
        if not 0 < len(words) <= MAX_LENGTH:
            raise InputError(f"the item {item} must have 1 to {MAX_LENGTH} words")
        if unknown := [word for word in words if word not in design.words]:
            raise InputError(f"{item} has `{unknown[0]:.40}`, which is not in `words`")
        if (meaning := design.grammar.interpret(words)) is None:
            raise InputError(f"the grammar gives {item} no meaning, or one that is far too long")
        if len(meaning) > MAX_CIRCLES:
            raise InputError(f"{item} means {len(meaning)} circles, and at most {MAX_CIRCLES} fit")
