"""The `polish` and `russian` rules at a table in the browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.support import serving
from tests.web.test_play import QUICK_HANDS, WIRETAP, cards_in
from tests.web.test_site import PHONE, overflow

pytestmark = pytest.mark.xdist_group("site")
NEXT_STEP = "#actions button, button.legal, #actions a"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("house")


@pytest.fixture(scope="module")
def address(home):
    with serving(home, "--pace", 0, "--bot", "house=counter") as address:
        yield address


def open_table(page, address, preset, seats, bot="house"):
    page.goto(f"{address}/play/")
    page.get_by_label("Seats").select_option(str(seats))
    page.get_by_label("Rules").select_option(preset)
    for ordinal in ("Second", "Third", "Fourth")[: seats - 1]:
        page.get_by_label(f"{ordinal} player").select_option(bot)
    page.get_by_role("button", name="Open the table").click()
    expect(page.locator("#table")).to_be_visible(timeout=30_000)


def play_to_the_end(page):
    """Passes, keeps its contract, declares its marriages, and else plays its highest card."""
    while True:
        page.locator(NEXT_STEP).first.wait_for(timeout=60_000)
        if page.locator("#actions a").count():
            return
        first_button = page.locator("#actions button:not(:text('Bomb'))").first
        if first_button.count():
            first_button.click()
        else:
            page.locator("button.legal").last.click(position={"x": 9, "y": 25})


def cards_aside(page):
    return page.locator(".aside .card").evaluate_all("cards => cards.map(card => card.dataset.card)")


def test_a_guest_lays_a_card_aside_on_a_phone(address, new_page):
    page = new_page(viewport=PHONE)
    open_table(page, address, "russian", seats=2, bot="cautious")  # it passes, so the guest declares
    expect(page.locator(".rules")).to_contain_text("A total stops at 880, unless it jumps to 1000")
    expect(page.locator("#prompt")).to_have_text("Lay a card aside.", timeout=60_000)
    assert (cards_aside(page), overflow(page)) == (["??", "??"], 0)
    highest = page.locator("button.legal").last
    laid = highest.get_attribute("data-key")
    highest.click()
    expect(page.locator("#prompt")).to_have_text("Lay a second card aside.")
    expect(page.locator("button.legal")).to_have_count(11)
    assert cards_aside(page) == ["??", "??", laid]


@pytest.mark.parametrize(("preset", "seats", "mark"), [("polish", 3, "locked"), ("russian", 2, "barrel")])
def test_a_guest_plays_a_whole_match(address, home, new_page, preset, seats, mark):
    page, heard = new_page(), []
    page.expose_function("heard", heard.append)
    page.add_init_script(WIRETAP + QUICK_HANDS)
    open_table(page, address, preset, seats)
    play_to_the_end(page)

    record = json.loads((home / "tables" / f"{page.url.split('/')[-1]}.json").read_text())
    assert (record["rules"]["preset"], record["rules"]["target"], record["end"]) == (preset, 1000, "target")
    if ever_marked(record):
        expect(page.locator("#sheet")).to_contain_text(mark)
    for text in heard:
        state = json.loads(text)
        deal = record["deals"][state["scene"]["deal"] - 1]
        assert not set(cards_in(text)) & never_seen(deal, state["you"])

    sheet = page.locator("#sheet tbody tr, #sheet tfoot tr").all_text_contents()
    page.get_by_role("link", name="See the replay").click()
    expect(page.locator("#log li")).to_have_count(1)
    page.keyboard.press("End")
    expect(page.locator(".legend b")).to_have_text(list(map(str, record["totals"])))
    replayed = page.locator("#sheet tbody tr:not(.how), #sheet tfoot tr").all_text_contents()
    assert len(replayed) > 1
    assert replayed == sheet[-len(replayed) :]  # a long replay's sheet has several pages


def ever_marked(record):
    """A table's cards are random, and a big contract can jump past the lock or the barrel."""
    threshold = record["rules"].get("lock") or record["rules"]["barrel"]
    totals = [0] * len(record["seats"])
    for deal in record["deals"]:
        if max(totals) >= threshold:
            return True
        totals = [total + score for total, score in zip(totals, deal["scores"], strict=True)]
    return False


def never_seen(deal, guest):
    """The talon aside, and another seat's discards unless they came from the talon, which all saw."""
    discards = {move.split()[1] for seat, move in deal["moves"] if move.startswith("discard") and seat != guest}
    return set(deal.get("aside", ())) | (discards - set(deal["talon"]))
