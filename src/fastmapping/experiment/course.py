"""Defines the pages of each experiment in order, as the paper's Methods describe them.

The server stores only a participant's plan and their answers so far. It finds the current page by
replaying those answers.
"""

from collections.abc import Generator, Iterable
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from fastmapping.experiment import wording
from fastmapping.experiment.entries import Entry, Phase
from fastmapping.experiment.pages import Answer, Page, Row
from fastmapping.experiment.plan import Block, Plan, right_answers
from fastmapping.instructions.assignment import Assignment
from fastmapping.instructions.grammar import Words

T = TypeVar("T")
Pages = Generator[Page, Answer, T]


class Course:
    """One participant's way through an experiment.

    Args:
        plan: The words, colours and orders that were drawn for the participant.
        code: The completion code that the last page shows.
        answers: The answers so far. They are replayed, after which `page` is the current page.
    """

    def __init__(self, plan: Plan, code: str, answers: Iterable[Answer] = ()) -> None:
        self.plan, self.code = plan, code
        self.step = 0  # This counts the pages that have been answered.
        self._noted: list[Entry] = []
        # This is what the browser measured on the page that was just answered.
        self._measured: dict[str, Any] = {}
        self._pages = self._whole_study()
        self.page = next(self._pages)
        for answer in answers:
            self.give(answer)

    def give(self, answer: Answer) -> list[Entry]:
        """Answer the current page and go to the next. Return the entries that the answer adds."""
        answer.check(self.page)
        self._noted = []
        self._measured = {"shapes": answer.shapes, "milliseconds": answer.milliseconds}
        self.page = self._pages.send(answer)
        self.step += 1
        return self._noted

    def _note(self, phase: Phase, **fields: Any) -> None:
        self._noted.append(Entry(phase, **fields, **self._measured))

    def _whole_study(self) -> Pages[None]:
        yield from self._introduction()
        run = {1: self._stage, 2: self._test, 3: self._free_form}[self.plan.experiment]
        name = {1: "Part {} of {}", 2: "Round {} of {}", 3: "Seven commands"}[self.plan.experiment]
        for number, block in enumerate(self.plan.blocks, 1):
            yield from run(block, name.format(number, len(self.plan.blocks)))
        answer = yield Page("Last questions", (wording.SURVEY_TEXT,), questions=wording.SURVEY)
        for question in wording.SURVEY:
            self._note("survey", instruction=question.name, response=answer.fields[question.name])
        yield Page("Finished", (wording.THANKS,), buttons=(), code=self.code)

    def _introduction(self) -> Pages[None]:
        instructions = wording.instructions(self.plan.experiment, len(self.plan.blocks))
        yield Page("Instructions", instructions)
        yield from self._practice()
        quiz = wording.QUIZ[self.plan.experiment]
        for attempt in count(1):
            answer = yield Page("Quiz", questions=tuple(quiz))
            for question, right in quiz.items():
                given = answer.fields[question.name]
                fields = {"instruction": question.name, "response": given}
                self._note("quiz", attempt=attempt, correct=given == right, **fields)
            if all(entry.correct for entry in self._noted):
                return
            yield Page("Instructions", (wording.QUIZ_AGAIN, *instructions))

    def _practice(self) -> Pages[None]:
        model = Row((), self.plan.practice)
        page = Page("Practice", wording.PRACTICE, (model,), (Row(()),), self.plan.practice_pool)
        for attempt in count(1):
            (given,) = (yield page).circles
            correct = given == self.plan.practice
            self._note("practice", attempt=attempt, shown_response=" ".join(given), correct=correct)
            if correct:
                return
            page = replace(page, text=(wording.PRACTICE_AGAIN, *wording.PRACTICE))

    def _stage(self, block: Block, title: str) -> Pages[None]:
        yield from self._study(block, f"{title}: study")
        yield Page(f"{title}: test", (wording.BEFORE_TEST,))
        yield from self._test(block, f"{title}: test")

    def _study(self, block: Block, title: str) -> Pages[None]:
        names, meanings = Assignment(block.shown_as), dict(block.study)
        yield Page(title, (wording.LOOK,), _examples(block))
        for attempt, cycle in enumerate(block.cycles, 1):
            all_right = True
            for covered in cycle:
                words, meaning = names.rename(covered), names.rename(meanings[covered])
                shown = _examples(block, covered)
                page = Page(title, (wording.RECALL,), shown, (Row(words),), _pool(block))
                (given,) = (yield page).circles
                self._note_circles("study", block, covered, given, attempt)
                all_right &= given == meaning
                if given == meaning:
                    yield Page(title, (wording.RIGHT,), (Row(words, meaning),))
                else:
                    rows = (Row(words, meaning), Row((wording.YOURS,), given))
                    yield Page(title, (wording.WRONG,), rows)
            if all_right:
                return

    def _test(self, block: Block, title: str) -> Pages[None]:
        """Ask for each instruction of a block, with no feedback.

        A catch trial looks like any other trial, and no later page depends on the response.
        """
        for instruction in block.asked:
            asked = Row(Assignment(block.shown_as).rename(instruction))
            page = Page(title, (wording.TEST,), _examples(block), (asked,), _pool(block))
            (given,) = (yield page).circles
            is_catch = instruction in dict(block.study)
            self._note_circles("catch" if is_catch else "test", block, instruction, given)

    def _free_form(self, block: Block, title: str) -> Pages[None]:
        words = list(map(Assignment(block.shown_as).rename, block.asked))
        rows = tuple(map(Row, words))
        for attempt in count(1):
            answer = yield Page(title, (wording.FREE_FORM,), asked=rows, pool=_pool(block))
            for instruction, circles in zip(block.asked, answer.circles, strict=True):
                self._note_circles("draft", block, instruction, circles, attempt)
            draft = self._noted
            rows = tuple(map(Row, words, answer.circles))
            buttons = (wording.CHANGE, wording.APPROVE)
            verdict = yield Page("Summary", (wording.SUMMARY,), rows, buttons=buttons)
            if verdict.button == wording.APPROVE:
                self._noted = [entry._replace(phase="test") for entry in draft]
                return

    def _note_circles(
        self, phase: Phase, block: Block, instruction: Words, given: Words, attempt: int = 1
    ) -> None:
        names = Assignment(block.shown_as)
        targets = right_answers(self.plan.experiment, block.study, dict(self.plan.answers))
        self._note(
            phase,
            task=block.task,
            attempt=attempt,
            instruction=" ".join(instruction),
            response=" ".join(names.undo(given)),
            correct=names.undo(given) == targets[instruction] if instruction in targets else None,
            shown_instruction=" ".join(names.rename(instruction)),
            shown_response=" ".join(given),
        )


def _examples(block: Block, covered: Words = ()) -> tuple[Row, ...]:
    """Return the study items as the participant sees them, with one meaning perhaps covered."""
    rename = Assignment(block.shown_as).rename
    return tuple(
        Row(rename(words), None if words == covered else rename(meaning))
        for words, meaning in block.study
    )


def _pool(block: Block) -> Words:
    """Return the colours on offer. They are sorted, so that their order gives no hint."""
    return tuple(sorted(Assignment(block.shown_as).rename(block.pool)))
