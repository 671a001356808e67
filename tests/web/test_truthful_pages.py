"""Results and replays say what is true, and no more than may be known."""

import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support import arena, export, fetch, running, serving, stored, tournament_file, wait_for

pytestmark = pytest.mark.xdist_group("truthful")
NAMES = ["Железнодорожникимосквыжж", "Широкомасштабнаяшеренга", "Щедрыйжёлтыйшмельмимо"]
FORFEITER = "from arena.sdk import Bot, run\nclass B(Bot):\n    def choose(self, view): return None\nrun(B)"
NAMES_THAT_DO_NOT_FIT = """() => [...document.querySelectorAll(".board:not([hidden]) bdi")].filter((name) => {
  const range = document.createRange();
  range.selectNodeContents(name);
  const [text, room, row] = [range, name, name.parentElement].map((each) => each.getBoundingClientRect());
  const size = parseFloat(getComputedStyle(name).fontSize);
  return text.right > room.right + 1 || room.height > row.height || size < 12;
}).map((name) => name.textContent)"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("truthful")
    (home / "forfeiter.py").write_text(FORFEITER)
    bots = dict(zip(NAMES, ("greedy", "counter", "bold"), strict=True)) | {"forfeiter": 'path = "forfeiter.py"'}
    file = tournament_file(home, bots, "seats = 3\nrounds = 1", "target = 500")
    arena("tournament", "run", file, "--out", home / "results" / "cup")
    arena("compare", "counter", "random", "--seed", "x", "--out", home / "results" / "duel")
    return home


@pytest.fixture(scope="module")
def address(home):
    with serving(home / "results", "--no-play") as address:
        yield address


def whole_match(home):
    return next(match for match in export(home / "results" / "cup") if match["end"] == "target")


@pytest.mark.parametrize("size", [(1920, 1080), (1024, 768), (375, 667), (844, 390)])
def test_every_name_on_the_projector_is_readable(address, new_page, size):
    page = new_page(viewport={"width": size[0], "height": size[1]})
    page.goto(f"{address}/t/cup/projector.html")
    expect(page.locator(".board li")).to_have_count(4)
    assert page.evaluate(NAMES_THAT_DO_NOT_FIT) == []


def test_the_ranking_explains_forfeits_and_fits_the_narrowest_phone(address, new_page):
    page = new_page(viewport={"width": 320, "height": 568})
    page.goto(f"{address}/t/cup/")
    expect(page.get_by_text("leave out the matches that another bot forfeited")).to_be_visible()
    *_, above, forfeiter = page.locator("#ranking tbody tr").all_text_contents()
    assert "forfeited all" in forfeiter and "±" not in forfeiter and "≈" not in above
    region = page.get_by_role("region", name="Ranking")
    assert region.evaluate("node => node.scrollWidth - node.clientWidth") == 0


def test_the_front_page_has_a_verdict_and_times_in_the_readers_zone(address, new_page):
    page = new_page(timezone_id="Asia/Kolkata")
    page.goto(address)
    expect(page.get_by_text("Verdict: better")).to_be_visible()
    expect(page.get_by_text(re.compile(r"It began on \d{4}-\d\d-\d\d \d\d:\d\d UTC\+05:30"))).to_have_count(2)


@pytest.mark.long
def test_every_replay_of_an_ended_comparison_opens(home, address):
    for match in export(home / "results" / "duel")[-12:]:
        assert "still to be played" not in fetch(f"{address}/t/duel/match-{match['id']}.html")[1]


def test_a_seats_view_holds_nothing_of_the_future(home, address, new_page):
    match = whole_match(home)
    page = new_page()
    page.goto(f"{address}/t/cup/match-{match['id']}.html#deal=2&move=2&seat=0")
    expect(page.locator("#sheet tbody tr:not(.remark)")).to_have_count(2)
    expect(page.locator("#sheet [aria-current] td")).to_have_text(["·"] * 3)
    expect(page.locator("#sheet tfoot th")).to_have_text(["Total", *map(str, match["deals"][0]["scores"])])
    expect(page.locator(".finish").first).to_be_hidden()
    expect(page.locator("#chart")).to_contain_text("1 deal")
    page.get_by_label("Show").select_option("")
    expect(page.locator("#sheet tfoot th")).to_have_text(["Total", *map(str, match["totals"])])


def test_the_log_tells_of_tricks_the_talon_the_end_and_a_forfeit(home, address, new_page):
    page = new_page()
    page.goto(f"{address}/t/cup/match-{whole_match(home)['id']}.html")
    page.keyboard.press("End")
    for words in ("takes the talon: ", "takes the trick", "for reaching 500"):
        expect(page.locator("#log")).to_contain_text(words)
    forfeited = next(match for match in export(home / "results" / "cup") if match["end"] == "forfeit")
    page.goto(f"{address}/t/cup/match-{forfeited['id']}.html")
    page.keyboard.press("End")
    expect(page.locator("#log")).to_contain_text("forfeiter had been asked to ")


def test_the_address_follows_autoplay_and_space_pauses_after_a_click(home, address, new_page):
    page = new_page()
    page.goto(f"{address}/t/cup/match-{whole_match(home)['id']}.html")
    page.get_by_role("button", name="Play").click()
    page.get_by_role("button", name="Next move").click()
    expect(page).to_have_url(re.compile("move=4"))
    page.keyboard.press(" ")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.get_by_label("Show").select_option("1")
    page.get_by_role("link", name="Ranking").click()
    page.go_back()
    expect(page.get_by_label("Show")).to_have_value("1")


def test_on_a_phone_a_link_in_the_sheet_shows_the_table_and_no_banner_covers_it(home, address, new_page):
    page = new_page(viewport={"width": 375, "height": 667})
    page.goto(f"{address}/t/cup/match-{whole_match(home)['id']}.html")
    page.get_by_role("link", name="Deal 2", exact=True).click()
    expect(page.locator("#table")).to_be_in_viewport(ratio=0.9)
    page.keyboard.press("End")
    expect(page.locator(".ending")).to_be_hidden()
    expect(page.locator("#ending")).to_be_visible()


def test_a_damaged_match_is_named_on_the_pages(tmp_path):
    arena("tournament", "run", tournament_file(tmp_path, {"a": "bold", "b": "bold"}), "--out", tmp_path / "cup")
    with closing(sqlite3.connect(tmp_path / "cup" / "tournament.db")) as database, database:
        database.execute("UPDATE match SET deals = x'00' WHERE id = 'r1t1m1'")
    with serving(tmp_path / "cup", "--no-play") as address:
        assert "damaged there: 1 match (r1t1m1)" in fetch(f"{address}/t/cup/matches.html")[1]
        assert "The match r1t1m1 is damaged" in fetch(f"{address}/t/cup/match-r1t1m1.html")[1]


@pytest.mark.long
def test_during_a_run_by_time_pages_give_the_time_left_and_a_report_is_one_snapshot(tmp_path):
    cup = tmp_path / "cup"
    with running("tournament", "run", "--time", "5m", "--out", cup), serving(tmp_path, "--no-play") as address:
        wait_for(lambda: stored(cup) > 100)
        for name in ("index", "projector"):
            page = fetch(f"{address}/t/cup/{name}.html")[1]
            assert re.search(r"\d matches, [^<]+ left", page) and "<progress" not in page
        arena("report", cup, "--out", tmp_path / "site", "--replays", 40)
    patterns = {"index": r'"lead">([\d,]+)', "matches": r"has ([\d,]+) matches", "bot-1": r"cover ([\d,]+) of"}
    pages = {name: (tmp_path / "site" / f"{name}.html").read_text() for name in patterns}
    assert not re.search(r"\d \w+ left", pages["index"])
    assert len({re.search(pattern, pages[name])[1] for name, pattern in patterns.items()}) == 1
