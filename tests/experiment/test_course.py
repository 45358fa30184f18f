"""The experiments' design, read off the pages as a participant meets them."""

from collections import Counter
from dataclasses import asdict

import numpy as np
import pytest
from visitors import Inducer, Visitor, walk

from fastmapping.errors import InputError
from fastmapping.experiment import wording
from fastmapping.experiment.course import Course
from fastmapping.experiment.pages import Answer
from fastmapping.experiment.plan import draw_plan
from fastmapping.instructions import stimuli
from fastmapping.instructions.assignment import Assignment


def phases(entries, phase):
    return [entry for entry in entries if entry.phase == phase]


@pytest.mark.parametrize("seed", range(5))
def test_experiment_1_follows_the_methods(seed):
    _, pages, entries = walk(1, Visitor(), seed)
    assert Counter(e.task for e in phases(entries, "study")) == {
        "fep": 2, "blicket": 2, "kiki": 2, "compositions": 10,
    }  # fmt: skip
    assert Counter(e.task for e in phases(entries, "catch")) == {
        "fep": 1, "blicket": 1, "kiki": 1, "compositions": 2,
    }  # fmt: skip
    tested = [tuple(entry.instruction.split()) for entry in phases(entries, "test")]
    assert sorted(tested) == sorted(item.instruction for item in stimuli.TEST)
    tests = [page for page in pages if page.title.endswith("test") and page.asked]
    assert [len(page.shown) for page in tests] == [6] * 8 + [14] * 7
    assert all(row.circles for page in tests for row in page.shown)
    assert len({page.pool for page in tests}) == 1 and len(tests[0].pool) == 6
    for page in (page for page in pages if page.title.endswith("study") and page.asked):
        covered = [row.instruction for row in page.shown if row.circles is None]
        assert covered == [page.asked[0].instruction]


def test_stages_words_colours_and_orders_are_drawn():
    plans = [draw_plan(1, np.random.default_rng(seed)) for seed in range(200)]
    assert len({tuple(block.task for block in plan.blocks) for plan in plans}) == 6
    assert {plan.blocks[3].task for plan in plans} == {"compositions"}
    assert {plan.blocks[0].shown_as["dax"] for plan in plans} == set(stimuli.WORDS[:9])
    assert {plan.blocks[0].shown_as["RED"] for plan in plans} == set(stimuli.COLOURS[:6])
    places = {plan.blocks[3].asked.index(stimuli.TEST[-1].instruction) for plan in plans}
    assert places == set(range(7))


def test_a_study_phase_ends_after_three_cycles():
    plan, pages, entries = walk(1, Visitor(failed_part=2))
    failed = [e for e in phases(entries, "study") if e.task == plan.blocks[1].task]
    assert [(e.attempt, e.correct) for e in failed] == [(n, False) for n in (1, 1, 2, 2, 3, 3)]
    feedback = [page for page in pages if page.text == (wording.WRONG,)]
    assert len(feedback) == 6
    assert all(page.shown[1].circles == 2 * page.shown[0].circles for page in feedback)


def test_experiment_2_has_the_models_trials_and_two_catch_trials():
    plan, pages, entries = walk(2, Visitor())
    assert {e.task for e in phases(entries, "test")} == {t.name for t in stimuli.BIAS_TRIALS}
    assert [entry.correct for entry in phases(entries, "catch")] == [True, True]
    rounds = [page for page in pages if page.title.startswith("Round")]
    assert (
        len(rounds)
        == len({block.model_dump_json(include={"shown_as"}) for block in plan.blocks})
        == 14
    )
    for block, page in zip(plan.blocks, rounds, strict=True):
        if block.task in stimuli.TASK_NAMED:
            task = Assignment(block.shown_as).apply(stimuli.TASK_NAMED[block.task])
            assert {(row.instruction, row.circles) for row in page.shown} == set(task.study)
            assert (page.pool, (page.asked[0].instruction,)) == (task.pool, task.queries)


def test_what_the_pages_show_suffices_for_the_right_answers():
    assert [entry.correct for entry in phases(walk(1, Inducer(), 3)[2], "test")] == [True] * 10


def test_no_page_holds_a_test_answer_or_reacts_to_one():
    plan, pages, _ = walk(1, Visitor(seed=1))
    assert walk(1, Visitor(seed=2, missed_catches=5))[1] == pages
    rename = Assignment(plan.blocks[0].shown_as).rename
    tested = {rename(item.instruction) for item in stimuli.TEST}
    rows = [row for page in pages for row in (*page.shown, *page.asked)]
    assert {row.circles for row in rows if row.instruction in tested} == {()}


def until(course, title):
    visitor = Visitor()
    while course.page.title != title:
        course.give(Answer(**visitor.answer(asdict(course.page))))
    return visitor.answer(asdict(course.page))


@pytest.fixture
def course():
    return Course(draw_plan(3, np.random.default_rng(0)), "CODE")


def test_practice_and_quiz_repeat_until_passed(course):
    right = until(course, "Practice")
    for attempt in (1, 2, 3, 4):
        (entry,) = course.give(Answer(**right | {"circles": [right["circles"][0][::-1]]}))
        assert (entry.attempt, entry.correct, course.page.title) == (attempt, False, "Practice")
    for _ in range(4):
        right = until(course, "Quiz")
        course.give(Answer(**right | {"fields": right["fields"] | {"aids": "Yes"}}))
        assert course.page.text[0] == wording.QUIZ_AGAIN
    course.give(Answer(**until(course, "Quiz")))
    assert course.page.title == "Seven commands"


def test_only_the_approved_free_form_page_counts(course):
    first = until(course, "Seven commands")
    assert {entry.phase for entry in course.give(Answer(**first))} == {"draft"}
    assert course.give(Answer(button=wording.CHANGE)) == []
    assert [list(row.circles) for row in course.page.asked] == first["circles"]
    second = [[course.page.pool[0]] * 5, *first["circles"][1:]]
    course.give(Answer(**first | {"circles": second}))
    approved = course.give(Answer(button=wording.APPROVE))
    assert [(e.phase, e.shown_response.split()) for e in approved] == [("test", c) for c in second]


def test_free_form_responses_have_the_time_and_shapes_of_their_own_page(course):
    given = until(course, "Seven commands")
    for milliseconds, button in ((50_000, wording.CHANGE), (9000, wording.APPROVE)):
        course.give(Answer(**given, milliseconds=milliseconds, shapes=True))
        approved = course.give(Answer(button=button, milliseconds=700))
    assert [(e.attempt, e.milliseconds, e.shapes) for e in approved] == [(2, 9000, True)] * 7


@pytest.mark.parametrize(
    "change",
    [{"button": "Skip"}, {"circles": []}, {"circles": [["BROWN"]]}, {"fields": {"aid": "No"}}],
)
def test_an_answer_that_the_page_cannot_give_is_refused(course, change):
    right = until(course, "Practice")
    with pytest.raises(InputError):
        course.give(Answer(**right | change))
    assert course.give(Answer(**right))[0].attempt == 1
