"""Real Chromium goes through the study as simulated participants, mostly on a phone with touch."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from tabs import PHONE, Tab, chromium
from visitors import Server, Visitor, read_as_text

from fastmapping.experiment.analysis import measure_participants

COMMENT = '=HYPERLINK("x"); <img src=x onerror=alert(1)>\nZoë, "quoted"'
DESKTOP = {}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(autouse=True)
def closed_afterwards(browser):
    yield
    for context in browser.contexts:
        context.close()


@pytest.fixture
def export(command, tmp_path):
    def run(server):
        out, roster = tmp_path / "out.csv", tmp_path / "roster.csv"
        assert (
            command(f"experiment export --db {server.db} --out {out} --roster {roster}").code == 0
        )
        table, ids = map(read_as_text, (out, roster))
        assert not any(name in out.read_text() for name in ids.recruitment_id)
        assert set(table.simulated) <= {"yes"}
        return table.merge(ids.drop(columns="simulated"))

    return run


def entered(rows):
    rows = rows[rows.phase.isin(["study", "catch", "test"])]
    return list(zip(rows.phase, rows.shown_instruction, rows.shown_response, strict=True))


def test_experiment_1_with_a_reload_a_failed_stage_and_one_missed_catch(browser, study, export):
    visitor = Visitor(failed_part=2, missed_catches=1, comment=COMMENT)
    tab = Tab(browser, study, "experiment=1&participant=5f3a9c")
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
    visitor, tab = Visitor(aid="Yes"), Tab(browser, study, "experiment=3")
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


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "finger"])
def test_circles_are_dragged_in_rearranged_and_out(browser, study, export, device):
    tab = Tab(browser, study, "experiment=2&participant=dragger", device)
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
    tab = Tab(browser, study, "experiment=2&participant=typist", DESKTOP)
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
    text = "Zgoda na udział w <b>badaniu</b>\r\n\r\nMożesz przerwać udział w każdej chwili."
    (tmp_path / "consent.txt").write_bytes(text.encode("cp1250"))
    server = Server(
        tmp_path / "s.db", "--consent", tmp_path / "consent.txt", "--completion-code", "C1"
    )
    try:
        assert "warning" not in server.log.read_text()
        tab = Tab(browser, server, "experiment=3&participant=unwilling")
        expect(tab.page.locator("main p")).to_have_text(text.split("\r\n\r\n"))
        tab.push("I do not agree")
        expect(tab.page.locator("main")).to_contain_text("has stored no answers")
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
    link = "experiment=2&participant=anna+lab@example.org"
    first = Tab(browser, study, link)
    second = Tab(browser, study, link, beside=first)
    second.screen()
    first.go_on(Visitor(), until="Practice")
    second.push("I do not agree")
    expect(second.page.locator("h1")).to_have_text("Practice")
    expect(second.main).to_contain_text("To have your answers deleted")
    assert set(export(study).recruitment_id) == {"anna+lab@example.org"}


def test_declining_in_a_second_browser_says_how_to_withdraw(browser, study, export):
    Tab(browser, study, "experiment=2&participant=anna").go_on(Visitor(), until="Quiz")
    second = Tab(browser, study, "experiment=2&participant=anna")
    second.push("I do not agree")
    expect(second.main).to_contain_text("what you gave there is still stored")
    expect(second.main).to_contain_text("give them your participant id: anna")
    assert list(export(study).phase) == ["consent", "practice"]


def test_nobody_agrees_to_a_text_that_they_did_not_see(browser, study, export, tmp_path):
    tab = Tab(browser, study, "experiment=2&participant=early")
    tab.screen()
    (tmp_path / "consent.txt").write_text("The real text.")
    study.restart("--consent", tmp_path / "consent.txt")
    tab.push("I agree")
    expect(tab.main).to_contain_text("The consent text has changed")
    expect(tab.main).to_contain_text("The real text.")
    assert export(study).empty
    tab.push("I agree")
    assert tab.screen()["title"] == "Instructions"


def test_links_that_cannot_start_say_why(browser, study):
    for query, message in (
        ("experiment=1&assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE", "preview"),
        ("experiment=1&PROLIFIC_PID={{%PROLIFIC_PID%}}", "not valid"),
        ("experiment=1&PROLIFIC_PID=", "not valid"),
        ("experiment=3PROLIFIC_PID=a", 'lacks an "&"'),
        ("experiment=3,participant=a", 'lacks an "&"'),
        ("participant=a", "names no experiment"),
        ("experiment=1&subject=a", 'has "subject" but no participant id'),
        ("experiment=1&STUDY_ID=7&SESSION_ID=8", "no participant id"),
        ("experiment=1&participant=a&participant=b", "two different participant ids"),
    ):
        expect(Tab(browser, study, query).page.locator("main")).to_contain_text(message)


def test_an_id_is_read_however_the_link_was_joined(browser, study, export):
    links = {
        "sim1": "experiment=1&amp;PROLIFIC_PID=sim1",
        "sim2": "experiment=1?PROLIFIC_PID=sim2",
        "sim3": "experiment=1&pid=sim3",
        "sim4": "experiment=1%26PROLIFIC_PID%3Dsim4",
        "sim5": "experiment=1&amp;amp;Participant-ID=sim5#top",
        "sim6": "experiment=1&PROLIFIC_PID={{%PROLIFIC_PID%}}&PROLIFIC_PID=sim6",
    }
    for link in links.values():
        Tab(browser, study, link).go_on(Visitor(), until="Instructions")
    assert set(export(study).recruitment_id) == set(links)


@pytest.mark.parametrize("code", ["C1A2B3", "each"])
def test_a_finished_participant_is_sent_back_to_prolific(browser, study, export, code):
    study.restart("--completion-code", code, "--change")
    link = "experiment=3&PROLIFIC_PID=5f3a9c&STUDY_ID=7e&SESSION_ID=8f"
    tab = Tab(browser, study, link)
    tab.go_on(Visitor())
    tab.page.wait_for_url("https://**/*")  # the tab answers this request itself
    (row,) = export(study).tail(1).itertuples()
    assert (row.finished, row.study_id, row.session_id) == ("yes", "7e", "8f")
    assert (row.code == code) == (code != "each")
    address = f"https://app.prolific.com/submissions/complete?cc={row.code}"
    assert tab.page.url == address
    tab.open(link)
    expect(tab.page.get_by_text("Return to Prolific")).to_have_attribute("href", address)


def test_the_second_answer_to_a_page_gets_a_notice(browser, study, export):
    link, visitor = "experiment=3&participant=twice", Visitor(comment="first")
    first = Tab(browser, study, link)
    first.go_on(visitor, until="Practice")
    second = Tab(browser, study, link, beside=first)
    second.enter(["RED"])
    first.go_on(visitor, until="Last questions")
    second.push("Continue")
    expect(second.page.locator(".notice")).to_contain_text("already answered in another tab")
    first.go_on(visitor)
    second.go_on(Visitor(comment="second"))
    expect(second.page.locator(".notice")).to_contain_text("not saved. You wrote here: second")
    assert export(study).response.iloc[-1] == "first"
    expect(first.page.locator(".notice")).to_have_count(0)
    expect(first.main).not_to_contain_text("Prolific")


def test_a_stale_tab_never_overwrites_a_draft(browser, study):
    link, visitor = "experiment=3&participant=twice", Visitor()
    first = Tab(browser, study, link)
    first.go_on(visitor, until="Practice")
    (pages_behind := Tab(browser, study, link, beside=first)).screen()
    one, two, *_ = first.go_on(visitor, until="Seven commands")["pool"]
    (same_page := Tab(browser, study, link, beside=first)).screen()
    first.enter([one, one])
    same_page.enter([two])
    pages_behind.enter(["RED"])
    first.page.reload(), same_page.page.reload()
    tabs = [first, same_page, Tab(browser, study, link, beside=first)]
    assert [tab.screen() and tab.box() for tab in tabs] == [[one, one], [two], [one, one]]


def test_a_forgotten_participant_starts_without_their_draft(browser, study, command):
    tab = Tab(browser, study, "experiment=3&participant=again")
    tab.go_on(Visitor(), until="Practice")
    tab.enter(["RED"])
    assert command(f"experiment forget again --db {study.db}").code == 0
    tab.page.reload()
    tab.go_on(Visitor(), until="Practice")
    assert tab.box() == []


@pytest.mark.parametrize(("right", "down"), [(0, -200), (0, 120), (160, -60)])
@pytest.mark.parametrize("start", [".box", ".pool"])
def test_a_swipe_from_a_circle_changes_no_answer(browser, study, start, right, down):
    tab = Tab(browser, study, "experiment=3")
    circles = tab.go_on(Visitor(), until="Seven commands")["pool"][:2]
    tab.enter(circles, row=3)
    circle = tab.page.locator(start).nth(3).locator(".circle").first
    circle.evaluate("(circle) => circle.scrollIntoView({ block: 'center' })")
    before = tab.page.evaluate("scrollY")
    tab.swipe(circle, right, down)
    if not right:
        tab.page.wait_for_function(f"() => (scrollY - {before}) / {-down} > 0.5")
    assert [tab.box(row) for row in range(7)] == [[], [], [], circles, [], [], []]


@pytest.mark.parametrize(
    ("experiment", "title", "device"),
    [
        (2, "Round 1", PHONE),
        (3, "Seven commands", PHONE | {"viewport": {"width": 320, "height": 568}}),
        (2, "Round 1", DESKTOP),
    ],
)
def test_nothing_moves_as_the_box_fills_and_a_full_one_says_so(
    browser, study, experiment, title, device
):
    tab = Tab(browser, study, f"experiment={experiment}", device)
    colour = tab.go_on(Visitor(), until=title)["pool"][0]
    parts = [tab.pool(colour), tab.page.locator(".box").first, tab.page.get_by_text("Continue")]
    before = [part.bounding_box() for part in parts]
    for _ in range(25):
        tab.enter([colour])
        assert [part.bounding_box() for part in parts] == before
    assert tab.box() == [colour] * 24
    expect(tab.page.locator("#trouble")).to_have_text(
        "The box is full: it holds at most 24 circles."
    )
    assert (
        tab.page.evaluate("document.documentElement.scrollWidth") == tab.page.viewport_size["width"]
    )


def test_a_long_press_counts_as_one_tap(browser, study):
    tab = Tab(browser, study, "experiment=2")
    tab.go_on(Visitor(), until="Practice")
    area = tab.pool("RED").bounding_box()
    tab.touch([(area["x"] + 20, area["y"] + 20)], holds=tab.pool("RED"))
    tab.enter(["BLUE"])
    assert tab.box() == ["RED", "BLUE"]


def test_a_disabled_button_gives_its_reason(browser, study):
    tab, visitor = Tab(browser, study, "experiment=3"), Visitor()
    for title, reason in (
        ("Practice", "The box needs at least one circle."),
        ("Quiz", "3 questions still need an answer."),
        ("Seven commands", "7 boxes still need a circle."),
        ("Summary", ""),
        ("Last questions", "One question still needs an answer."),
    ):
        tab.go_on(visitor, until=title)
        expect(tab.page.locator(".reason")).to_have_text(reason)
        expect(tab.page.locator(".buttons button").last).to_be_enabled(enabled=not reason)


def test_a_long_comment_is_not_cut_short(browser, study):
    tab = Tab(browser, study, "experiment=3")
    tab.go_on(Visitor(), until="Last questions")
    tab.page.locator("textarea").fill("x" * 2100)
    expect(tab.page.locator("textarea")).to_have_value("x" * 2100)
    expect(tab.page.locator(".reason")).to_contain_text("2100 characters, and may have 2000")


def test_study_items_behind_the_answer_are_pointed_out(browser, study):
    tab = Tab(browser, study, "experiment=1")
    tab.go_on(Visitor(), until="Part 4 of 4: test")
    tab.push("Continue")
    tab.page.set_viewport_size({"width": 390, "height": 664})
    expect(tab.page.locator(".more")).to_be_visible()
    tab.page.evaluate("scrollTo(0, 1e4)")
    expect(tab.page.locator(".more")).to_be_hidden()


def test_a_slow_server_is_announced_within_a_second(browser, study):
    tab, held = Tab(browser, study, "experiment=2"), []
    tab.page.clock.install(time=0)
    tab.page.reload()
    tab.go_on(Visitor(), until="Instructions")
    expect(tab.page.get_by_text("Continue")).to_be_enabled()
    tab.page.clock.pause_at(3600)  # from here the page's time passes only when we say so
    tab.page.route("**/api/**", lambda route: held.append(route))
    for act, word in ((lambda: tab.push("Continue"), "Saving…"), (tab.page.reload, "Loading…")):
        with tab.page.expect_request("**/api/**"):
            act()
        tab.page.clock.run_for(999)
        expect(tab.page.locator("#trouble")).to_have_text(word)
        held.pop().continue_()
        assert tab.screen()["title"] == "Practice"
        expect(tab.page.locator("#trouble")).to_be_empty()


def test_a_browser_that_lacks_newer_functions_gets_through(browser, study):
    lacks = "delete AbortSignal.timeout; delete Object.hasOwn; delete Array.prototype.at;"
    tab = Tab(browser, study, "experiment=3&participant=old", script=lacks)
    tab.go_on(Visitor())
    assert (len(tab.finish()), tab.errors) == (10, [])


def test_a_browser_that_cannot_run_the_study_says_what_to_do(browser, study):
    fail = "() { throw new DOMException('denied', 'SecurityError'); }"
    for script, advice in (
        (f"Object.defineProperty(window, 'localStorage', {{ get{fail} }})", "allow cookies"),
        (f"Storage.prototype.setItem = function {fail}", "allow cookies"),
        ("delete window.AbortController", "update the browser"),
    ):
        tab = Tab(browser, study, "experiment=3&participant=a", script=script)
        expect(tab.main).to_contain_text(advice)
    tab = Tab(browser, study, "experiment=3", PHONE | {"java_script_enabled": False})
    assert "switch on JavaScript" in tab.main.inner_text()


@pytest.mark.parametrize("links", [("", ""), ("&participant=anna", "&participant=ben")])
def test_back_never_shows_the_previous_persons_pages(browser, study, links):
    tab = Tab(browser, study, f"experiment=3{links[0]}")
    tab.go_on(Visitor(), until="Quiz")
    tab.open(f"experiment=3{links[1]}")
    tab.go_on(Visitor(), until="Practice")
    tab.enter(["RED"])
    for move in (tab.page.go_back, tab.page.reload):
        move()
        expect(tab.main).to_contain_text("belonged to an earlier visit")
    tab.page.go_forward()
    assert (tab.screen()["title"], tab.box()) == ("Practice", ["RED"])


def test_a_guests_address_from_the_history_starts_a_new_guest(browser, study, export):
    first = Tab(browser, study, "experiment=3")
    first.go_on(Visitor(), until="Quiz")
    second = Tab(browser, study, first.page.url.partition("?")[2], beside=first)
    assert second.screen()["title"] == "Consent"
    second.go_on(Visitor(), until="Instructions")
    assert export(study).recruitment_id.nunique() == 2


class KnowsTheGrammar(Visitor):
    """Knows the grammar of tests/data/stimuli.yaml, but fails to reverse in one item."""

    def guess(self, page, words):
        alone = {
            r["instruction"][0]: r["circles"] for r in page["shown"] if not r["instruction"][1:]
        }
        colours = [alone[word][0] for word in words if word in alone]
        if len(words) == 2:
            return colours * 2
        return colours if len(words) == 3 else [colours[1]] * 2 + [colours[0]] * 2


def test_a_study_with_other_words_and_another_grammar(browser, jspsych_archive, export, tmp_path):
    file = Path(shutil.copy(Path(__file__).parents[1] / "data/stimuli.yaml", tmp_path))
    server, visitor = Server(tmp_path / "own.db", "--stimuli", file), KnowsTheGrammar()
    try:
        tab = Tab(browser, server, "experiment=1&participant=LAB7")
        tab.go_on(visitor, until="Instructions")
        expect(tab.main).to_contain_text("There are two parts")
        tab.go_on(visitor, until="Part 2 of 2: study")
        server.restart("--stimuli", file)
        file.unlink()
        server.restart()
        tab.page.reload()
        tab.go_on(visitor, until="Part 2 of 2: test")
        tab.push("Continue")
        assert tab.screen()["pool"] == ["+mint", "</script>", "Navy", "sand"]
        expect(tab.pool("</script>")).to_have_css("background-color", "rgb(255, 105, 180)")
        assert tab.main.locator("img, script, b").count() == 0
        tab.go_on(visitor)
        tab.finish()
    finally:
        server.kill()
    assert tab.errors == []
    table = export(server)
    assert not table.stack().str.match("[-+=@]").any()
    table = table.replace("^'", "", regex=True)
    assert entered(table) == visitor.entered
    tested = table[table.phase == "test"].set_index("instruction")[["response", "correct"]]
    assert dict(zip(tested.index, tested.to_numpy().tolist(), strict=True)) == {
        "o');-- Zoë": ["Navy Navy", "yes"],
        r"=SUM(1,2) $\frac$ <img/src=x>": ["+mint </script>", "no"],
        r"=SUM(1,2) Zoë $\frac$ o');-- Zoë": ["Navy Navy +mint +mint", "yes"],
    }
    files = [tmp_path / name for name in ("measures", "shown", "counts", "stimuli")]
    measure_participants(tmp_path / "out.csv", *files)
    measures = read_as_text(files[0]).set_index("measure")
    counts = measures.loc[["accuracy all", "iconic errors"], ["hits", "total"]]
    assert counts.to_numpy().tolist() == [["2", "3"], ["1", "1"]]
