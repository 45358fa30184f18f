"""The stimuli of the paper's three experiments, in its own words and colours.

No learner imports this module, so none can know the answers.

Attributes:
    GRAMMAR: The grammar of Experiment 1.
    STUDY: The 14 study items of Experiment 1.
    TEST: The ten test items of Experiment 1, with their answers.
    CURRICULUM: The four stages of Experiment 1.
    BIAS_TRIALS: The 12 trials of Experiment 2.
    FREE_FORM: The one page of Experiment 3.
    TASKS: The tasks of all three experiments, in that order.
"""

from dataclasses import dataclass, replace

from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Grammar, Words, words_of

COLOURS = words_of("RED GREEN BLUE YELLOW TEAL PURPLE ORANGE BROWN")
# The first nine are in the authors' data. They did not release Experiment 2's other eleven.
WORDS = words_of(
    "dax wif lug zup fep blicket kiki tufa gazzer "
    "toma modi zav pilk norp bosa jick vunt sibu kreb yosh"
)
GRAMMAR = Grammar.parse(
    """
    dax -> RED
    wif -> GREEN
    lug -> BLUE
    zup -> YELLOW
    u1 fep -> [u1] [u1] [u1]
    u1 blicket u2 -> [u1] [u2] [u1]
    x1 kiki x2 -> [x2] [x1]
    u1 x1 -> [u1] [x1]
    """
)
RED, GREEN = COLOURS[:2]


@dataclass(frozen=True)
class Task:
    """What a participant has on the screen at one time.

    Attributes:
        experiment: The number of the experiment, from 1 to 3.
        name: The task's name in tables of responses.
        study: The items that are shown with their answers.
        queries: The instructions that are asked.
        pool: The colours that a response may use.
    """

    experiment: int
    name: str
    study: tuple[Item, ...]
    queries: tuple[Words, ...]
    pool: Words = COLOURS[:6]

    def asking(self, query: Words) -> "Task":
        """Return the same task with only this query."""
        return replace(self, queries=(query,))


def _instructions(text: str) -> tuple[Words, ...]:
    return tuple(map(words_of, text.split(",")))


def answer(instruction: Words) -> Words:
    """Return the colours that an instruction means in the grammar of Experiment 1."""
    meaning = GRAMMAR.interpret(instruction)
    assert meaning, instruction
    return meaning


def _shown(text: str) -> tuple[Item, ...]:
    return tuple(Item(words, answer(words)) for words in _instructions(text))


PRIMITIVES = _shown("dax, wif, lug, zup")
EXAMPLES = {
    "fep": _shown("lug fep, dax fep"),
    "blicket": _shown("lug blicket wif, wif blicket dax"),
    "kiki": _shown("lug kiki wif, dax kiki lug"),
    "compositions": _shown(
        "lug fep kiki wif, wif kiki dax blicket lug, lug kiki wif fep, wif blicket dax kiki lug"
    ),
}
STUDY = (*PRIMITIVES, *(item for items in EXAMPLES.values() for item in items))
CURRICULUM = (
    *(
        Task(1, function, PRIMITIVES + EXAMPLES[function], _instructions(queries))
        for function, queries in (
            ("fep", "zup fep"),
            ("blicket", "dax blicket zup, zup blicket lug"),
            ("kiki", "wif kiki zup, zup kiki dax"),
        )
    ),
    Task(
        1,
        "compositions",
        STUDY,
        _instructions(
            "lug kiki wif blicket zup, zup fep kiki lug, wif kiki zup fep,"
            "zup blicket zup kiki zup fep, zup blicket wif kiki dax fep"
        ),
    ),
)
TEST = tuple(Item(query, answer(query)) for stage in CURRICULUM for query in stage.queries)

# The keys are the size of the pool and the number of contradictions. A contradiction is a studied
# word that has the same meaning as an earlier one.
EXCLUSIVITY = {
    (pool, contradictions): Task(
        2,
        f"exclusivity {pool} {contradictions}",
        tuple(Item((word,), (RED,)) for word in WORDS[: contradictions + 1]),
        (("zup",),),
        COLOURS[:pool],
    )
    for pool in (2, 6)
    for contradictions in range(3)
}
_LONG_MEANINGS = (Item(("dax",), (RED,) * 3), Item(("wif",), (GREEN,) * 2))
CONCATENATION = tuple(
    Task(2, f"concatenation {number}", study, _instructions(query), COLOURS[:2])
    for number, study, query in (
        (1, PRIMITIVES[:2], "dax wif"),
        (2, PRIMITIVES[:2], "wif dax dax"),
        (3, _LONG_MEANINGS, "dax wif"),
    )
)
CONFLICT = tuple(
    Task(2, f"conflict {number}", PRIMITIVES[:2], (query,), COLOURS[:2])
    for number, query in enumerate(_instructions("zup, dax zup, dax zup wif"), 1)
)
BIAS_TRIALS = (*EXCLUSIVITY.values(), *CONCATENATION, *CONFLICT)

FREE_FORM = Task(
    3,
    "free form",
    (),
    _instructions("fep, fep fep, fep wif, zup fep, fep dax fep, fep dax kiki, kiki dax fep"),
)
TASKS = (*CURRICULUM, *BIAS_TRIALS, FREE_FORM)
TASK_NAMED = {task.name: task for task in TASKS}
