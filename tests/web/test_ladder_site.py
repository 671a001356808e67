"""A ladder's site, as its authors and its readers use it."""

import json
import socket
import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from arena.web.ladder.rates import BURST
from tests.ladder.ladders import bot_file, bot_text, new_ladder, playing, rows, tokens_for
from tests.support import arena, fetch, read_until, running, serving, wait_for, write_files


def ask(site, path, token, data=None):
    status, text = fetch(f"{site}/api/{path}", data, Authorization=f"Bearer {token}")
    return status, json.loads(text) if text.startswith("{") else text


def begin_upload(site, token, length, *more_headers):
    """An open connection, on which only the headers have been sent."""
    address = urlsplit(site)
    connection = socket.create_connection((address.hostname, address.port), timeout=30)
    headers = [f"Host: {address.netloc}", f"Authorization: Bearer {token}", *more_headers]
    if length is not None:
        headers.append(f"Content-Length: {length}")
    connection.sendall("\r\n".join(["POST /api/uploads?file=bot.py HTTP/1.1", *headers, "", ""]).encode())
    return connection


def status_on(connection):
    with connection:
        return int(connection.recv(100).split()[1])


def test_each_guard_on_uploads_refuses_with_its_reason(tmp_path):
    folder = new_ladder(tmp_path / "ladder", upload_size="1MB", uploads_a_day=1)
    open_one = new_ladder(tmp_path / "open", sandbox=False)
    tokens = tokens_for(folder, "ann", "bob", "cid", "dee") | tokens_for(open_one, "eve")
    with serving(tmp_path, "--no-play") as site:
        assert ask(site, "uploads?file=bot.py", "0" * 32, b"x")[0] == 401
        assert ask(site, "panels", "")[0] == 401
        assert "no sandbox" in ask(site, "uploads?file=bot.py", tokens["eve"], b"x")[1]["error"]

        # None of these has sent a byte of its body.
        assert status_on(begin_upload(site, tokens["ann"], 2**20 + 1)) == 413
        assert status_on(begin_upload(site, "0" * 32, 2**20)) == 401
        assert status_on(begin_upload(site, tokens["ann"], None, "Transfer-Encoding: chunked")) == 411

        status, sent = ask(site, "uploads?file=bot.py", tokens["ann"], b"x" * 2**20)
        assert (status, sent["state"], sent["running"]) == (202, "queued", False)
        status, refusal = ask(site, "uploads?file=bot.py", tokens["ann"], b"x")
        assert (status, "1 upload a day" in refusal["error"]) == (429, True)
        assert ask(site, f"uploads/{sent['id']}", tokens["bob"])[0] == 404

        with begin_upload(site, tokens["bob"], 10), begin_upload(site, tokens["bob"], 10):
            wait_for(lambda: len(list(folder.glob("uploads/bob-*"))) == 2)
            assert status_on(begin_upload(site, tokens["bob"], 10)) == 429
        wait_for(lambda: not list(folder.glob("uploads/bob-*")))

        wait_for(lambda: any(ask(site, "uploads/0", tokens["cid"])[0] == 429 for _ in range(int(BURST))))
        assert ask(site, "uploads/0", tokens["bob"])[0] == 404

        begun_in_time = begin_upload(site, tokens["dee"], 1)
        wait_for(lambda: list(folder.glob("uploads/dee-*")))
        arena("ladder", "set", folder, "--closes", "2020-01-31T23:59+01:00")
        begun_in_time.sendall(b"x")
        assert status_on(begun_in_time) == 403
        assert "closed at 2020-01-31 23:59 UTC+01:00" in ask(site, "uploads?size=1", tokens["dee"])[1]["error"]
        assert "Uploads closed on <b>2020-01-31 23:59 UTC+01:00" in fetch(f"{site}/t/ladder/enter.html")[1]
        arena("ladder", "set", folder, "--closes", "never")
        assert ask(site, "uploads?size=1", tokens["dee"])[0] == 200
    assert rows(folder, "SELECT count(*) FROM upload") == [(1,)]


@pytest.mark.long
def test_a_server_that_is_killed_in_an_upload_keeps_just_those_that_it_acknowledged(tmp_path):
    folder = new_ladder(tmp_path / "ladder")
    tokens = tokens_for(folder, "ann", "bob")
    text = bot_text().encode()
    with running("serve", folder, "--port", 0, "--no-play") as server:
        site = read_until(server, r"(http://127.0.0.1:\d+)/")[1]
        with begin_upload(site, tokens["bob"], len(text) + 1) as cut_off:
            cut_off.sendall(text)
            wait_for(lambda: list(folder.glob("uploads/bob-*")))
            assert ask(site, "uploads?file=bot.py", tokens["ann"], text)[0] == 202
            server.kill()
    arena("ladder", "run", folder, "--until-settled")
    assert playing(folder) == {"ann": 1}
    assert rows(folder, "SELECT count(*) FROM upload") == [(1,)]


@pytest.mark.long
def test_submit_sends_a_folder_and_tells_the_verdict(tmp_path):
    folder = new_ladder(tmp_path / "ladder", uploads_a_day=3)
    token = tokens_for(folder, "ann")["ann"]
    (tmp_path / "token").write_text(f"\ufeffhttp://example.org/me#{token}\r\n", encoding="utf-8")
    files = {"bot.toml": 'run = "./start"', "start": "#!/bin/sh\nexec python link.py", "code/real.py": bot_text()}
    bot = write_files(tmp_path / "mine", files)
    (bot / "start").chmod(0o755)
    (bot / "link.py").symlink_to("code/real.py")
    with serving(folder, "--no-play", "--root-path", "/thousand") as site, running("ladder", "run", folder):
        flags = ["--to", f"{site}/thousand/t/ladder/index.html", "--token-file", tmp_path / "token"]
        assert "Playing: accepted as version 1." in arena("bot", "submit", bot, *flags).stdout
        assert "the same as version 1" in arena("bot", "submit", bot, *flags).stdout
        rejected = arena("bot", "submit", bot_file(tmp_path, "bad", choice="None"), *flags, status=1).stdout
        assert "Rejected" in rejected and "legal " in rejected and str(tmp_path) not in rejected
        assert "3 uploads a day" in arena("bot", "submit", bot, *flags, status=1).stderr
        tokens_for(folder, "ann")
        assert "token is not known" in arena("bot", "submit", bot, *flags, status=1).stderr
    assert "the same as version 1" in arena("ladder", "add", folder, f"ann={bot}").stdout
    plain = arena("bot", "submit", bot, "--to", "http://example.invalid", "--token-file", tmp_path / "token", status=2)
    assert "use https" in plain.stderr


def test_an_author_uploads_in_a_browser_and_only_they_see_their_faults_and_log(new_page, tmp_path):
    folder = new_ladder(tmp_path / "the ladder", matches_each=60)
    name = "<b>Ann</b>"
    tokens = tokens_for(folder, name, "bob")
    arena("ladder", "add", folder, "greedy")
    # It fails once in a process, and only after more matches than a check has.
    tiring = bot_file(
        tmp_path,
        "tiring",
        before="print('<i>a secret remark</i>')\nDEALS = set()",
        choice="DEALS.add(view.hand) or (None if len(DEALS) > 150 else view.legal[0])",
    )
    page = new_page()
    addresses = []
    page.on("request", lambda request: addresses.append(f"{request.url} {request.headers.get('referer')}"))
    with running("serve", folder, "--port", 0) as server:
        site = read_until(server, r"(http://127.0.0.1:\d+)/")[1]
        page.goto(site)
        expect(page.locator("main")).to_contain_text("arena bot submit")
        page.goto(f"{site}/me#{tokens[name]}")
        expect(page.locator("h1")).to_have_text(name)
        assert page.url == f"{site}/me"

        def send(file, state):
            page.set_input_files("#file", file)
            page.dblclick("#send")
            expect(page.locator(".uploads li").first).to_contain_text(file.name)
            expect(page.locator(".uploads .badge").first).to_have_text(state, timeout=60_000)

        send(bot_file(tmp_path, "broken", choice="undefined_name"), "queued")
        with running("ladder", "run", folder, stderr=subprocess.DEVNULL):
            expect(page.locator(".uploads pre")).to_contain_text("undefined_name", timeout=60_000)
            send(tiring, "playing")
            expect(page.locator("#results summary").first).to_contain_text("illegal", timeout=60_000)
            expect(page.locator("#log pre")).to_contain_text("<i>a secret remark</i>")
            with page.expect_download() as download:
                page.click("#download")
            download.value.save_as(tmp_path / "matches.zip")
            send(bot_file(tmp_path, "second"), "playing")
            wait_for(lambda: rows(folder, "SELECT count(*) FROM seat WHERE entrant = 2")[0][0] >= 60)
            page.get_by_role("button", name="Go back to version 1").click()
            expect(page.locator(".uploads li").first).to_contain_text("Back to version 1", timeout=60_000)
        assert rows(folder, "SELECT count(*) FROM upload WHERE NOT by_organiser") == [(4,)]
        assert "Then it chose none" in arena("bot", "debug", tiring, tmp_path / "matches.zip").stdout

        page.get_by_text("your public page").click()
        expect(page.locator(".history circle")).to_have_count(2)
        pages = ("", "bot-2.html", "matches.html?bot=2&result=forfeited", "match-r1t1m1.html", "projector.html")
        public = [fetch(f"{site}/t/the%20ladder/{each}") for each in pages]
        others = ask(site, "panels", tokens["bob"])
        assert {status for status, _ in (*public, others)} == {200}
        for _, text in (*public, others):
            assert not any(secret in text for secret in ("secret remark", "undefined_name", "DEALS", name))
        server.terminate()
        logged = "".join(server.communicate())
    assert not any(tokens[name] in text for text in (logged, *addresses))


@pytest.mark.long
def test_a_ladder_has_pages_before_its_first_match_and_a_report_after(tmp_path):
    folder = new_ladder(tmp_path / "ladder", sandbox=False)
    with serving(folder, "--no-play") as site:
        assert "takes no uploads" in fetch(f"{site}/")[1]
        assert "No bot plays yet" in fetch(f"{site}/t/ladder/")[1]
        arena("ladder", "add", folder, "greedy", "mine=bold")
        for page in ("", "bot-1.html", "matches.html", "projector.html", "ranking.csv"):
            assert fetch(f"{site}/t/ladder/{page}")[0] == 200
        arena("ladder", "run", folder, "--until-settled")
        arena("ladder", "add", folder, "mine=random")
        arena("ladder", "withdraw", folder, "greedy")
        ranking = fetch(f"{site}/t/ladder/")[1]
        assert "<small>v2</small>" in ranking and "provisional" in ranking and "greedy" not in ranking
        assert "Not playing now" in fetch(f"{site}/t/ladder/bot-1.html")[1]
        assert "match-r1t1m1.html" in fetch(f"{site}/t/ladder/matches.html?bot=2")[1]
    arena("report", folder, "--out", tmp_path / "site")
    assert "mine@1" in (tmp_path / "site" / "match-r1t1m1.html").read_text()
    assert (
        "seed must stay secret" in arena("report", folder, "--publish-seed", "--out", tmp_path / "s", status=2).stderr
    )
