"""The commands, the SDK and the routes may grow, but may lose nothing that was released."""

import pytest

from tests.release.guest import TABLE, Guest
from tests.release.interface import FACTS
from tests.release.releases import lost, promised_to_programs, restore
from tests.support import fetch, serving

pytestmark = promised_to_programs()

# Each route, and a text on its page.
PAGES = {
    "/": "Puchar Żaków",
    "/t/old/": "commanded",
    "/t/old/index.html": "commanded",
    "/t/old/projector.html": "commanded",
    "/t/old/ranking.csv": "commanded",
    "/t/old/bot-1.html": "builder",
    "/t/old/matches.html": "match-r1t1m1.html",
    "/t/old/match-r1t1m1.html": "r1t1m1",
    "/play/": "counter",
    "/static/site.css": "body",
}
# Each filter of the list of matches, and the matches that it leaves. Bot 2 forfeits when it has the last seat.
FILTERS = {
    "bot=2&result=forfeited": ["r1t1m3"],
    "bot=1&result=forfeited": [],
    "after=0": ["r1t1m2", "r1t1m3"],
    "before=1": ["r1t1m1"],
}


def subject_of(fact):
    return fact.partition(": ")[0]


def demands(facts):
    """What a caller must give."""
    return {fact for fact in facts if ": needs " in fact}


@pytest.mark.parametrize("part", FACTS)
def test_every_released_fact_still_holds(release, part):
    released = (release / f"{part}.txt").read_text().splitlines()
    today = list(FACTS[part]())
    offers = set(released) - demands(released)
    assert lost(offers, today) == []

    callables = {subject_of(fact) for fact in released if fact.endswith((": can be called", ": is a command"))}
    new_demands = demands(today) - demands(released)
    assert [fact for fact in new_demands if subject_of(fact) in callables] == []


def test_every_released_route_answers(release, expected, tmp_path):
    restore(release / "contest", tmp_path / "old")
    with serving(tmp_path, "--pace", 0) as address:
        check_pages(address)
        check_tables(address, expected["table_keys"])


def check_pages(address):
    for route, text in PAGES.items():
        status, page = fetch(address + route)
        assert status == 200 and text in page, route
    for query, matches in FILTERS.items():
        _, page = fetch(f"{address}/t/old/matches.html?{query}")
        assert [match for match in ("r1t1m1", "r1t1m2", "r1t1m3") if f"match-{match}.html" in page] == matches, query


def check_tables(address, released_keys):
    host, friend = Guest(address), Guest(address)
    shared = host.post("tables", TABLE | {"seats": 3})["id"]
    friend.post(f"{shared}/join", {"name": "Friend"})
    assert set(next(friend.states(shared))["names"]) == {"Guest", "Friend", None}
    assert fetch(f"{address}/play/{shared}")[0] == 200
    friend.post(f"{shared}/leave", {})
    assert "Friend" not in next(host.states(shared))["names"]

    guest = Guest(address)
    table = guest.post("tables", TABLE)["id"]
    guest.post(f"{table}/bot", {"bot": "counter"})
    states = guest.play(table)
    assert states[-1]["result"]["fault"] is None
    assert lost(released_keys, {key for state in states for key in state}) == []
