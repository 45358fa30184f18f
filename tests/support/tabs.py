"""A tab of real Chromium, in which a simulated participant clicks, taps and swipes."""

import json
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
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


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not on PATH")
    # It can find no host but the test's own server.
    options = ["--disable-gpu", "--no-proxy-server"]
    options.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=options)


class Tab:
    """A phone's, unless `device` says otherwise. `beside` is another tab of the same browser."""

    def __init__(self, browser, server, query, device=PHONE, beside=None, script=None):
        context = beside.page.context if beside else browser.new_context(**device)
        self.page, self.server = context.new_page(), server
        self.requests, self.errors = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("console", lambda note: self.errors.append(note.text))
        self.page.route("https://**/*", lambda route: route.fulfill(body="Another site"))
        if script:
            self.page.add_init_script(script)
        self.press, self.main = "tap" if device else "click", self.page.locator("main")
        self.open(query)

    def open(self, query):
        self.page.goto(f"{self.server.url}/?{query}")

    def screen(self):
        self.page.locator("h1").wait_for()
        return self.page.evaluate(READ_SCREEN)

    def box(self, row=0):
        circles = self.page.locator(".box").nth(row).locator(".circle")
        return circles.evaluate_all("(all) => all.map((each) => each.dataset.colour)")

    def pool(self, colour, row=0):
        return self.page.locator(".pool").nth(row).locator(f"[data-colour={json.dumps(colour)}]")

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
            width = self.page.evaluate("document.documentElement.scrollWidth")
            assert width <= self.page.viewport_size["width"]
            self.push(answer["button"])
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
        self.touch(points, holds=circle)

    def touch(self, points, holds=None):
        """A finger's real touch events. It first rests until the circle `holds` is lifted."""
        devtools = self.page.context.new_cdp_session(self.page)
        for n, (x, y) in enumerate(points):
            event = {"type": "touchMove" if n else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            devtools.send("Input.dispatchTouchEvent", event)
            if holds and not n:
                expect(holds).to_have_class("circle lifted")
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def swipe(self, circle, right, down):
        circle.evaluate("(circle) => circle.scrollIntoView({ block: 'center' })")
        area = circle.bounding_box()
        x, y = area["x"] + 20, area["y"] + 20
        self.touch([(x + right * n / 8, y + down * n / 8) for n in range(9)])

    def finish(self):
        """Returns the completion code."""
        assert {url.partition("//")[2].partition("/")[0] for url in self.requests} == {
            f"127.0.0.1:{self.server.port}"
        }
        return self.page.locator(".code").inner_text()
