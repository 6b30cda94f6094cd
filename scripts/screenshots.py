"""Retakes docs/screenshots from the demo: .venv/bin/python -m scripts.screenshots"""

import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.processes import QUIET_CHROMIUM, program, serving
from tests.services import ROOT


def signed_in(chromium: Browser, url: str, name: str) -> Page:
    page = chromium.new_page(base_url=url, viewport={"width": 375, "height": 720}, device_scale_factor=1.5)
    page.goto("/")
    page.get_by_role("button", name=name).click()
    return page


def take(page: Page, name: str) -> None:
    page.wait_for_load_state("networkidle")
    page.screenshot(path=ROOT / "docs" / "screenshots" / f"{name}.png")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder), "--demo") as site,
        sync_playwright() as play,
    ):
        chromium = play.chromium.launch(executable_path=program("chromium", "chromium"), args=QUIET_CHROMIUM)
        priya = signed_in(chromium, site.url, "Priya")
        take(priya, "home")
        priya.get_by_role("link", name="Me", exact=True).click()
        take(priya, "player")
        sam = signed_in(chromium, site.url, "Sam")
        sam.get_by_role("link", name="Go to the lobby").click()
        take(sam, "lobby")
        tv = chromium.new_page(viewport={"width": 1280, "height": 720})
        tv.goto(site.url)
        tv.get_by_role("link", name="The TV").click()
        take(tv, "tv")
        marta = signed_in(chromium, site.url, "Marta")
        marta.goto("/inbox/")
        marta.get_by_role("button", name="Admit").click()
        marta.goto("/inbox/")
        take(marta, "inbox")


if __name__ == "__main__":
    main()
