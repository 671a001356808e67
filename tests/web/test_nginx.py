"""The manual's own command and nginx configuration, with only names, ports and files changed for this machine."""

import re
import shlex
import shutil
import socket
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support import ROOT, certificate, require, serving, wait_for

pytestmark = pytest.mark.long
MANUAL = (ROOT / "docs" / "site.md").read_text(encoding="utf-8")
READ_TIMEOUT = 6  # seconds, instead of nginx's 60, so that a stream with no heartbeat is soon cut
# What the system's nginx.conf would give.
MAIN_FILE = f"""
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log access.log;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    proxy_read_timeout {READ_TIMEOUT}s;
    include arena.conf;
}}
"""
# Whether a stream of its own is still open after so many seconds.
STREAM_LASTS = """(seconds) => new Promise((resolve) => {
  const stream = new EventSource(`${location.pathname}/events`);
  const end = (lasted) => { stream.close(); resolve(lasted); };
  stream.onerror = () => end(false);
  setTimeout(end, seconds * 1000, true);
})"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def manuals_configuration(changes):
    (text,) = re.findall(r"```nginx\n(.*?)```", MANUAL, flags=re.DOTALL)
    for theirs, ours in changes.items():
        assert theirs in text
        text = text.replace(theirs, str(ours))
    return text


@pytest.fixture
def site(demo, tmp_path):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    require(nginx, "nginx")
    shutil.copytree(demo, tmp_path / "results" / "cup")
    (flags,) = re.findall(r"^arena serve (--root-path .*)$", MANUAL, flags=re.MULTILINE)
    with serving(*shlex.split(flags), "--pace", 0, cwd=tmp_path) as arena_address:
        port = free_port()
        certificate(tmp_path)
        changes = {
            "listen 443": f"listen 127.0.0.1:{port}",
            "/etc/ssl/example.org": tmp_path,
            "http://127.0.0.1:8000": arena_address,
        }
        (tmp_path / "arena.conf").write_text(manuals_configuration(changes))
        (tmp_path / "nginx.conf").write_text(MAIN_FILE)
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                wait_for(lambda: proxy.poll() is not None or listens(port))
                assert proxy.poll() is None, "nginx refused the configuration"
                yield f"https://127.0.0.1:{port}/thousand/"
            finally:
                proxy.terminate()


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
