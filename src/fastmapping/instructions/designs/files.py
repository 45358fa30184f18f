"""Reads and writes stimuli files. docs/formats.md describes them."""

import json
from pathlib import Path
from typing import Any, get_args

import yaml
from PIL import ImageColor
from pydantic import Field, ValidationError

from fastmapping._io.texts import read_text
from fastmapping._runtime.settings import Section, explain
from fastmapping.errors import InputError
from fastmapping.instructions.designs.checks import check_design
from fastmapping.instructions.designs.design import Design, Shuffled, Stage
from fastmapping.instructions.grammar import Grammar, Rule, words_of

VERSION = 1
MAX_CHARACTERS = 20_000  # An export holds the design in one cell, and Excel's take 32,767.
MAX_DEPTH = 4  # The items lie in a list, in a stage, in the list of stages, in the file.
COMMENTS = {
    "version": "`fastmapping instructions stimuli check FILE` checks a stimuli file like this one.",
    "shuffle": "What is drawn anew for each participant in Experiment 1.",
    "words": "The words of Experiments 1 and 3. The grammar need not use them all.",
    "more_words": "Experiment 2 draws from these too.",
    "colours": "The pool of Experiment 1. A shade is '#rrggbb' in quotes, or a CSS colour name.",
    "more_colours": "Experiment 2 draws from these too.",
    "grammar": "The first rule that fits applies. u1 stands for one word, and x1 for any string.",
    "stages": "The stages of Experiment 1. The grammar gives each item its answer.",
}


class WrittenStage(Section):
    name: str
    study: list[str]
    test: list[str]


class Written(Section):
    """The keys of a stimuli file."""

    version: int
    shuffle: list[Shuffled] = Field(default=list(get_args(Shuffled)))
    words: list[str]
    more_words: list[str] = Field(default=[])
    colours: dict[str, str]
    more_colours: dict[str, str] = Field(default={})
    grammar: list[str]
    stages: list[WrittenStage]


def read_design(path: Path) -> Design:
    """Read a stimuli file, or raise an `InputError` that says what is wrong with it."""
    if not path.is_file():
        raise InputError(f"there is no stimuli file at {path}")
    # Text from a web page or a word processor may have spaces that YAML takes for letters.
    text = read_text(path, megabytes=1).replace("\N{NO-BREAK SPACE}", " ")
    try:
        return _design(_load(text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def as_yaml(design: Design) -> str:
    """Return the text of a stimuli file, with a comment on each key."""
    parts = []
    for key, value in _content(design).items():
        # Lists of words and items share a line, and rules and colours get one each.
        flow = False if key in ("version", "colours", "more_colours", "grammar") else None
        text = yaml.safe_dump(
            {key: value}, default_flow_style=flow, sort_keys=False, allow_unicode=True, width=10**6
        )
        parts.append(f"# {COMMENTS[key]}\n{text}")
    return "\n".join(parts)


def as_json(design: Design) -> str:
    """Return the design on one line, as a database and an export hold it."""
    return json.dumps(_content(design), ensure_ascii=False)


def from_json(text: str) -> Design:
    """Read what `as_json` gave, or raise an `InputError`."""
    try:
        return _design(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the stored stimuli cannot be read: {error}") from None


class _Loader(yaml.BaseLoader):
    """Reads every value as text. Plain YAML would keep the last of two equal keys, silently."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set[str]()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                raise InputError(f"line {key.start_mark.line + 1} has `{name:.40}` a second time")
            seen.add(name)
        return super().construct_mapping(node, deep)


def _load(text: str) -> Any:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a stimuli file has at most {MAX_CHARACTERS:,} characters")
    try:
        depth = 0
        for event in yaml.parse(text, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            line = event.start_mark.line + 1 if event.start_mark else 1
            if depth > MAX_DEPTH:
                raise InputError(f"line {line} is nested more than {MAX_DEPTH} levels deep")
            # YAML would drop such a word from its item, and aliases can make a small file huge.
            if getattr(event, "anchor", None) or getattr(event, "tag", None):
                raise InputError(f"line {line} needs quotes around what starts with !, & or *")
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"line {line} is not valid YAML: {error.problem}") from None
    except InputError:
        raise
    except (yaml.YAMLError, OverflowError, ValueError):  # The last two come from a bad \U escape.
        raise InputError("it has a control character or an escape that YAML refuses") from None


def _design(content: Any) -> Design:
    if not isinstance(content, dict) or "version" not in content:
        raise InputError(
            "it has no line `version: 1`, so it is not a stimuli file. "
            "`fastmapping instructions stimuli paper` writes one to start from"
        )
    if str(content["version"]) != str(VERSION):
        raise InputError(
            f"this fastmapping reads version {VERSION}, not {content['version']!r:.20}"
        )
    try:
        written = Written.model_validate(content)
    except ValidationError as error:
        problems = explain(error, Written).splitlines()[:3]
        raise InputError("; ".join(f"{each.strip():.160}" for each in problems)) from None
    shades = written.colours | written.more_colours
    design = Design(
        words=tuple(written.words),
        more_words=tuple(written.more_words),
        colours=tuple(written.colours),
        more_colours=tuple(written.more_colours),
        shades={name: _shade(name, shade) for name, shade in shades.items()},
        grammar=Grammar(tuple(map(Rule.parse, written.grammar))),
        stages=tuple(
            Stage(
                " ".join(stage.name.split()),
                tuple(map(words_of, stage.study)),
                tuple(map(words_of, stage.test)),
            )
            for stage in written.stages
        ),
        shuffle=frozenset(written.shuffle),
    )
    check_design(design)
    return design


def _shade(name: str, text: str) -> str:
    try:
        red, green, blue = ImageColor.getrgb(text)  # type: ignore[misc]
        return f"#{bytes((red, green, blue)).hex()}"
    except ValueError:
        raise InputError(
            f"the colour `{name:.40}` needs a shade such as pink or '#d7191c', with its quotes, "
            f"not {text[:40]!r}"
        ) from None


def _content(design: Design) -> dict[str, Any]:
    return {
        "version": VERSION,
        "shuffle": [each for each in get_args(Shuffled) if each in design.shuffle],
        "words": list(design.words),
        "more_words": list(design.more_words),
        "colours": {name: design.shades[name] for name in design.colours},
        "more_colours": {name: design.shades[name] for name in design.more_colours},
        "grammar": list(map(str, design.grammar.rules)),
        "stages": [
            {"name": name, "study": [*map(" ".join, study)], "test": [*map(" ".join, test)]}
            for name, study, test in design.stages
        ],
    }
