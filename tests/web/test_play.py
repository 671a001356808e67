import json
import random
import re
import secrets
import time

import pytest
from playwright.sync_api import expect

from tests.support import alive, fetch, serving, tagged, wait_for

pytestmark = pytest.mark.xdist_group("site")
TABLE = {"name": "Ola", "seats": 2, "preset": "online", "target": 500, "bombs": True, "move_time": 60, "bots": []}
OFFERS = """[
  [...document.querySelectorAll("#actions button")].map((button) => button.textContent),
  [...document.querySelectorAll("button.legal")]
    .map((button) => button.getBoundingClientRect()).map((box) => [box.x + 9, box.y + 25]),
]"""
# Keeps all that the page's stream brings, across reloads.
WIRETAP = """
const Source = EventSource;
window.EventSource = class extends Source {
  constructor(url) { super(url); this.addEventListener("message", ({ data }) => heard(data)); }
};
"""
# A whole match is played faster than any person taps twice.
QUICK_HANDS = """
addEventListener("click", () => setTimeout(() => document.querySelector(".tap-cover")?.remove()));
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("lobby")


@pytest.fixture(scope="module")
def address(home):
    with serving(home, "--pace", 0, "--bot", "house=counter", env=tagged(home)) as address:
        yield address


def guest_at(address):
    cookie = f"arena_guest={secrets.token_hex(16)}"

    def post(path, body=None, **headers):
        headers = {"Cookie": cookie, "Content-Type": "application/json"} | headers
        status, text = fetch(f"{address}/play/{path}", json.dumps(body or {}).encode(), **headers)
        return status, json.loads(text)

    return post


def reload_and_find_the_same_hand(page):
    hand = page.locator(".seat.bottom").inner_html()
    page.reload()
    expect(page.locator("button.legal").first).to_be_visible()
    assert page.locator(".seat.bottom").inner_html() == hand


def take_turn(page, rng, done):
    """Makes any move that is due, as a person would. The guest on a phone declares first, claims and reloads."""
    offers, spots = page.evaluate(OFFERS)
    phone = page.viewport_size["width"] < 500
    if phone and "I take the rest" not in done and any(offer.startswith("Bid") for offer in offers):
        return page.get_by_role("button", name="Bid").tap()
    if phone and spots and "Object" in done and "reload" not in done:
        done.add("reload")
        return reload_and_find_the_same_hand(page)
    for label in ("I take the rest", "Object", "Bomb"):
        if any(offer.startswith(label) for offer in offers) and (label != "I take the rest" or label not in done):
            done.add(label)
            return page.get_by_role("button", name=label).click()
    if "Pass" in offers:
        page.keyboard.press("ArrowRight")
        return page.get_by_role("button", name="Pass").press("Enter")
    if any(offer.startswith("Declare") for offer in offers):
        done.add("marriage")
        return page.get_by_role("button", name="Declare").click()
    if spots:
        (page.touchscreen.tap if phone else page.mouse.click)(*rng.choice(spots))
    return None


def test_two_guests_and_a_bot_play_a_whole_match_and_no_hidden_card_is_sent(address, home, new_page):
    host, friend, heard = new_page(), new_page(viewport={"width": 390, "height": 844}, has_touch=True), []
    friend.expose_function("heard", heard.append)
    friend.add_init_script(WIRETAP)
    for page in (host, friend):
        page.add_init_script(QUICK_HANDS)
    responses = []
    friend.on("response", lambda response: responses.append(response))
    host.goto(f"{address}/play/")
    host.get_by_label("Your name").fill("<b>Ola</b>")
    host.get_by_label("Bombs").select_option("off")
    host.get_by_label("Second player").select_option("house")
    host.get_by_role("button", name="Open the table").click()
    expect(host.locator("#seats li")).to_have_text(["<b>Ola</b> (you)", "house", "free"])
    friend.goto(f"{address}/play/")
    friend.get_by_role("link", name="Join").tap()
    friend.get_by_role("button", name="Sit down").tap()
    rng, done = random.Random(0), set()
    moved_at = time.monotonic()
    states_heard = 0
    while not (home / "tables" / f"{host.url.split('/')[-1]}.json").exists():
        for page in (host, friend):
            take_turn(page, rng, done)
        if len(heard) > states_heard:
            moved_at, states_heard = time.monotonic(), len(heard)
        assert time.monotonic() - moved_at < 60, "the table has stopped"
    assert {"I take the rest", "Object", "reload"} <= done
    (record,) = [json.loads(path.read_text()) for path in (home / "tables").glob(f"{host.url.split('/')[-1]}.json")]
    assert (record["end"], record["seats"]) == ("target", ["Guest", "<b>Ola</b>", "house"])
    assert len(heard) > 100
    for text in heard:
        assert set(cards_in(text)) <= known_to_seat_0(json.loads(text), record)
    assert {response.text() for response in responses[-20:] if response.request.method == "POST"} == {"null"}
    assert not cards_in(fetch(host.url)[1])
    host.get_by_role("link", name="See the replay").click()
    expect(host.locator("#log li")).to_have_count(1)
    host.keyboard.press("End")
    expect(host.locator(".legend b")).to_have_text(list(map(str, record["totals"])))
    assert "There is none yet" in fetch(address)[1]


def cards_in(text):
    """In notation, or as the log writes them."""
    for sign, letter in zip("♠♣♦♥", "SCDH", strict=True):
        text = text.replace(json.dumps(sign)[1:-1], letter)
    return [card.replace("10", "T") for card in re.findall(r"\b(?:10|[9JQKTA])[SCDH]\b", text)]


def known_to_seat_0(state, record):
    """Worked out from the stored record and the rules, for the moment that the state shows."""
    if "scene" not in state:
        return set()
    deal = record["deals"][state["scene"]["deal"] - 1]
    hands, known = [set(hand) for hand in deal["hands"]], set(deal["hands"][0])
    declarer = [seat for seat, move in deal["moves"] if move.startswith("bid")][-1]
    hands[declarer] |= set(deal["talon"])
    moves = deal["moves"][: len(state["log"])]
    if declarer == 0 and sum(move == "pass" for _, move in moves) == 2:
        known |= set(deal["talon"])
    for seat, move in moves:
        verb, *rest = move.split()
        if verb == "claim":
            known |= hands[seat]
        elif verb in ("play", "marry", "give"):
            hands[seat].discard(rest[0])
            known |= {rest[0]} if verb != "give" or rest[1] == "0" else set()
    return known


def test_leaving_is_a_forfeit_after_a_warning_and_frees_the_bots(address, home, new_page):
    page = new_page()
    page.goto(f"{address}/play/")
    page.get_by_role("button", name="Play now against house").click()
    wait_for(lambda: len(alive(home, "bot.py")) >= 2)
    page.get_by_role("button", name="Leave the table").click()
    page.get_by_role("button", name="Stay").click()
    with page.expect_event("dialog", lambda dialog: dialog.type == "beforeunload"):
        page.get_by_role("link", name="Tournaments").click()
    page.wait_for_url(f"{address}/")
    page.go_back()
    page.get_by_role("button", name="Leave the table").click()
    page.get_by_role("button", name="Leave and forfeit").click()
    expect(page.locator("#prompt")).to_contain_text("Guest left the table, and forfeits")
    wait_for(lambda: not alive(home, "bot.py"), 10)


def test_running_out_of_time_is_a_forfeit_after_a_warning(address, new_page):
    page = new_page()
    page.goto(f"{address}/play/")
    table = page.request.post(f"{address}/play/tables", data=TABLE | {"move_time": 5, "bots": ["house"]}).json()["id"]
    page.goto(f"{address}/play/{table}")
    expect(page.locator("#warning")).to_contain_text("you forfeit", timeout=15_000)
    expect(page.locator("#prompt")).to_contain_text("Ola ran out of time", timeout=15_000)


def test_a_page_that_was_cut_off_learns_that_its_table_has_closed(address, browser):
    with browser.new_context() as context:  # not `new_page`: the console reports the refused stream
        page = context.new_page()
        page.goto(f"{address}/play/")
        table = f"{address}/play/" + page.request.post(f"{address}/play/tables", data=TABLE).json()["id"]
        page.route("**/events", lambda route: route.abort())
        page.goto(table)
        expect(page.locator("#problem")).to_contain_text("The connection is lost")
        page.request.post(f"{table}/leave")
        wait_for(lambda: fetch(table)[0] == 404)
        page.unroute("**/events")
        expect(page.locator("main")).to_contain_text("This table is closed.", timeout=15_000)
        expect(page.get_by_role("link", name="Back to the lobby")).to_be_visible()


def test_nobody_acts_for_another_seat_and_the_limits_hold(address):
    host, friend, stranger = (guest_at(address) for _ in range(3))
    table = host("tables", TABLE)[1]["id"]
    assert stranger(f"{table}/bot", {"bot": "bold"}) == (400, {"error": "you have no seat at this table"})
    assert friend(f"{table}/join")[0] == 200
    assert stranger(f"{table}/join")[1] == {"error": "this table is full"}
    assert stranger(f"{table}/leave")[0] == stranger(f"{table}/move", {"decision": 1, "move": "pass"})[0] == 400
    assert host(f"{table}/move", {"decision": 1, "move": "pass"})[1] == {"error": "it is not your move"}
    assert host("tables", TABLE | {"bots": ["sh -c true"]})[1] == {"error": "there is no such bot here"}
    assert host("tables", TABLE | {"seats": 5})[0] == 400
    assert host("tables", TABLE | {"bots": ["x" * 3000]})[0] == 413
    for headers in ({"Origin": "http://127.0.0.1:1"}, {"Sec-Fetch-Site": "cross-site"}, {"Host": "other.invalid"}):
        assert host("tables", TABLE, **headers)[0] == 403
    assert [host("tables", TABLE)[0] for _ in range(3)] == [200, 200, 400]
    assert "tables are taken" in [guest_at(address)("tables", TABLE)[1] for _ in range(20)][-1]["error"]
