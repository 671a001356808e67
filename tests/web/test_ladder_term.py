"""The organiser's page, and an entrant who has nothing but their link."""

import csv
import json
import re
import sqlite3
import subprocess
import sys
import urllib.request
import zipfile
from contextlib import closing

import pytest
from playwright.sync_api import expect

from arena.competition.kinds import open_ladder
from arena.course.invitations import owner_of
from arena.store.folder import Folder
from tests.ladder.ladders import bot_file, bot_text, new_ladder, playing, rows, send, tokens_for
from tests.support import arena, fetch, running, serving, wait_for

PHONE = {"viewport": {"width": 360, "height": 700}}


def organisers_token(folder):
    return arena("ladder", "organiser", folder).stdout.strip().partition("/organiser#")[2]


def test_health_follows_the_run_and_only_the_organisers_token_opens_the_rest(tmp_path):
    folder = new_ladder(tmp_path / "ladder")
    entrants = tokens_for(folder, "Ann Private")["Ann Private"]
    replaced, token = organisers_token(folder), organisers_token(folder)
    with serving(folder) as site:
        status, text = fetch(f"{site}/health")
        assert (status, json.loads(text)["reason"]) == (503, "the ladder's run is down")
        assert json.loads(text)["ladders"]["ladder"]["names_without_a_bot"] == 1 and "Ann" not in text
        assert "not running just now" in fetch(f"{site}/api/panels", Authorization=f"Bearer {entrants}")[1]
        with running("ladder", "run", folder):
            wait_for(lambda: fetch(f"{site}/health")[0] == 200)
        assert fetch(f"{site}/play/")[0] == 404

        asks = {"panels": None, "marks": None, "people": b'{"full_name": "Eve"}', "people/1/link": b"{}"}
        asks |= {f"names/1/{what}": b"{}" for what in ("name", "closes", "withdrawn")}
        for wrong in (entrants, replaced, ""):
            headers = {"Authorization": f"Bearer {wrong}", "Content-Type": "application/json"}
            assert {fetch(f"{site}/api/organiser/{path}", body, **headers)[0] for path, body in asks.items()} == {401}
        assert "Ann Private" in fetch(f"{site}/api/organiser/panels", Authorization=f"Bearer {token}")[1]
        assert fetch(f"{site}/api/panels", Authorization=f"Bearer {token}")[0] == 401


def test_the_organiser_runs_the_class_from_a_phone(new_page, tmp_path):
    folder = new_ladder(tmp_path / "ladder", closes="2998-01-01T00:00Z")
    page = new_page(**PHONE, timezone_id="Europe/Warsaw")
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    with serving(folder) as site:
        page.goto(f"{site}/organiser#{organisers_token(folder)}")
        expect(page.locator("#heading")).to_contain_text("The ladder's run is down")
        page.fill("#full-name", "Zofia <b>Żak</b>")
        page.fill("#identifier", "zofia@example.org")
        page.get_by_role("button", name="Invite").click()
        first_token = page.inner_text("#link").partition("#")[2]
        name = owner_of(first_token, Folder(folder))
        assert name and "Zofia" not in name
        send(folder, name, bot_text(before="print('<i>her own words</i>')"))
        send(folder, name, "def (")
        arena("ladder", "add", folder, "greedy")
        arena("ladder", "run", folder, "--until-settled")

        page.fill("#find", "zofia")
        page.get_by_role("button", name=f"Open {name}").click()
        expect(page.locator("#chosen")).to_contain_text("Zofia <b>Żak</b>")
        expect(page.locator("#work")).to_contain_text("SyntaxError")
        expect(page.locator("#work")).to_contain_text("<i>her own words</i>")
        expect(page.locator("#names li:visible")).to_have_count(1)
        page.get_by_role("button", name="Renew the link").click()
        expect(page.locator("#notice")).to_contain_text("no longer works")
        assert owner_of(first_token, Folder(folder)) is None
        assert owner_of(page.inner_text("#link").partition("#")[2], Folder(folder)) == name
        page.fill("#closes", "2999-01-01T12:00")
        page.get_by_role("button", name="Extend").click()
        expect(page.locator("#notice")).to_contain_text("can upload until")
        assert rows(folder, "SELECT closes FROM author WHERE id = 1") == [("2999-01-01 11:00:00.000000",)]
        page.fill("#new-name", "comet")
        page.get_by_role("button", name="Rename").click()
        expect(page.locator("#chosen h2")).to_have_text("comet")
        with page.expect_download() as download:
            page.click("#marks")
        (row,) = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
        assert (row["name"], row["status"], row["email"]) == ("comet", "ranked", "zofia@example.org")
        page.get_by_role("button", name="Withdraw").click()
        expect(page.get_by_role("button", name="Bring back")).to_be_visible()
        assert playing(folder) == {"greedy": 1}
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert not any(re.search("Zofia|example|[0-9a-f]{32}", address.partition("#")[0]) for address in addresses)


@pytest.mark.long
def test_an_entrant_installs_tries_submits_and_studies_with_only_their_link(tmp_path):
    folder = new_ladder(tmp_path / "ladder", uploads_a_day=2, contact="<room 12>")
    token = tokens_for(folder, "ann")["ann"]
    arena("ladder", "add", folder, "greedy")
    mine = bot_file(tmp_path, "mine", choice="view.note('a thought') or view.legal[0]")
    download = tmp_path / "matches.zip"
    with serving(folder) as site, running("ladder", "run", folder, stderr=subprocess.DEVNULL):
        arena("ladder", "set", folder, "--url", site, "--move-time", "9s")
        enter = fetch(f"{site}/")[1]
        assert all(words in enter for words in ("&lt;room 12&gt;", "numpy==", "--sandbox", "from 10s to <b>9s</b>"))
        address = re.search(r"pip install (\S+\.whl)", enter)[1]
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as response:
            (wheel := tmp_path / address.rpartition("/")[2]).write_bytes(response.read())
        assert not any("__pycache__" in name for name in zipfile.ZipFile(wheel).namelist())
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path / "laptop", wheel]
        subprocess.run(pip, check=True)
        new = [sys.executable, "-m", "arena", "bot", "new", tmp_path / "starter"]
        subprocess.run(new, cwd=tmp_path / "laptop", check=True)
        assert (tmp_path / "laptop" / "bin" / "arena").exists() and list(tmp_path.glob("starter/protos/arena/*"))

        (tmp_path / "link.txt").write_text(f'"ann","{token}","{site}/me#{token}"\n')
        link = ("--token-file", tmp_path / "link.txt")
        tried = arena("bot", "submit", mine, "--trial", *link).stdout
        assert "played 6 matches" in tried and "greedy@1" in tried and playing(folder) == {"greedy": 1}
        assert "sent nothing" in arena("ladder", "names", folder).stdout
        for version, bot in enumerate((mine, bot_file(tmp_path, "second")), 1):
            arena("bot", "submit", bot, *link)
            wait_for(
                lambda version=version: rows(folder, f"SELECT count(*) FROM seat WHERE entrant = {version}")[0][0] > 4
            )
        assert (
            "Rejected"
            in arena("bot", "submit", bot_file(tmp_path, "bad", choice="None"), "--trial", *link, status=1).stdout
        )
        assert playing(folder) == {"greedy": 1, "ann": 2}
        arena("bot", "fetch", "--out", tmp_path / "first.zip", "--version", 1, *link)
        arena("bot", "fetch", "--out", download, *link)
        assert "no version 3" in arena("bot", "fetch", "--out", download, "--version", 3, *link, status=1).stderr

    listed = arena("match", "list", download).stdout.splitlines()
    assert "ann@2" in listed[0] and "ann@1" in listed[-1]
    first = arena("match", "list", download, "--bot", "ann@1").stdout
    assert first == arena("match", "list", tmp_path / "first.zip").stdout
    assert "a thought" in arena("match", "show", listed[-1].split()[0], download).stdout
    versions = json.loads(arena("ranking", download, "--view", "versions", "--format", "json").stdout)
    assert {(row["name"], row["version"]) for row in versions["ranking"]} == {("ann", 1), ("ann", 2), ("greedy", 1)}
    assert arena("export", download).stdout.encode() == zipfile.ZipFile(download).read("matches.jsonl")
    review = ("bot", "review", "greedy", download, "--matches", 1)
    assert f"--match {listed[0].split()[0]} " in arena(*review).stdout
    assert f"--match {first.split()[0]} " in arena(*review, "--as", "ann@1").stdout
    with serving(download) as site:
        ranking = fetch(f"{site}/t/matches/")[1]
        assert "rest only on the matches in this download" in ranking and "SHA-256" not in ranking
        pages = ("bot-1.html", "matches.html?bot=1&version=2", f"match-{listed[0].split()[0]}.html")
        assert {fetch(f"{site}/t/matches/{page}")[0] for page in pages} == {200}


def test_an_authors_page_tells_the_truth_about_uploads_and_versions(new_page, tmp_path):
    folder = new_ladder(tmp_path / "ladder")
    token = tokens_for(folder, "ann")["ann"]
    for number in (1, 2, 2):
        arena("ladder", "add", folder, f"ann={bot_file(tmp_path, 'bot', remark=number)}")
    page = new_page(**PHONE)
    with serving(folder) as site:
        page.goto(f"{site}/me#{token}")
        expect(page.locator("#heading")).to_contain_text("Your bot has yet to play")
        expect(page.locator(".uploads .badge")).to_have_text(["playing", "replaced", "replaced"])
        expect(page.locator("#results .badge")).to_have_text(["playing", "provisional"])

        page.set_input_files("#file", changed := bot_file(tmp_path, "changed"))
        changed.write_text(bot_text(remark="saved again, and longer than it was"))
        page.click("#send")
        expect(page.locator("#problem")).to_contain_text("has changed or gone since you chose it")
        page.set_input_files("#file", changed)
        expect(page.locator("#problem")).to_be_hidden()

        held = []
        page.route("**/uploads?file=*", lambda route: held.append(route))
        page.click("#send")
        expect(page.locator("#sending")).to_be_visible()
        assert not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
        wait_for(lambda: page.wait_for_timeout(1) or held)
        held[0].continue_()
        expect(page.locator("#sending")).to_be_hidden()
        assert page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")

        arena("ladder", "add", folder, "greedy")
        arena("ladder", "run", folder, "--until-settled")
        with open_ladder(folder) as ladder:
            ladder.withdraw("ann@3", "kept running between its turns")
        with closing(sqlite3.connect(folder / "tournament.db")) as database, database:
            database.execute("UPDATE author SET playing = 1 WHERE name = 'ann'")
        page.reload()
        expect(page.locator("#heading .bad")).to_contain_text(
            re.compile("Version 3 is out of play.*Version 2 is playing")
        )
        page.get_by_role("button", name="Go back to version 1").click()
        expect(page.locator("#notice")).to_contain_text("spent one upload")
        expect(page.locator("#notice")).to_be_in_viewport()

        page.goto(f"{site}/t/ladder/matches.html?bot=1")
        expect(page.locator(".matches li").last).to_contain_text("ann v3")
        page.fill("[name=version]", "1")
        page.get_by_role("button", name="Filter").click()
        expect(page.locator("#none")).to_be_visible()
