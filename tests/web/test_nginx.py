"""The manual's own command and nginx configuration, with only names, ports and files changed for this machine."""

import re
import shlex
import shutil

import pytest
from playwright.sync_api import expect

from tests.support import ROOT, serving
from tests.web.nginx import READ_TIMEOUT, free_port, proxy_from

pytestmark = pytest.mark.long
MANUAL = (ROOT / "docs" / "site.md").read_text(encoding="utf-8")
# Whether a stream of its own is still open after so many seconds.
STREAM_LASTS = """(seconds) => new Promise((resolve) => {
  const stream = new EventSource(`${location.pathname}/events`);
  const end = (lasted) => { stream.close(); resolve(lasted); };
  stream.onerror = () => end(false);
  setTimeout(end, seconds * 1000, true);
})"""


@pytest.fixture
def site(demo, tmp_path):
    shutil.copytree(demo, tmp_path / "results" / "cup")
    (flags,) = re.findall(r"^arena serve (--root-path .*)$", MANUAL, flags=re.MULTILINE)
    port = free_port()
    with (
        serving(*shlex.split(flags), "--pace", 0, cwd=tmp_path) as arena_address,
        proxy_from(MANUAL, tmp_path, port, arena_address),
    ):
        yield f"https://127.0.0.1:{port}/thousand/"


def read_the_results(page):
    page.locator('a[href="t/cup/"]').click()
    page.locator("#ranking").get_by_role("link", name="greedy").click()
    expect(page.locator("h1")).to_have_text("greedy")
    page.get_by_role("link", name="Matches", exact=True).click()
    page.get_by_role("link", name="r1t1m1", exact=True).click()
    expect(page.locator(".seat .card").first).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile("#deal=2"))


def play_a_move(page):
    page.get_by_role("link", name="Play", exact=True).click()
    page.wait_for_load_state()
    for rival in page.locator(".rival:visible select").all():
        rival.select_option("greedy")
    page.get_by_role("button", name="Open the table").click()
    offer = page.locator("button.legal, #actions button:text-is('Pass')").first
    expect(offer).to_be_visible(timeout=60_000)
    assert page.evaluate(STREAM_LASTS, READ_TIMEOUT + 2)
    before = page.locator("#log").text_content()
    with page.expect_response(re.compile("/move$")) as answer:
        offer.press("Enter")
    assert answer.value.ok
    expect(page.locator("#log")).not_to_have_text(before)


def test_the_whole_site_and_a_table_work_behind_the_manuals_nginx(site, new_page):
    page = new_page(ignore_https_errors=True)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(site)
    read_the_results(page)
    play_a_move(page)
    assert [url for url in requested if not url.startswith(site)] == []
    (cookie,) = page.context.cookies()
    assert (cookie["path"], cookie["secure"]) == ("/thousand/play", True)
    for folder in ("", "play/", "t/cup/"):
        answer = page.request.head((site + folder).removesuffix("/"))
        assert (answer.status, answer.url) == (200, site + folder)
