import asyncio
import json

from arena.game.match import Match
from arena.game.rules import Rules
from arena.lobby import lobby as lobby_module
from arena.lobby import table as table_module
from arena.lobby.house_bots import house_bots
from arena.lobby.lobby import open_lobby
from arena.protocol.limits import Limits
from arena.web.tables.state import state_for
from tests.support import cards


def run_in_lobby(home, scenario):
    async def main():
        async with open_lobby(house_bots([], home, False, print), home, pace=0) as lobby:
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
    return table


def test_an_abandoned_table_ends_and_is_stored(tmp_path, monkeypatch):
    async def scenario(lobby):
        playing, waiting = (lobby.open("a", "A", Rules(), 2, 60, bots) for bots in (["cautious"], []))
        await lobby.tidy()
        assert len(lobby.listed("a")) == 2
        monkeypatch.setattr(lobby_module, "ABANDONED_S", 0)
        await lobby.tidy()
        assert lobby.listed("a") == [waiting]
        monkeypatch.setattr(lobby_module, "SEAT_KEPT_S", 0)
        await lobby.tidy()
        assert waiting.closed and lobby.listed("a") == []
        assert (
            json.loads((tmp_path / "tables" / f"{playing.id}.json").read_text())["fault"]["detail"]
            == "abandoned the table"
        )

    run_in_lobby(tmp_path, scenario)


def test_others_pages_show_nothing_of_four_nines_or_of_a_first_vote_and_silence_objects(tmp_path, monkeypatch):
    layout = (
        list(map(cards, ["JS QS KS TS JC QD TC", "AH TH KH QH AS AC AD", "9S 9C 9D QC KC JD KD"])),
        cards("9H JH TD"),
    )
    monkeypatch.setattr(Match, "from_key", lambda rules, *_: Match(rules, lambda *_: layout, [0, 100, 200]))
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
        assert state_for(table, "b")["log"][-2:] == [("C", "objects"), ("A", "agrees")] and not table.record
        assert "scene" not in state_for(table, "a stranger")

    run_in_lobby(tmp_path, scenario)
