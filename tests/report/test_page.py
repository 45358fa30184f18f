"""The recorded report of `extended` and the smoke report, as a reviewer reads them in Chromium."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect
from project import ROOT
from tabs import chromium

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PAPER = {"viewport": {"width": 680, "height": 960}}  # A4 within margins of 15 mm
CENTRAL = "fcm.tower.agent-beats-autoencoder"
# Whatever reaches past the page's edge, or holds more than it shows.
CUT_OFF = """(width) => [...document.querySelectorAll("body *")].filter((each) => {
  const { left, right, height } = each.getBoundingClientRect();
  const hides = each.clientWidth && each.scrollWidth > each.clientWidth + 1;
  return height && (left < -1 || right > width + 1 || hides);
}).slice(0, 5).map((each) => each.outerHTML.slice(0, 200))"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(params=["recorded", "smoke"])
def run(request):
    if request.param == "recorded":
        return ROOT / "results/expected/extended"
    return request.getfixturevalue("built").results


@pytest.fixture
def opened(browser, run):
    errors = []

    def open_(anchor="", device=DESKTOP, **options):
        page = browser.new_context(offline=True, **device, **options).new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("requestfailed", lambda request: errors.append(request.url))
        page.goto((run / "report.html").as_uri() + anchor)
        return page

    yield open_
    for context in browser.contexts:
        context.close()
    assert errors == []


def shown(page):
    return set(page.locator(".finding:visible").evaluate_all("all => all.map((each) => each.id)"))


def by_id(page, name):
    return page.locator(f"[id='{name}']")


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_first_screen_has_each_papers_result_data_and_figure(opened, device, authors_data):
    page = opened(device=device)
    for part in (".result", ".rests", "img"):
        found = page.locator(f"#results {part}")
        expect(found).to_have_count(2)
        for each in found.all():
            expect(each).to_be_in_viewport(ratio=0.99)
    tops = [by_id(page, name).bounding_box()["y"] for name in ("failures", "claims", "run")]
    assert tops == sorted(tops)


def test_every_failure_is_listed_before_the_rest(opened, run):
    claims, page = pd.read_csv(run / "claims.csv"), opened()
    listed = page.locator("#failures li a:visible").evaluate_all("all => all.map((a) => a.hash)")
    failed = claims.id[claims.verdict.isin(["differs", "fails"])]
    assert {f"#{name}" for name in failed} <= set(listed)


def test_the_filter_shows_just_the_chosen_verdicts_sources_and_papers(opened, run):
    claims, page = pd.read_csv(run / "claims.csv"), opened()
    assert shown(page) == set(claims.id)
    page.select_option("[name=verdict]", label="did not hold")
    assert shown(page) == set(claims.id[claims.verdict.isin(["differs", "fails"])])
    expect(page.locator("#claims figure:visible")).to_have_count(0)
    page.select_option("[name=verdict]", "inconclusive")
    page.select_option("[name=source]", "tower")
    assert shown(page) == set(claims.query("verdict == 'inconclusive' and source == 'tower'").id)
    page.get_by_role("button", name="Show all").click()
    expect(page.locator("output")).to_have_text(f"{len(claims)} of {len(claims)} verdicts")
    page.select_option("[name=paper]", "instructions")
    assert shown(page) == set(claims.id[claims.id.str.startswith("instructions.")])


def test_a_link_leads_to_a_claim_with_all_its_sources_even_through_the_filter(opened):
    page = opened("#fcm.agent-beats-autoencoder")
    card = by_id(page, "fcm.agent-beats-autoencoder")
    expect(card).to_be_in_viewport(ratio=0.99)
    expect(card).to_contain_text("Section 3.2, Figure 6")
    first, second = (each.bounding_box() for each in card.locator(".finding").all())
    assert first["y"] == second["y"] > page.locator("#filter").bounding_box()["height"]
    page.select_option("[name=paper]", "instructions")
    expect(card).to_be_hidden()
    page.locator(f"#results a[href='#{CENTRAL}']").click()
    expect(by_id(page, CENTRAL)).to_be_in_viewport()


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_click_enlarges_a_figure_and_another_closes_it(opened, device):
    page = opened(device=device)
    small, large = page.locator("#results img").last, page.locator("dialog img")
    small.click()
    expect(large).to_have_attribute("src", small.get_attribute("src"))
    assert large.bounding_box()["width"] > 1.5 * small.bounding_box()["width"]
    page.get_by_role("button", name="Close").click()
    expect(large).to_be_hidden()


def test_a_figure_leads_to_its_values(opened, run):
    page = opened()
    with page.expect_download() as download:
        page.locator("[download='accuracy-tower.csv']").click()
    values = pd.read_csv(io.BytesIO(download.value.path().read_bytes()), dtype={"setting": str})
    drawn = values.query("encoder == 'curious' and concept == 'mean'").accuracy.item()
    scores = pd.read_csv(run / "concepts.csv").query("source == 'tower' and encoder == 'curious'")
    assert drawn == pytest.approx(100 * scores.accuracy.mean(), abs=0.002)


def test_the_keyboard_alone_enlarges_a_figure_and_filters(opened):
    page = opened()

    def tab_to(selector):
        for _ in range(200):
            page.keyboard.press("Tab")
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("figure button")
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#results button").first).to_be_focused()
    everything = shown(page)
    tab_to("[name=verdict]")
    page.keyboard.press("ArrowDown")
    assert shown(page) < everything
    tab_to("[type=reset]")
    page.keyboard.press("Enter")
    expect(page.locator(".finding:visible")).to_have_count(len(everything))


@pytest.mark.parametrize(("device", "media"), [(PHONE, "screen"), (PAPER, "print")])
def test_nothing_is_cut_off_on_a_phone_or_in_print(opened, run, device, media):
    page = opened(device=device)
    page.emulate_media(media=media)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")  # which opens every <details>
    assert page.evaluate(CUT_OFF, device["viewport"]["width"]) == []
    assert shown(page) == set(pd.read_csv(run / "claims.csv").id)
    expect(page.locator("#filter")).to_be_visible(visible=media == "screen")


def test_it_reads_without_scripts_and_says_how_it_was_made(opened, run):
    page = opened(java_script_enabled=False)
    expect(page.locator(".finding:visible")).to_have_count(len(pd.read_csv(run / "claims.csv")))
    expect(page.locator("#filter")).to_be_hidden()
    expect(page.locator("#run dt")).to_contain_text(["Command", "Commit", "Seeds", "Processor"])
    expect(page.locator("#run code")).to_contain_text("snakemake --cores all --config preset=")
