"""The replay's controls, on a match that is too long for one page."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from arena.game.record import MatchRecord
from arena.web.results import replay
from tests.support import arena, export, fetch, serving, tournament_file, write_files

pytestmark = pytest.mark.xdist_group("replay")
BOTS = {f"university-of-warsaw-team-{end}": "random" for end in ("red", "blue", "blue2")}
LAPTOP = {"width": 1366, "height": 641}
PHONE = {"width": 375, "height": 553}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("replay")
    rules = 'preset = "russian"\ntarget = 10000\ndeal_limit = 120'
    arena("tournament", "run", tournament_file(home, BOTS, "rounds = 1", rules), "--out", home / "results" / "long")
    arena("report", "--out", "site", "--replays", 1, cwd=home)
    return home


@pytest.fixture(scope="module")
def record(home):
    return export(home / "results" / "long")[0]


@pytest.fixture(scope="module")
def on_disk(home, record):
    return (home / "site" / f"match-{record['id']}.html").as_uri()


def hand(page, seat):
    return page.locator(f'[data-seat="{seat}"] .card').evaluate_all("cards => cards.map(card => card.dataset.card)")


def test_deals_are_loaded_as_they_are_wanted(home, record, on_disk, new_page):
    with serving(home / "results") as address:
        for url in (on_disk, f"{address}/t/long/match-{record['id']}.html"):
            page = new_page()
            requested = []
            page.on("request", lambda request, seen=requested: seen.append(request.url.rpartition("/")[2]))
            page.goto(f"{url}#deal=110&move=1")
            expect(page.locator(".facts")).to_contain_text("Deal 110")
            assert hand(page, 0) == record["deals"][109]["hands"][0]
            assert [name for name in requested if name.startswith("deals")] == [f"deals-{record['id']}-2.js"]
            page.get_by_role("link", name="Earlier deals").click()
            page.get_by_role("link", name="Deal 51", exact=True).click()
            expect(page.locator(".facts")).to_contain_text("Deal 51")
            expect(page.locator("#sheet tfoot th").nth(1)).to_contain_text(str(record["totals"][0]))
            page.keyboard.press("ArrowLeft")
            expect(page.locator(".facts")).to_contain_text("Deal 50")
            expect(page.locator(".ending")).to_be_visible()
            page.keyboard.press("End")
            expect(page.locator(".legend b")).to_have_text(list(map(str, record["totals"])))
        assert [fetch(f"{address}/t/long/deals-{record['id']}-{part}.js")[0] for part in (3, "x")] == [404, 404]


@pytest.mark.long
def test_later_deals_are_served_for_a_table_but_not_for_a_series_that_is_unfinished(home, record, tmp_path):
    unfinished = shutil.copytree(home / "results" / "long", tmp_path / "long", ignore=shutil.ignore_patterns("figures"))
    with closing(sqlite3.connect(unfinished / "tournament.db")) as database, database:
        database.execute("DELETE FROM seat WHERE number = 2")
        database.execute("DELETE FROM match WHERE number = 2")
    write_files(tmp_path, {"tables/abcdefgh.json": json.dumps(record | {"id": "abcdefgh"})})
    with serving(tmp_path) as address:
        assert fetch(f"{address}/t/long/match-{record['id']}.html")[0] == 200
        assert fetch(f"{address}/t/long/deals-{record['id']}-1.js")[0] == 404
        assert fetch(f"{address}/play/abcdefgh/deals-abcdefgh-1.js")[1].startswith('receivePart(1,[{"deal":51,')


def test_a_later_part_inherits_the_bolts_and_bombs(record, monkeypatch):
    long_match = MatchRecord.from_json(record)
    script = replay.part_script(long_match, 2)
    monkeypatch.setattr(replay, "PART_SIZE", 120)
    in_one_piece = replay.replay_data(long_match)["deals"]
    assert any(in_one_piece[100]["marks"])
    assert script == f"receivePart(2,{json.dumps(in_one_piece[100:], separators=(',', ':'))});"


def test_a_part_that_does_not_come_is_reported_and_tried_again(home, record, browser, tmp_path):
    site = shutil.copytree(home / "site", tmp_path / "site")
    part = site / f"deals-{record['id']}-1.js"
    away = part.rename(tmp_path / "away")
    with browser.new_page() as page:  # the failed load is a console error, which `new_page` forbids
        page.goto((site / f"match-{record['id']}.html").as_uri() + "#deal=60")
        expect(page.get_by_role("alert")).to_contain_text("Deal 60 could not be loaded")
        away.rename(part)
        page.locator("#deal").fill("60")
        page.keyboard.press("Enter")
        expect(page.locator(".facts")).to_contain_text("Deal 60")
        expect(page.locator("#trouble")).to_be_empty()


def test_the_keys_step_after_a_seat_is_chosen_and_the_match_plays_itself(on_disk, new_page):
    page = new_page(viewport=LAPTOP)
    page.goto(on_disk)
    page.get_by_label("Show").focus()
    page.get_by_label("Show").select_option("1")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(f"{on_disk}#deal=1&move=2&seat=1")
    page.get_by_label("Speed").select_option("8")
    page.get_by_role("button", name="Play").click()
    page.locator("#log li").nth(5).wait_for()
    page.get_by_role("button", name="Pause").click()
    expect(page).not_to_have_url(f"{on_disk}#deal=1&move=2&seat=1")


@pytest.mark.parametrize("screen", [LAPTOP, PHONE])
def test_the_buttons_and_the_ends_of_like_names_are_in_sight_and_no_card_is_drawn_twice(on_disk, new_page, screen):
    page = new_page(viewport=screen)
    page.goto(on_disk)
    expect(page.get_by_role("button", name="Next move")).to_be_in_viewport(ratio=1)
    while "Auction" in page.locator(".facts").inner_text():
        page.keyboard.press("ArrowRight")
    expect(page.locator("#table .card")).to_have_count(24)
    expect(page.locator(".taken b")).to_have_count(3)
    ends = page.locator(".plate .fitted > :last-child, #sheet .fitted > :last-child")
    assert set(ends.all_text_contents()) == {"red", "blue", "2"}
    assert ends.evaluate_all("ends => ends.every(end => end.scrollWidth <= end.clientWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") == screen["width"]


def test_notes_stay_text_and_one_seats_view_has_only_its_own(tmp_path, new_page):
    talker = (
        "from arena.sdk import Bot, run\n"
        "class Talker(Bot):\n"
        "    def choose(self, view):\n"
        "        view.note(f'<b>seat {view.seat}</b>')\n"
        "        return view.legal[0]\n"
        "run(Talker)"
    )
    write_files(tmp_path, {"talker.py": talker})
    bots = ["--bot", "ann=talker.py", "--bot", "bob=talker.py"]
    arena("tournament", "run", *bots, "--rounds", 1, "--rule", "deal_limit=1", "--out", "cup", cwd=tmp_path)
    with serving(tmp_path / "cup", "--no-play", "--notes") as address:
        page = new_page()
        page.goto(f"{address}/t/cup/match-r1t1m1.html#deal=1&move=8")
        log = page.locator("#log")
        expect(log).to_contain_text("notes: <b>seat 0</b>")
        expect(log).to_contain_text("notes: <b>seat 1</b>")
        page.get_by_label("Show").select_option("1")
        expect(log).not_to_contain_text("seat 0")
        expect(log).to_contain_text("notes: <b>seat 1</b>")
