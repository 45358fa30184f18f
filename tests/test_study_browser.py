"""Real Chromium goes through each experiment, as simulated participants."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from visitors import Server, Visitor

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
COMMENT = '=HYPERLINK("x"); <img src=x onerror=alert(1)>\nZoë, "quoted"'
# The page in the shape that a Visitor reads, but taken from the screen.
READ_SCREEN = """() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const colours = (within) => all(".circle", within).map((each) => each.dataset.colour);
  const words = (row) => row.querySelector(".command").textContent.split(" ").filter(Boolean);
  return {
    title: document.querySelector("h1").textContent,
    shown: all(".shown li").map((row) => ({ instruction: words(row), circles: colours(row) })),
    asked: all(".asked").map((row) => ({ instruction: words(row) })),
    pool: all(".pool").slice(0, 1).flatMap(colours),
    questions: all(".question").map((each) => (
      { name: each.querySelector("[name]").name, text: each.firstChild.textContent })),
    buttons: all(".buttons button").map((each) => each.textContent),
  };
}"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


class Tab:
    def __init__(self, browser, server, query, **device):
        self.page, self.server = browser.new_context(**device).new_page(), server
        self.requests, self.errors = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("console", lambda note: self.errors.append(note.text))
        self.page.goto(f"{server.url}/?{query}")
        self.press = "tap" if device else "click"

    def screen(self):
        self.page.locator("h1").wait_for()
        return self.page.evaluate(READ_SCREEN)

    def box(self, row=0):
        circles = self.page.locator(".box").nth(row).locator(".circle")
        return circles.evaluate_all("(all) => all.map((each) => each.dataset.colour)")

    def pool(self, colour, row=0):
        return self.page.locator(".pool").nth(row).locator(f"[data-colour={colour}]")

    def enter(self, circles, row=0):
        for colour in circles:
            getattr(self.pool(colour, row), self.press)()

    def push(self, label):
        getattr(self.page.get_by_role("button", name=label, exact=True), self.press)()

    def go_on(self, visitor, until="Finished"):
        while not (screen := self.screen())["title"].startswith(until):
            answer = visitor.answer(screen)
            for row, circles in enumerate(answer["circles"]):
                self.enter(circles, row)
            for name, text in answer["fields"].items():
                if name == "comments":
                    self.page.fill("textarea", text)
                else:
                    self.page.check(f"[name={name}][value='{text}']")
            self.push(answer["button"])
            assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        return screen

    def drag(self, circle, onto, side):
        """To just inside that side of it, by mouse or by finger."""
        start, end = circle.bounding_box(), onto.bounding_box()
        x = end["x"] + (4 if side == "left" else end["width"] - 4)
        points = [(start["x"] + 20, start["y"] + 20), (x, end["y"] + 40), (x, end["y"] + 20)]
        if self.press == "click":
            self.page.mouse.move(*points[0])
            self.page.mouse.down()
            self.page.mouse.move(*points[2], steps=4)
            self.page.mouse.up()
            return
        devtools = self.page.context.new_cdp_session(self.page)
        for kind, (x, y) in zip(("touchStart", "touchMove", "touchMove"), points, strict=True):
            devtools.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def finish(self):
        """Returns the completion code."""
        assert {url.partition("//")[2].partition("/")[0] for url in self.requests} == {
            f"127.0.0.1:{self.server.port}"
        }
        return self.page.locator(".code").inner_text()


@pytest.fixture
def export(command, tmp_path):
    def run(server):
        out, roster = tmp_path / "out.csv", tmp_path / "roster.csv"
        assert (
            command(f"experiment export --db {server.db} --out {out} --roster {roster}").code == 0
        )
        table, ids = (pd.read_csv(f, dtype=str, keep_default_na=False) for f in (out, roster))
        assert not any(name in out.read_text() for name in ids.recruitment_id)
        assert set(table.simulated) <= {"yes"}
        return table.merge(ids[["participant", "recruitment_id", "code"]])

    return run


def entered(rows):
    rows = rows[rows.phase.isin(["study", "catch", "test"])]
    return list(zip(rows.phase, rows.shown_instruction, rows.shown_response, strict=True))


def test_experiment_1_with_a_reload_a_failed_stage_and_one_missed_catch(browser, study, export):
    visitor = Visitor(failed_part=2, missed_catches=1, comment=COMMENT)
    tab = Tab(browser, study, "experiment=1&PROLIFIC_PID=5f3a9c&STUDY_ID=7&SESSION_ID=8")
    before = tab.go_on(visitor, until="Part 3 of 4: test")
    tab.page.reload()
    assert tab.screen() == before
    tab.go_on(visitor)
    table = export(study)
    assert entered(table) == visitor.entered
    assert set(zip(table.recruitment_id, table.code, strict=True)) == {("5f3a9c", tab.finish())}
    assert table.response.iloc[-1] == f"'{COMMENT}"
    second = table.task[table.phase == "study"].unique()[1]
    failed = (table.task == second) & (table.phase == "test")
    assert list(table.excluded) == ["study phase" if each else "" for each in failed]
    assert tab.errors == []


def test_experiment_2_excludes_a_missed_catch_and_outlasts_the_server(browser, study, export):
    visitors = {"CAREFUL": Visitor(1), "CARELESS": Visitor(2, missed_catches=1)}
    for name, visitor in visitors.items():
        tab = Tab(browser, study, f"experiment=2&workerId={name}&assignmentId=3&hitId=4")
        answer = visitor.answer(tab.go_on(visitor, until="Round 5"))
        tab.enter(answer["circles"][0])
        study.kill()
        tab.push("Continue")
        expect(tab.page.locator("#trouble")).to_contain_text("we keep trying")
        study.start()
        tab.go_on(visitor)
    by_name = export(study).groupby("recruitment_id")
    assert {name: entered(rows) for name, rows in by_name} == {
        n: v.entered for n, v in visitors.items()
    }
    assert by_name.excluded.agg(set).to_dict() == {"CAREFUL": {""}, "CARELESS": {"catch trials"}}


def test_experiment_3_on_a_phone_with_shapes_a_reload_and_a_change(browser, study, export):
    visitor, tab = Visitor(aid="Yes"), Tab(browser, study, "experiment=3", **PHONE)
    tab.screen()
    tab.page.get_by_label("Mark the colours with shapes").tap()
    tab.go_on(visitor, until="Summary")
    tab.push("Change them")
    colour = tab.screen()["pool"][0]
    tab.enter([colour], row=6)
    tab.page.reload()
    tab.screen()
    shapes = "(all) => all.map((each) => getComputedStyle(each, '::after').clipPath)"
    assert len(set(tab.page.locator(".pool .circle").evaluate_all(shapes))) == 6
    tab.push("Continue")
    tab.go_on(visitor)
    table, (*kept, (_, words, circles)) = export(study), visitor.entered
    assert entered(table) == [*kept, ("test", words, f"{circles} {colour}")]
    assert set(table.shapes[table.phase == "test"]) == {"yes"}
    assert set(table.excluded) == {"outside aid"}
    assert set(table.code) == {tab.finish()}
    assert tab.errors == []


@pytest.mark.parametrize("device", [{}, PHONE], ids=["mouse", "finger"])
def test_circles_are_dragged_in_rearranged_and_out(browser, study, export, device):
    tab = Tab(browser, study, "experiment=2&participant=dragger", **device)
    tab.go_on(Visitor(), until="Practice")
    placed = tab.page.locator(".box .circle")
    expect(tab.page.get_by_role("button", name="Continue")).to_be_disabled()
    tab.enter(["TEAL", "TEAL"])
    tab.push("Reset")
    tab.drag(tab.pool("RED"), tab.page.locator(".box"), "right")
    tab.enter(["GREEN"])
    tab.drag(tab.pool("BLUE"), placed.nth(1), "left")
    assert tab.box() == ["RED", "BLUE", "GREEN"]
    tab.drag(placed.nth(0), placed.nth(2), "right")
    assert tab.box() == ["BLUE", "GREEN", "RED"]
    tab.drag(placed.nth(1), tab.page.locator("h1"), "left")
    tab.drag(tab.pool("TEAL"), tab.page.locator("h1"), "left")
    tab.push("Continue")
    tab.screen()
    assert export(study).shown_response.iloc[-1] == "BLUE RED"


def test_the_keyboard_alone_suffices(browser, study):
    tab = Tab(browser, study, "experiment=2&participant=typist")
    tab.go_on(Visitor(), until="Practice")
    for keys, box in (
        ("Tab Enter Tab Space Tab Enter", ["BLUE", "GREEN", "PURPLE"]),
        (
            "Shift+Tab Shift+Tab Shift+Tab ArrowLeft ArrowLeft ArrowLeft",
            ["PURPLE", "BLUE", "GREEN"],
        ),
        ("ArrowRight Delete", ["BLUE", "GREEN"]),
        ("Enter", ["BLUE"]),
    ):
        for key in keys.split():
            tab.page.keyboard.press(key)
        assert tab.box() == box
    expect(tab.page.get_by_role("button", name="Continue")).to_be_enabled()
    for key in [*["Tab"] * 8, "Enter"]:
        tab.page.keyboard.press(key)
    expect(tab.page.locator("main")).to_contain_text("Please try again")


def test_consent_is_the_labs_text_and_declining_stores_nothing(
    browser, tmp_path, export, jspsych_archive
):
    text = "Über <b>this</b> study\r\n\r\nYou may stop at any time."
    (tmp_path / "consent.txt").write_bytes(text.encode("cp1252"))
    server = Server(
        tmp_path / "s.db", "--consent", tmp_path / "consent.txt", "--completion-code", "C1"
    )
    try:
        assert "check its accents" in server.log.read_text()
        tab = Tab(browser, server, "experiment=3&participant=unwilling")
        expect(tab.page.locator("main p")).to_have_text(text.split("\r\n\r\n"))
        tab.push("I do not agree")
        expect(tab.page.locator("main")).to_contain_text("nothing was stored")
        assert export(server).empty
        tab = Tab(browser, server, "experiment=3&participant=willing")
        tab.go_on(Visitor())
        assert tab.finish() == "C1"
        other = Tab(browser, server, "experiment=3&participant=willing")
        other.push("I agree")
        expect(other.page.locator("main")).to_contain_text("already started")
    finally:
        server.kill()


def test_declining_in_a_second_tab_does_not_deny_what_the_first_stored(browser, study, export):
    first = Tab(browser, study, "experiment=2&participant=anna+lab@example.org")
    first.screen()
    second = first.page.context.new_page()
    second.goto(first.page.url)
    second.locator("h1").wait_for()
    first.go_on(Visitor(), until="Practice")
    second.get_by_role("button", name="I do not agree").click()
    expect(second.locator("h1")).to_have_text("Practice")
    assert set(export(study).recruitment_id) == {"anna+lab@example.org"}


def test_links_that_cannot_start_say_why(browser, study):
    for query, message in (
        ("experiment=1&assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE", "preview"),
        ("experiment=1&PROLIFIC_PID={{%PROLIFIC_PID%}}", "not valid"),
        ("experiment=1&PROLIFIC_PID=", "not valid"),
        ("participant=a", "names no experiment"),
    ):
        expect(Tab(browser, study, query).page.locator("main")).to_contain_text(message)
