"""Holds the texts that participants read.

They are ours, because the paper describes its instructions and quiz without quoting them.
"""

from fastmapping.experiment.pages import Question

AGREE, DECLINE = "I agree", "I do not agree"
APPROVE, CHANGE = "These are my answers", "Change them"
NO_CONSENT_TEXT = (
    "This is a trial run, not for participants. The lab's consent text will stand here."
)

_AIM = (
    "This study is about how people learn to link inputs to outputs. Each input is a command in "
    "made-up words, and its output is a row of coloured circles."
)
_GUESS = "There is often more than one reasonable answer. Please give a reasonable guess."
_NO_AIDS = "Please work on your own, with no notes, pictures, software or other aids."
_COUNTS = dict(enumerate(("two", "three", "four", "five", "six", "seven", "eight"), 2))
_INSTRUCTIONS = {
    1: (
        _AIM,
        "{parts} you first study some commands, and we check that you know them by covering one at "
        "a time. Then you give the outputs of further commands. The ones that you studied stay on "
        "the screen.",
        _NO_AIDS,
    ),
    2: (
        _AIM,
        "There are 14 short rounds. Each shows a few commands with their outputs, and asks for the "
        "output of one command. Each round has a language of its own, so nothing carries over.",
        _GUESS,
        _NO_AIDS,
    ),
    3: (
        _AIM,
        "You will see seven commands on one page, with no examples, and give an output for each. "
        "You can change your answers until you approve them.",
        _GUESS,
        _NO_AIDS,
    ),
}
PRACTICE = (
    "Click, tap or drag circles from the pool into the box. Drag a circle in the box to move it, "
    "and click it to take it out. Reset empties the box.",
    "On a touch screen, hold a circle for a moment before you drag it.",
    "With a keyboard: Tab goes to a circle, Enter adds it or takes it out, and the left and right "
    "arrows move it within the box.",
    "To practise, copy this row.",
)
PRACTICE_AGAIN = "That was not quite the same row. Please try again."
QUIZ_AGAIN = "At least one answer was wrong. Please read this again."
LOOK = "Study these commands and their outputs. Next we will cover one at a time."
RECALL = "Give the covered output."
RIGHT, WRONG = "That is right.", "That is not right. Compare the two rows."
YOURS = "Your answer:"
BEFORE_TEST = "Now give the outputs of further commands. We will not say whether they are right."
TEST = "Give the output of the command below."
FREE_FORM = "Give a reasonable output for each command. You can change any of them as you go."
SUMMARY = "Please check your answers."
THANKS = "Thank you. Your answers are saved, and this is your completion code."

YES, NO = "Yes", "No"
_OUTPUT = Question(
    "output", "What is a command's output?", ("An English word", "A row of circles", "A number")
)
_AIDS = Question("aids", "May you take notes or use other aids?", (YES, NO))
# For each experiment, this maps each question to its right answer.
QUIZ = {
    experiment: {_OUTPUT: "A row of circles", Question("task", text, (YES, NO)): right, _AIDS: NO}
    for experiment, text, right in (
        (1, "Do the commands that you studied stay on the screen when you are tested?", YES),
        (2, "Does a word keep its meaning from one round to the next?", NO),
        (3, "Can a command have more than one reasonable answer?", YES),
    )
}
SURVEY_TEXT = "Your answers here do not change your completion code."
SURVEY = (
    Question(
        "aid",
        "Did you use any outside aid, such as notes, pictures, software or another person?",
        (YES, NO),
    ),
    Question("comments", "How did you go about the task? Any other comments? (optional)"),
)


def instructions(experiment: int, parts: int) -> tuple[str, ...]:
    """Return the paragraphs that introduce an experiment with this many stages or trials."""
    several = f"There are {_COUNTS.get(parts, parts)} parts, all with the same language. In each"
    start = several if parts > 1 else "There is one part. In it"
    return tuple(text.format(parts=start) for text in _INSTRUCTIONS[experiment])
