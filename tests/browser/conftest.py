from contextlib import nullcontext

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.club import browser
from tests.processes import QUIET_CHROMIUM, program

SMALL_TARGETS = """() => [...document.querySelectorAll("a[href], button, select, summary, input")]
    .filter((each) => !each.closest("p") && each.checkVisibility())
    .filter((each) => (each.closest("label") ?? each).getBoundingClientRect().height < 43.5)
    .map((each) => each.outerHTML)"""


class Phone:
    """One person's browser, at the narrowest width that the pages must fit."""

    def __init__(self, context):
        self.context, self.page, self.taps = context, context.new_page(), 0
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on(
            "console", lambda line: "Content Security Policy" in line.text and self.errors.append(line.text)
        )

    def open(self, path):
        self.page.goto(path)
        return self

    def tap(self, words, role="button", *, stays=False):
        with nullcontext() if stays else self.page.expect_navigation():
            self.page.locator("main").get_by_role(role, name=words).first.tap()
        self.taps += 1
        return self

    def sees(self, words):
        expect(self.page.locator("main")).to_contain_text(words, timeout=30_000)
        return self

    def check(self):
        """No accessibility violation, nothing too small to tap, and nothing off the side."""
        results = Axe().run(self.page)
        assert results.violations_count == 0, f"{self.page.url}\n{results.generate_report()}"
        assert self.page.evaluate(SMALL_TARGETS) == [], self.page.url
        assert (
            self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]
        ), self.page.url
        return self


@pytest.fixture
def phone(club, live_server, monkeypatch, settings):
    # Playwright keeps an event loop in this thread, which Django would take for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    path, phones = program("chromium", "chromium"), []
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)

        def phone(player=None, **options):
            options = {"viewport": {"width": 320, "height": 640}, "has_touch": True, **options}
            context = chromium.new_context(base_url=live_server.url, **options)
            if player:
                cookie = browser(player).cookies[settings.SESSION_COOKIE_NAME]
                context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])
            phones.append(Phone(context))
            return phones[-1].open("/")

        yield phone
        chromium.close()
    assert [error for each in phones for error in each.errors] == []
