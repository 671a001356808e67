import shutil
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support import arena, bad, export, fetch, serving, tournament_file

pytestmark = pytest.mark.xdist_group("site")
HOSTILE = "</script><img src=x onerror=alert(1)>{{7*7}}"
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    """60 matches, of which the last was not played."""
    home = tmp_path_factory.mktemp("site")
    bots = {HOSTILE: "counter", "bold": "bold", "flaky": bad("faulty", "crash", 9)}
    arena(
        "tournament",
        "run",
        tournament_file(home, bots, 'name = "Cup"\nrounds = 20'),
        "--out",
        home / "results" / "my cup",
    )
    with closing(sqlite3.connect(home / "results" / "my cup" / "tournament.db")) as database, database:
        database.execute("DELETE FROM seat WHERE number = 59")
        database.execute("UPDATE match SET arrival = -arrival")
        database.execute("UPDATE match SET arrival = number + 1")
        database.execute("DELETE FROM match WHERE number = 59")
    shutil.rmtree(home / "results" / "my cup" / "figures")
    arena("report", "--out", "site", "--replays", 55, cwd=home)
    return home / "results" / "my cup"


@pytest.fixture(scope="module")
def address(cup):
    with serving(cup.parent) as address:
        yield address


@pytest.fixture(params=["served", "from disk"])
def site(request, cup, address):
    return f"{address}/t/my%20cup/" if request.param == "served" else (cup.parents[1] / "site").as_uri() + "/"


def shown_cards(page, seat):
    return page.locator(f'[data-seat="{seat}"] .card').evaluate_all("cards => cards.map(card => card.dataset.card)")


def overflow(page):
    """Pixels beyond the screen's edge."""
    page.wait_for_load_state()  # after a click, the text can be there before its style sheets
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


def test_a_reader_goes_from_the_ranking_to_a_bot_to_its_matches(site, cup, new_page):
    page = new_page(viewport=PHONE, color_scheme="dark")
    page.goto(f"{site}index.html")
    expect(page.locator("#ranking tbody th").first).to_have_text(HOSTILE)
    assert (page.locator(".interval").count(), page.locator("td[class^=heat]").count(), overflow(page)) == (3, 6, 0)
    page.locator("#ranking").get_by_role("link", name="flaky").click()
    assert overflow(page) == 0
    page.get_by_role("link", name="its forfeits").click()
    forfeits = [record["id"] for record in export(cup) if record["fault"]]
    expect(page.locator(".matches li:visible > a")).to_have_text(forfeits)
    page.get_by_label("Result").select_option("")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator(".matches li:visible")).to_have_count(50)
    page.get_by_role("link", name="Later").click()
    expect(page.locator(".matches li:visible > a").first).to_have_text("r17t1m3")
    assert overflow(page) == 0
    page.get_by_role("link", name="Earlier").click()
    page.get_by_role("link", name=forfeits[0], exact=True).click()
    expect(page.locator(".note")).to_contain_text("flaky exited with status 1, and so forfeited (crash)")
    assert overflow(page) == 0


@pytest.mark.quick
def test_the_replay_steps_by_move_trick_and_deal_and_a_link_leads_to_the_move(site, cup, new_page):
    record = next(each for each in export(cup) if not each["fault"] and len(each["deals"][0]["moves"]) > 25)
    page, first = new_page(), record["deals"][0]
    page.goto(f"{site}match-{record['id']}.html")
    assert [shown_cards(page, seat) for seat in range(3)] == first["hands"]
    page.keyboard.press("ArrowRight")
    expect(page.locator("#log li")).to_have_count(2)
    page.get_by_role("button", name="Next trick").click()
    expect(page.locator(".caption")).to_contain_text("Trick to")
    page.get_by_label("Show").select_option("1")
    assert set(shown_cards(page, 0) + shown_cards(page, 2)) == {"??"} and "??" not in shown_cards(page, 1)
    twin = new_page()
    twin.goto(page.evaluate("location.href"))  # `page.url` can lag behind
    assert twin.locator(".game").inner_html() == page.locator(".game").inner_html()
    twin.keyboard.press("PageDown")
    expect(twin).to_have_url(f"{site}match-{record['id']}.html#deal=2&move=1&seat=1")
    assert shown_cards(twin, 1) == record["deals"][1]["hands"][1]
    twin.keyboard.press("End")
    expect(twin.locator(".legend b")).to_have_text(list(map(str, record["totals"])))


def test_a_marriage_beside_a_long_name_fits_a_phone(cup, address, new_page):
    match, deal, move = next(
        (record["id"], deal, move)
        for record in export(cup)
        if record["seats"][0] == HOSTILE
        for deal, played in enumerate(record["deals"], 1)
        for move, (seat, words) in enumerate(played["moves"], 2)  # step 1 is the dealing
        if seat == 0 and words.startswith("marry")
    )
    page = new_page(viewport=PHONE)
    page.goto(f"{address}/t/my%20cup/match-{match}.html#deal={deal}&move={move}")
    expect(page.locator(".seat.bottom .said")).to_contain_text("marriage")
    assert overflow(page) == 0


def test_no_page_gives_away_a_secret_or_cards_that_are_still_to_be_played(cup, address):
    forfeit = next(record["id"] for record in export(cup) if record["fault"])
    names = ["index.html", "matches.html", "bot-3.html", f"match-{forfeit}.html", "match-r20t1m1.html"]
    answers = [fetch(f"{address}/t/my%20cup/{name}") for name in names] + [fetch(address)]
    assert {status for status, _ in answers} == {200}
    assert "still to be played" in answers[4][1] and "hands" not in answers[4][1]
    files = [path.read_text() for path in (cup.parents[1] / "site").glob("*.html")]
    assert len(files) == 2 + 3 + 55
    for text in files + [text for _, text in answers]:
        assert not any(secret in text for secret in ("long enough", "faulty.py", "on fire", str(cup.parent)))
    for path in (
        "t/my%20cup/tournament.db",
        "t/../index.html",
        "t/my%20cup/match-x.html",
        "t/my%20cup/matches.html?after=x",
    ):
        status, text = fetch(f"{address}/{path}")
        assert status == 404 and str(cup.parent) not in text


@pytest.mark.long
def test_a_report_replaces_only_an_earlier_report_and_holds_back_unfinished_series(cup, tmp_path):
    assert "57 of 59" in arena("report", cup, "--out", tmp_path).stdout
    arena("report", cup, "--out", tmp_path, "--replays", 2)
    assert len(list(tmp_path.glob("match-*"))) == 2
    assert "not an earlier report" in arena("report", cup, "--out", cup, status=2).stderr


def test_the_ranking_page_follows_a_run(cup, address, new_page):
    other = shutil.copytree(cup, cup.with_name("another"))
    page = new_page()
    page.goto(address)
    page.locator('a[href="t/another/"]').click()
    expect(page.locator(".lead")).to_contain_text("59 of 60 matches")
    arena("tournament", "resume", other)
    expect(page.locator("h1")).to_contain_text("Finished", timeout=20_000)
    expect(page.locator(".lead")).to_contain_text("60 matches")
