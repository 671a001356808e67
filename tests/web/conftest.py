import contextlib
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support import require

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LOCAL = ("http://127.0.0.1:", "https://127.0.0.1:", "file:")


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    require(program, "Chromium")
    with (
        sync_playwright() as playwright,
        contextlib.closing(playwright.chromium.launch(executable_path=program, args=QUIET)) as it,
    ):
        yield it


@pytest.fixture
def new_page(browser):
    """Each page is another visitor. The test fails on a console error, an alert, or a request to another host."""
    problems, contexts = [], []

    def answer(dialog):
        if dialog.type != "beforeunload":
            problems.append(dialog.message)
        dialog.accept()

    def new_page(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", answer)
        page.on("request", lambda it: it.url.startswith(LOCAL) or problems.append(it.url))
        return page

    yield new_page
    found = problems.copy()
    for context in contexts:
        context.close()
    assert found == []
