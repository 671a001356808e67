"""The results pages stay readable with a large field, and say only what is true."""

import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import islice
from random import Random

import pytest
from playwright.sync_api import expect

from arena.competition.kinds import read_competition
from arena.competition.opening import created, writable
from arena.game.record import Fault, FaultKind, MatchRecord
from arena.intake.source import Source
from arena.progress import ignore
from arena.settings.comparison import comparison_settings
from arena.settings.model import Settings
from arena.store.folder import Folder
from arena.web.results.charts import shade
from arena.web.results.front_page import front_page
from arena.web.results.pages import Site
from arena.web.results.report import write_report
from benchmarks.synthetic import as_played
from tests.support import serving
from tests.web.test_truthful_pages import NAMES_THAT_DO_NOT_FIT

pytestmark = pytest.mark.xdist_group("results pages")
PHONE = {"width": 360, "height": 740}
LAPTOP = {"width": 1280, "height": 720}
CRASHER = "crasher"
LONG_NAME = "Kowalski and Nowak, second try"


def sources(*names):
    return tuple(Source(name, "sample", "greedy") for name in names)


def store_matches(tournament, most=None):
    """Bots that were entered earlier tend to finish higher, and the crasher always forfeits."""
    matches = []
    for pairing in islice(tournament.schedule.pairings(rounds=tournament.settings.rounds), most):
        played = as_played(pairing.fixture("seed", fresh=False))
        seats, luck = played.record.seats, Random(played.number)
        form = [tournament.store.field.index(name) + luck.gauss(0, len(tournament.store.field) / 2) for name in seats]
        record = replace(played.record, places=tuple(sorted(form).index(each) + 1 for each in form))
        if CRASHER in seats:
            fault = Fault(seats.index(CRASHER), FaultKind.CRASH, "exited with status 1")
            record = MatchRecord.unplayed(record.id, record.series, record.rules, seats, fault)
        matches.append(replace(played, record=record))
    tournament.store.add(matches)


def make_field(folder, *, bots, rounds):
    names = [LONG_NAME, *(f"student {number}" for number in range(2, bots)), CRASHER]
    settings = Settings(bots=sources(*names), rounds=rounds, seed="seed", schedule="balanced")
    with created(settings, folder, ignore) as tournament:
        store_matches(tournament)


def text_of(html):
    return " ".join(re.sub(r"<[^>]*>", "", html).split())


def overflow(page):
    """Pixels beyond the screen's right and lower edges."""
    return page.evaluate(
        "[document.documentElement.scrollWidth - innerWidth, document.documentElement.scrollHeight - innerHeight]"
    )


def hidden_width(region):
    return region.evaluate("region => region.scrollWidth - region.clientWidth")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("fields")
    make_field(home / "class", bots=30, rounds=3)
    make_field(home / "school", bots=70, rounds=1)
    return home


@pytest.fixture(scope="module")
def address(home):
    with serving(home) as address:
        yield address


def test_thirty_bots_fit_a_laptop_and_a_phone_shows_their_forfeits(address, new_page):
    page = new_page(viewport=LAPTOP)
    page.goto(f"{address}/t/class/")
    expect(page.locator(".heat thead th")).to_have_count(29)
    expect(page.locator(".heat thead")).to_contain_text("student 29")
    assert hidden_width(page.get_by_role("region", name="Head to head")) == 0
    assert page.locator(".plot").bounding_box()["height"] < LAPTOP["height"]
    expect(page.locator(".interval")).to_have_count(29)  # nothing is known of the crasher's skill

    page.set_viewport_size(PHONE)
    forfeits = page.locator("#ranking tr", has_text=CRASHER).locator(".forfeits")
    expect(forfeits).to_be_visible()
    expect(forfeits).to_have_text("48")
    assert hidden_width(page.get_by_role("region", name="Ranking")) == overflow(page)[0] == 0


@pytest.mark.parametrize("screen", [LAPTOP, PHONE])
def test_a_full_projector_has_room_for_long_names_and_no_medal_before_a_match(tmp_path, new_page, screen):
    names = [f"Широкомасштабнаяшерен {number}" for number in range(10, 40)]
    settings = Settings(bots=sources(*names), rounds=1, seed="seed", schedule="balanced")
    with created(settings, tmp_path / "cup", ignore), serving(tmp_path / "cup") as address:
        page = new_page(viewport=screen)
        for name in ("index", "projector"):
            page.goto(f"{address}/t/cup/{name}.html")
            expect(page.locator(".rank")).to_have_count(30)
            expect(page.locator(".rank.first")).to_have_count(0)
        assert page.evaluate(NAMES_THAT_DO_NOT_FIT) == []


def test_the_charts_of_a_large_field_say_what_they_leave_out(home):
    with read_competition(Folder(home / "school")) as tournament:
        html = Site(tournament).ranking()
    assert html.count('<th scope="col"') == 32
    assert "The map shows the best 32 bots" in html and "The other 37 bots" in html
    assert html.count('<svg role="img"') == 69  # nothing is known of the skill of a bot that only forfeited


@pytest.mark.parametrize(("share", "colour"), [(0, 0), (0.3, 1), (0.46, 3), (0.54, 3), (0.6, 4), (1, 6)])
def test_the_map_is_neutral_at_an_even_share(share, colour):
    assert shade(share) == colour


def test_the_projector_fills_one_screen_and_turns_its_pages(address, new_page):
    page = new_page(viewport=LAPTOP)
    page.clock.install()
    page.goto(f"{address}/t/school/projector.html")
    ranks = page.locator(".board .rank:visible")
    expect(ranks).to_have_text([str(rank) for rank in range(1, 31)])
    assert overflow(page) == [0, 0]
    assert page.locator(".board b").first.evaluate("node => parseFloat(getComputedStyle(node).fontSize)") > 24
    page.clock.fast_forward(10_000)
    expect(ranks.first).to_have_text("31")
    expect(page.locator("#screen")).to_have_text("Page 2 of 3")


@pytest.mark.parametrize("name", [pytest.param("index.html", marks=pytest.mark.long), "projector.html"])
def test_a_finished_page_notices_an_extension(home, address, new_page, name):
    folder = Folder(shutil.copytree(home / "class", home / f"extended-{name}"))
    page = new_page()
    page.clock.install()
    page.goto(f"{address}/t/{folder.path.name}/{name}")
    expect(page.locator("h1")).to_contain_text("Finished")
    with writable(folder, if_a_ladder="") as tournament:
        tournament.set_rounds(4)
        page.clock.fast_forward(5000)
        expect(page.locator("h1")).to_contain_text("Live", timeout=30_000)
        expect(page.locator("#live")).to_contain_text("360 of 480 matches")


def test_a_page_says_when_its_server_is_silent_or_failing_and_recovers(address, new_page):
    page = new_page()
    page.clock.install()
    page.goto(f"{address}/t/class/")
    alert = page.get_by_role("alert")

    page.route("**/t/class/", lambda _never_answered: None)
    with page.expect_request("**/t/class/"):
        page.clock.fast_forward(5000)
    page.clock.fast_forward(8000)
    expect(alert).to_contain_text("The connection to the server is lost", timeout=15_000)

    page.route("**/t/class/", lambda route: route.fulfill(body="A proxy's own page"))
    page.clock.fast_forward(5000)
    expect(alert).to_contain_text("The server cannot give this page", timeout=15_000)

    page.route("**/t/class/", lambda route: route.continue_())
    page.clock.fast_forward(5000)
    expect(alert).to_have_count(0, timeout=30_000)


@pytest.mark.parametrize("served", [pytest.param(True, marks=pytest.mark.long), False])
def test_a_list_holds_and_counts_every_match_and_its_filter_is_true_after_back(
    home, address, new_page, tmp_path, served
):
    page = new_page()
    if served:
        page.goto(f"{address}/t/class/matches.html")
    else:
        with read_competition(Folder(home / "class")) as tournament:
            write_report(Site(tournament, served=False), tmp_path, most_replays=2)
        page.goto((tmp_path / "matches.html").as_uri())
        expect(page.locator(".lead")).to_contain_text("lists them all, and holds replays of 2")
        expect(page.locator(".matches a[href]")).to_have_count(2)
    page.get_by_label("Bot").select_option(label=CRASHER)
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("#count")).to_contain_text("48 of 360")
    expect(page.locator(".matches .forfeited")).to_have_text([f"{CRASHER} ✕ crash"] * 48)
    expect(page.get_by_label("Bot")).to_have_value("30")

    page.go_back()
    expect(page.locator("#count")).to_contain_text("360 of 360")
    expect(page.get_by_label("Bot")).to_have_value("")

    page.get_by_label("Result").select_option("won")
    page.get_by_role("button", name="Filter").click()
    expect(page.get_by_text("Choose a bot")).to_be_visible()
    expect(page.locator("#count")).to_contain_text("360 of 360")


def test_a_report_made_during_a_run_does_not_claim_to_be_live(tmp_path):
    settings = Settings(bots=sources("a", "b", "c", "d"), rounds=2, seed="seed")
    with created(settings, tmp_path / "cup", ignore) as running:
        store_matches(running, most=4)
        assert "Live" in Site(running).ranking()
        write_report(Site(running, served=False), tmp_path / "site", most_replays=0)
    for name in ("index.html", "bot-1.html", "matches.html"):
        html = (tmp_path / "site" / name).read_text()
        assert "Live" not in html and "<progress" not in html
        assert "before the tournament was finished" in html


def test_a_comparison_shows_its_verdict_once_it_has_one(tmp_path):
    new, old = sources(CRASHER, "old")
    settings = comparison_settings(
        Settings(seed="seed"), new=new, old=old, field=[], by="places", margin=0.1, most_matches=200
    )
    with created(settings, tmp_path / "duel", ignore) as duel:
        assert "No verdict yet" in Site(duel).ranking()
        store_matches(duel, most=4)
        assert "No verdict yet" in Site(duel).ranking()
        store_matches(duel)
        for html in (Site(duel).ranking(), Site(duel).projector(), Site(duel, served=False).ranking()):
            assert "Verdict: worse (crasher is worse than old)" in text_of(html)
        assert "The effect is -2.00 places a match" in text_of(Site(duel).ranking())


def test_the_front_page_tells_unnamed_tournaments_apart_and_explains_unreadable_ones(home, tmp_path):
    newer = Folder(shutil.copytree(home / "class", tmp_path / "newer"))
    with closing(sqlite3.connect(newer.database)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '999'")
    damaged = Folder(tmp_path)
    damaged.database.write_text("This is no database. " * 100)
    html = front_page({"class": Folder(home / "class"), "newer": newer, "damaged": damaged})
    text = text_of(html)
    assert f"Tournament class {LONG_NAME}, student 2, student 3, student 4, student 5 and 25 more" in text
    assert "newer Cannot be read It was written by a newer version of Arena" in text
    assert "damaged Cannot be read Its database is damaged" in text
    assert str(tmp_path) not in html
