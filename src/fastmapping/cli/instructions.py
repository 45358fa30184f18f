"""`fastmapping instructions`: runs learners on a user's episodes and the paper's experiments."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from fastmapping.cli import stimuli as stimuli_files
from fastmapping.errors import InputError

if TYPE_CHECKING:
    from fastmapping.instructions.episodes import Episode
    from fastmapping.instructions.learners.rules import Belief

app = typer.Typer(help="Learn instructions from a few examples.", no_args_is_help=True)
app.add_typer(stimuli_files.app, name="stimuli")

EpisodeFile = Annotated[
    Path,
    Argument(help="A file with *SUPPORT* and *QUERY* sections, or plain `IN: ... OUT: ...` lines."),
]
Learner = Annotated[
    str,
    Option(
        help="The learner: rules, biased, lstm, attention, a local Hugging Face language model as "
        "hf:NAME, or your own as module:name."
    ),
]
Arguments = Annotated[
    list[str] | None,
    Option(
        "--argument",
        metavar="NAME=VALUE",
        help="An argument for the learner's class. The value is JSON, or else plain text. "
        "Repeat it for several.",
    ),
]
Pool = Annotated[
    str,
    Option(help="The symbols to respond with, in quotes. Default: the file's, or those studied."),
]
Seed = Annotated[int, Option(min=0, help="The seed of every random choice.")]
ANY_POOL = "c1 c2 c3 c4 c5 c6"  # This pool is used for a file that names no symbol.
AS_JSON = {"True": "true", "False": "false", "None": "null"}
SURE = 0.9  # An answer whose posterior probability is below this is listed as in doubt.


@app.command()
def predict(
    episode: EpisodeFile,
    learner: Learner = "rules",
    queries: Annotated[
        Path | None, Option(help="A file of queries, in place of the episode's own.")
    ] = None,
    pool: Pool = "",
    seed: Seed = 0,
    arguments: Arguments = None,
) -> None:
    """Print the learner's response to each query. Answers in the file are never shown to it."""
    import numpy as np

    from fastmapping.instructions.episodes import Item
    from fastmapping.instructions.learners.protocol import ask, load_learner
    from fastmapping.instructions.learners.rules import Rules

    shown, model = _read(episode, pool, queries), load_learner(learner, _by_name(arguments))
    if not shown.queries:
        raise InputError(
            f"{episode} has no query: put some under *QUERY*, add lines with no answer to a plain "
            "file, or name a file of them with --queries"
        )
    task = (shown.study, shown.queries, shown.pool)
    responses = ask(model, *task, np.random.default_rng(seed))
    if isinstance(model, Rules):
        belief = model.believe(*task, np.random.default_rng(seed))
        print(f"The grammar that it believes:\n{belief.grammar}\n", file=sys.stderr)
        _list_doubts(belief, shown)
    print("\n".join(str(Item(*pair)) for pair in zip(shown.queries, responses, strict=True)))


@app.command()
def induce(episode: EpisodeFile, pool: Pool = "", seed: Seed = 0) -> None:
    """Print the grammar that the `rules` learner infers from the study items."""
    import numpy as np

    from fastmapping.instructions.learners import induction
    from fastmapping.instructions.learners.rules import Rules

    shown = _read(episode, pool)
    if not shown.study:
        raise InputError(f"{episode} has no study item")
    fitting = len(induction.induce(shown.study, len(shown.pool)))
    print(f"Grammars that fit the study items: {fitting:,}", file=sys.stderr)
    belief = Rules().believe(shown.study, shown.queries, shown.pool, np.random.default_rng(seed))
    _list_doubts(belief, shown)
    print(belief.grammar)


@app.command()
def generate(
    out: Annotated[Path, Option(file_okay=False, help="The folder for the episode files.")],
    count: Annotated[int, Option(min=1, max=1_000_000, help="The number of episodes.")] = 1,
    seed: Seed = 0,
) -> None:
    """Write random episodes, each with its own grammar, 14 study items and 10 queries."""
    from fastmapping._io.outputs import Outputs
    from fastmapping._runtime.progress import Progress
    from fastmapping.instructions.episodes import write_episode
    from fastmapping.instructions.generate import numbered_episode

    def path_of(number: int) -> Path:
        return out / f"{seed}-{number:06}.txt"

    outputs = Outputs("instructions generate", map(path_of, range(count)))
    progress = Progress("generate", count, "episodes")
    for number in range(count):
        with outputs.writing(path_of(number)) as path:
            write_episode(path, numbered_episode(seed, number))
        progress.update(number + 1)


@app.command()
def battery(
    learner: Learner = "biased",
    participants: Annotated[
        int | None,
        Option(
            min=1,
            max=100_000,
            help="The number of simulated participants. Default: 200; 10 for a language model; "
            "2 for a network, which takes a minute for each.",
        ),
    ] = None,
    seed: Seed = 0,
    out: Annotated[
        Path | None,
        Option(
            file_okay=False,
            help="A folder for battery.html, responses.csv and measures.csv. With it, the same "
            "command goes on where a stopped one left off.",
        ),
    ] = None,
    stimuli: Annotated[Path | None, Option(help=stimuli_files.HELP)] = None,
    arguments: Arguments = None,
) -> None:
    """Put a learner through the paper's three experiments, and compare it with people."""
    from fastmapping.instructions.designs.design import PAPER
    from fastmapping.papers.instructions.battery.running import Request, compare_with_people

    usual = 2 if learner in ("lstm", "attention") else 10 if learner.startswith("hf:") else 200
    design = stimuli_files.checked(stimuli) if stimuli else PAPER
    request = Request(learner, _by_name(arguments), design, participants or usual, seed)
    compare_with_people(request, out)


def _by_name(arguments: list[str] | None) -> dict[str, Any]:
    """Read the values of `--argument`."""
    values: dict[str, Any] = {}
    for argument in arguments or ():
        name, equals, text = argument.partition("=")
        if not (equals and name.isidentifier()):
            raise InputError(f"--argument takes NAME=VALUE, such as tries=3, not {argument[:60]!r}")
        if name in values:
            raise InputError(f"--argument gives {name} twice")
        try:
            # As text, Python's False would count as true.
            values[name] = json.loads(AS_JSON.get(text, text))
        except (ValueError, RecursionError):
            if text.startswith(("[", "{")):
                raise InputError(
                    f"the value of --argument {name} is not valid JSON: keep its double quotes by "
                    f"""putting single ones around it, as in '{name}=["a", "b"]'"""
                ) from None
            values[name] = text
    return values


def _list_doubts(belief: "Belief", shown: "Episode") -> None:
    doubts = [
        f"no study item settles `{word}`, so its meaning is a guess" for word in belief.guessed
    ]
    for query, response, support in zip(
        shown.queries, belief.responses, belief.support, strict=True
    ):
        if not response:
            doubts.append(f"`{' '.join(query)}` has no answer, since a function lacks an argument")
        elif support < SURE:
            doubts.append(f"the answer to `{' '.join(query)}` has a probability of {support:.2f}")
    for doubt in doubts:
        print(f"In doubt: {doubt}", file=sys.stderr)


def _read(path: Path, pool: str, queries: Path | None = None) -> "Episode":
    """Read an episode, and apply the options that replace its pool and its queries."""
    from dataclasses import replace

    from fastmapping.instructions.episodes import read_episode, read_queries

    episode = read_episode(path)
    studied = [symbol for item in episode.study for symbol in item.response]
    symbols = pool.replace(",", " ").split() or episode.pool or studied or ANY_POOL.split()
    if outside := [symbol for symbol in studied if symbol not in symbols]:
        raise InputError(
            f"{outside[0]} is in a study item of {path}, but not in the pool: {' '.join(symbols)}"
        )
    test = read_queries(queries) if queries else episode.test
    return replace(episode, test=test, pool=tuple(dict.fromkeys(symbols)))
