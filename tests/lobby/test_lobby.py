import asyncio
import json
import time

import pytest

from arena.game.match import Match
from arena.game.rules import Rules
from arena.intake.snapshot import content_hash
from arena.lobby import lobby as lobby_module
from arena.lobby import table as table_module
from arena.lobby.house_bots import HouseBots
from arena.lobby.lobby import open_lobby
from arena.progress import TableMatchNotSaved, TableMatchSavedLate
from arena.protocol.limits import Limits
from arena.web.tables.state import state_for
from tests.support import cards


def run_in_lobby(home, scenario, report=print):
    async def main():
        async with open_lobby(HouseBots([], home, False, print), home, pace=0, report=report) as lobby:
            await scenario(lobby)

    asyncio.run(main())


async def make(table, moves):
    for move in moves.split(", "):
        await asyncio.sleep(0.01)
        person = next(person for person in table.people.values() if person.question)
        person.answer(person.question.id, move)
    await asyncio.sleep(0.01)


def seat_three(lobby, rules):
    table = lobby.open("b", "B", rules, 3, 60, [])
    for guest in "ca":
        lobby.join(table, guest, guest.upper())
    for person in table.people.values():
        person.has_arrived()
    return table


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


def seat_two(lobby, move_s=60):
    table = lobby.open("a", "A", Rules(), 2, move_s, [])
    lobby.join(table, "b", "B")
    for person in table.people.values():
        person.has_arrived()
    return table


async def person_to_move(table):
    await until(lambda: any(person.question for person in table.people.values()))
    return next(person for person in table.people.values() if person.question)


def test_an_absent_guest_keeps_a_seat_in_a_match_until_the_clock_runs_out(tmp_path, monkeypatch):
    monkeypatch.setattr(lobby_module, "SEAT_KEPT_S", -1)

    async def scenario(lobby):
        playing = seat_two(lobby, move_s=0.3)
        waiting = lobby.open("a", "A", Rules(), 2, 60, [])
        await person_to_move(playing)
        await lobby.tidy()
        assert waiting.closed and lobby.listed("a") == [playing]
        await until(lambda: playing.record)
        stored = json.loads((tmp_path / "tables" / f"{playing.id}.json").read_text())
        assert stored["fault"]["detail"] == "ran out of time"

    run_in_lobby(tmp_path, scenario)


def test_a_stall_of_the_server_is_not_charged_to_a_person(tmp_path):
    async def scenario(lobby):
        table = seat_two(lobby, move_s=0.5)
        person = await person_to_move(table)
        time.sleep(0.7)
        await asyncio.sleep(0.05)
        assert not table.record and person.seconds_left() > 0.3

    run_in_lobby(tmp_path, scenario)


def test_a_request_that_is_sent_again_acts_once(tmp_path):
    async def scenario(lobby):
        first, again, another = (lobby.open("c", "C", Rules(), 4, 60, [], intent) for intent in "xxy")
        assert first is again and first is not another
        for intent in "zz":
            lobby.add_bot(first, "c", "cautious", intent)
        assert state_for(first, "c")["names"] == [None, "C", "cautious", None]

        table = seat_two(lobby)
        person = await person_to_move(table)
        decision = person.question.id
        person.answer(decision, "bid 110")
        person.answer(decision, "bid 110")
        assert [words for _, words in state_for(table, "a")["log"]].count("bids 110") == 1

    run_in_lobby(tmp_path, scenario)


def test_a_match_that_cannot_be_saved_is_reported_and_saved_later(tmp_path, monkeypatch):
    monkeypatch.setattr(lobby_module, "OVER_S", 0)
    obstacle = tmp_path / "tables"
    obstacle.touch()
    events = []

    async def scenario(lobby):
        table = seat_two(lobby)
        table.leave(0)
        assert state_for(table, "a")["result"]["saved"] is False
        await lobby.tidy()
        assert list(lobby.tables) == [table.id]
        obstacle.unlink()
        await lobby.tidy()
        assert lobby.tables == {} and state_for(table, "a")["result"]["saved"] is True
        assert (tmp_path / "tables" / f"{table.id}.json").exists()

    run_in_lobby(tmp_path, scenario, events.append)
    assert [type(event) for event in events] == [TableMatchNotSaved, TableMatchSavedLate]


def test_a_forfeit_that_was_not_saved_yet_stands_after_a_restart(tmp_path):
    obstacle = None

    async def first(lobby):
        nonlocal obstacle
        table = seat_two(lobby)
        obstacle = tmp_path / "tables" / f"{table.id}.json"
        obstacle.mkdir()
        table.leave(0)
        assert not table.saved
        lobby._house.open_tables._locks.popitem()[1].close()  # as the end of its process would

    async def later(lobby):
        (table,) = lobby.tables.values()
        assert table.saved

    run_in_lobby(tmp_path, first)
    obstacle.rmdir()
    run_in_lobby(tmp_path, later)
    assert json.loads(obstacle.read_text())["fault"] == {"seat": 0, "kind": "withdrawn", "detail": "left the table"}
    assert not list(tmp_path.glob("tables/open/*.json"))


@pytest.fixture
def a_hand_to_claim(monkeypatch):
    layout = (
        list(map(cards, ["JS QS KS TS JC QD TC", "AH TH KH QH AS AC AD", "9S 9C 9D QC KC JD KD"])),
        cards("9H JH TD"),
    )
    monkeypatch.setattr(Match, "from_key", lambda rules, *_: Match(rules, lambda *_: layout, [0, 100, 200]))


@pytest.mark.usefixtures("a_hand_to_claim")
def test_others_pages_show_nothing_of_four_nines_or_of_a_first_vote_and_silence_objects(tmp_path, monkeypatch):
    monkeypatch.setattr(table_module, "BOT_LIMITS", Limits(claim=0.5))

    async def scenario(lobby):
        table = seat_three(lobby, Rules.of("classic", claims=True))
        await make(table, "pass, pass, give 9H 2, give JH 0")
        before = state_for(table, "a")
        assert [move["label"] for move in state_for(table, "c")["question"]["moves"]] == ["Keep the hand", "Redeal"]
        await make(table, "keep")
        assert state_for(table, "a") == before
        await make(table, "contract 130, claim")
        before = state_for(table, "b"), state_for(table, "c")
        await make(table, "agree")
        assert (state_for(table, "b"), state_for(table, "c")) == before
        await asyncio.sleep(0.6)
        assert (
            state_for(table, "b")["log"][-2:] == [("C", "gives no answer in time"), ("A", "agrees")]
            and not table.record
        )
        assert state_for(table, "a")["objection"] == "B's claim got no answer in time from C, so play goes on."
        assert state_for(table, "a")["scene"]["said"][table.seat_of("c")] == "no answer"
        assert "scene" not in state_for(table, "a stranger")

    run_in_lobby(tmp_path, scenario)


@pytest.mark.usefixtures("a_hand_to_claim")
def test_a_vote_that_is_still_sealed_survives_a_restart(tmp_path):
    async def first(lobby):
        table = seat_three(lobby, Rules.of("classic", claims=True))
        await make(table, "pass, pass, give 9H 2, give JH 0, keep, contract 130, claim, object")
        lobby._house.open_tables._locks.popitem()[1].close()  # as the end of its process would

    async def later(lobby):
        (table,) = lobby.tables.values()
        assert table.match.deal.waiting == (table.seat_of("c"),)
        assert state_for(table, "c")["log"][-1][0] == "B"
        await make(table, "agree")
        assert state_for(table, "b")["objection"] == "B's claim is refused by A, so play goes on."

    run_in_lobby(tmp_path, first)
    run_in_lobby(tmp_path, later)


def test_a_bot_is_copied_without_the_tables_in_its_folder(tmp_path):
    (tmp_path / "bot.py").write_text("pass")
    without_tables = content_hash(tmp_path)

    async def scenario(lobby):
        seat_two(lobby)

    run_in_lobby(tmp_path / "results", scenario)
    assert list(tmp_path.glob("results/tables/open/*.json"))
    assert content_hash(tmp_path) == without_tables


def test_nobody_forfeits_a_match_whose_start_they_never_saw(tmp_path, monkeypatch):
    async def scenario(lobby):
        table = lobby.open("a", "A", Rules(), 2, 0.05, [])
        lobby.join(table, "b", "B")
        asked = await person_to_move(table)
        clock_after = lobby._house.host.clock.now() + 0.3
        await until(lambda: lobby._house.host.clock.now() > clock_after)
        assert asked.seconds_left() == 0.05 and not table.record

        table.leave(table.seat_of("a"))
        assert state_for(table, "b")["status"] == "waiting"
        lobby.join(table, "c", "C")
        table.people[table.seat_of("c")].has_arrived()
        monkeypatch.setattr(lobby_module, "SEAT_KEPT_S", -1)
        await lobby.tidy()
        assert table.seat_of("b") is None and not table.record

    run_in_lobby(tmp_path, scenario)


def test_a_second_server_leaves_a_table_alone_and_a_damaged_one_stops_no_other(tmp_path):
    opened = []

    async def first(lobby):
        opened.append(seat_two(lobby))
        await make(opened[0], "bid 110")
        async with open_lobby(HouseBots([], tmp_path, False, print), tmp_path, pace=0, report=print) as second:
            assert second.tables == {}
        lobby._house.open_tables._locks.popitem()[1].close()  # as the end of its process would

    async def later(lobby):
        (table,) = lobby.tables.values()
        assert table.id == opened[0].id and table.view(0) == opened[0].view(0)

    run_in_lobby(tmp_path, first)
    (tmp_path / "tables" / "open" / "0bad.json").write_text("{")
    run_in_lobby(tmp_path, later)
