"""Nobody loses a match to a bad network, a small screen or a double tap."""

import contextlib
import json

import pytest
from playwright.sync_api import expect

from tests.release.guest import Guest
from tests.support import bad, fetch, read_until, running, serving, wait_for, write_files
from tests.web.flaky_proxy import flaky_proxy
from tests.web.test_play import TABLE

pytestmark = pytest.mark.xdist_group("site")
SOON = {"timeout": 20_000}
SMALL_SCREENS = [(1366, 641), (844, 340), (375, 553)]
# Of the parts that a move needs, those that are off the screen or under something else.
OUT_OF_REACH = """() => [...document.querySelectorAll(".seat.bottom .card, #actions > *, #clock, #warning")]
  .filter((node) => {
    const box = node.getBoundingClientRect();
    const fits = box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
    const isOnTop = (y) => node.contains(document.elementFromPoint(box.left + 8, y));
    return !(fits && isOnTop(box.top + 4) && isOnTop(box.bottom - 4));
  })
  .map((node) => node.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("fair"), "--pace", 0) as address:
        yield address


@pytest.fixture
def proxy(address):
    with flaky_proxy(address) as proxy:
        yield proxy


@pytest.fixture
def page(browser):
    """Not `new_page`: the console reports the requests that fail."""
    with browser.new_context(has_touch=True) as context:
        page = context.new_page()
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert errors == []


def sit_down(page, site, **options):
    """At a table of two, where the guest is the first to be asked."""
    page.goto(f"{site}/play/")
    table = page.request.post(f"{site}/play/tables", data=TABLE | options).json()["id"]
    page.goto(f"{site}/play/{table}")
    friend = Guest(site)
    friend.post(f"{table}/join", {"name": "Jan"})
    with contextlib.closing(friend.states(table)) as states:
        question = next(state["question"] for state in states if "question" in state)
    friend.post(f"{table}/move", {"decision": question["id"], "move": "pass"})
    expect(page.locator("button.legal").first).to_be_visible(**SOON)


def cards_given(page):
    return page.locator("#log li", has_text="gives").count()


def give_a_card(page):
    page.locator("button.legal").last.click()


@pytest.mark.long
def test_a_silent_drop_is_noticed_and_a_move_made_meanwhile_arrives(proxy, page):
    sit_down(page, proxy.address)
    streams = []
    page.on("request", lambda request: request.url.endswith("/events") and streams.append(request))
    page.wait_for_timeout(5000)
    assert streams == [], "a quiet table is no lost connection"

    proxy.silent = True
    expect(page.locator("#problem")).to_contain_text("The connection is lost", timeout=7000)
    give_a_card(page)
    expect(page.locator("#clock")).to_contain_text("0:")
    proxy.silent = False
    expect(page.locator("#log")).to_contain_text("gives", **SOON)
    expect(page.locator("#problem")).to_be_hidden()
    assert cards_given(page) == 1


@pytest.mark.long
def test_a_stalled_move_is_noticed_and_sent_again(proxy, page):
    sit_down(page, proxy.address)
    proxy.stalls_moves = True
    give_a_card(page)
    expect(page.locator("#problem")).to_contain_text("Your move has not arrived", timeout=6000)
    expect(page.locator("#clock")).to_contain_text("0:")
    proxy.stalls_moves = False
    expect(page.locator("#log")).to_contain_text("gives", **SOON)
    expect(page.locator("#problem")).to_be_hidden()
    assert proxy.stalled and cards_given(page) == 1


@pytest.mark.long
def test_a_lost_reply_or_a_double_tap_opens_one_table_and_seats_one_bot(proxy, page):
    page.goto(f"{proxy.address}/play/")
    page.get_by_label("Seats").select_option("4")
    proxy.loses_next_reply_to = "/tables"
    page.get_by_role("button", name="Open the table").dblclick(delay=80)
    page.get_by_role("button", name="Add").dblclick(delay=80, **SOON)
    expect(page.locator("#seats b")).to_have_count(2)
    page.go_back()
    expect(page.get_by_role("link", name="Return")).to_have_count(1, **SOON)
    expect(page.locator("#live")).to_contain_text("2 of 4 seats")
    expect(page.get_by_label("Seats")).to_have_value("4")
    expect(page.get_by_label("Fourth player")).to_be_visible()


def test_a_bomb_asks_first_and_a_double_tap_makes_one_move(address, page):
    sit_down(page, address)
    page.get_by_role("button", name="Bomb").dblclick(delay=80)
    expect(page.locator("#prompt")).to_contain_text("You cannot take it back")
    page.get_by_role("button", name="No, play on").click()
    page.locator("button.legal").nth(5).dblclick(delay=150, position={"x": 20, "y": 40})
    expect(page.locator("button.legal").first).to_be_visible()
    page.wait_for_function("() => !document.querySelector('.tap-cover')")
    assert cards_given(page) == 1


@pytest.mark.long
def test_the_hand_the_buttons_and_the_clock_fit_on_small_screens(address, page):
    sit_down(page, address, move_time=12)
    expect(page.locator("#warning")).to_be_visible(**SOON)
    for width, height in SMALL_SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(OUT_OF_REACH) == [], (width, height)


@pytest.mark.long
def test_the_host_gets_a_bots_traceback_and_the_match_is_listed(tmp_path):
    bot = write_files(tmp_path / "bot", {"bot.toml": f"run = {json.dumps(bad('faulty', 'crash'))}"})
    with running("serve", tmp_path, "--port", 0, "--pace", 0, "--bot", f"mine={bot}") as server:
        site = read_until(server, r"(http://127.0.0.1:\d+)/")[1]
        guest = Guest(site)
        table = guest.post("tables", TABLE | {"bombs": False, "bots": ["mine"]})["id"]
        assert "on fire" not in json.dumps(guest.play(table))
        read_until(server, f"At table {table}, mine failed")
        read_until(server, "RuntimeError: the cards are on fire")
        assert 'href="finished"' in fetch(f"{site}/play/")[1]
        wait_for(lambda: f'href="{table}/replay"' in fetch(f"{site}/play/finished")[1])
