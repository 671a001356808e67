"""Remakes the pictures in docs/images from a seeded demo. It needs Playwright, and Chromium on the path.

The thinking times differ from run to run. So do the cards at the table, because a table for people takes no seed.
"""

import contextlib
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

ARENA = [sys.executable, "-P", "-m", "arena"]
IMAGES = Path(__file__).parents[1] / "docs" / "images"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
WIDTH = 1200
START_S = 30
MOST_MOVES = 200
PAUSE_MS = 500  # before each move: the page takes two quick taps for one


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def serving_the_demo() -> Iterator[str]:
    """Gives the address of a site that shows the demo, as `demo`."""
    with tempfile.TemporaryDirectory() as home:
        demo = ["tournament", "run", "--name", "The sample bots", "--seed", "pictures", "--out", "results/demo"]
        subprocess.run([*ARENA, *demo], cwd=home, stdout=subprocess.DEVNULL, check=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        with subprocess.Popen([*ARENA, "serve", "--port", str(port), "--pace", "0"], cwd=home) as server:
            try:
                deadline = time.monotonic() + START_S
                while not is_listening(port):
                    if server.poll() is not None or time.monotonic() > deadline:
                        raise SystemExit("arena serve did not start")
                    time.sleep(0.1)
                yield f"http://127.0.0.1:{port}"
            finally:
                server.terminate()


def save(page: Page, name: str, height: int) -> None:
    page.set_viewport_size({"width": WIDTH, "height": height})
    page.mouse.move(0, 0)
    page.wait_for_timeout(500)  # for the cards' pictures to load
    page.screenshot(path=IMAGES / name, animations="disabled")
    print(IMAGES / name)


def picture_the_ranking(page: Page, site: str) -> None:
    page.goto(f"{site}/t/demo/")
    expect(page.get_by_role("heading", name="Head to head")).to_be_visible()
    save(page, "ranking.png", height=920)


def picture_a_replay(page: Page, site: str) -> None:
    page.goto(f"{site}/t/demo/")
    page.get_by_role("link", name="Matches", exact=True).click()
    page.get_by_role("link", name="r1t5m1", exact=True).click()  # the table without `random`
    page.goto(f"{page.url.partition('#')[0]}#deal=7&move=16")
    expect(page.locator("#log")).to_contain_text("plays")
    save(page, "replay.png", height=860)


def is_worth_a_picture(page: Page) -> bool:
    """Whether a deal has been scored, and the guest may play some of its cards, but not all."""
    has_scores = page.locator("#sheet tbody tr").count() > 0
    return has_scores and 1 < page.locator("button.legal").count() < page.locator(".seat.bottom .card").count()


def picture_a_table(page: Page, site: str) -> None:
    page.emulate_media(color_scheme="dark")
    page.goto(f"{site}/play/")
    page.get_by_label("Target").select_option("1000")
    page.get_by_label("Bombs").select_option("off")
    page.get_by_label("Second player").select_option("counter")
    page.get_by_label("Third player").select_option("greedy")
    page.get_by_role("button", name="Open the table").click()

    cards = page.locator("button.legal")
    buttons = page.get_by_role("button", name=re.compile("^(Pass|Agree|Declare)"))
    for _ in range(MOST_MOVES):
        expect(cards.or_(buttons).first).to_be_visible(timeout=START_S * 1000)
        page.wait_for_timeout(PAUSE_MS)
        if buttons.count():
            buttons.first.click()
        elif is_worth_a_picture(page):
            save(page, "table.png", height=780)
            return
        else:
            cards.first.press("Enter")
    raise SystemExit("the match reached no position worth a picture")


def main() -> None:
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        raise SystemExit("the pictures need Chromium on the path")
    with (
        serving_the_demo() as site,
        sync_playwright() as playwright,
        contextlib.closing(playwright.chromium.launch(executable_path=program, args=QUIET)) as browser,
    ):
        for picture in (picture_the_ranking, picture_a_replay, picture_a_table):
            picture(browser.new_page(viewport={"width": WIDTH, "height": 860}), site)


if __name__ == "__main__":
    main()
