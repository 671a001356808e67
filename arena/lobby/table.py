"""One table, from its first guest to its stored match."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from arena.errors import InputError
from arena.game.deal import Deal
from arena.game.layout import Layout
from arena.game.match import Match
from arena.game.moves import Move
from arena.game.record import Fault, FaultKind, MatchRecord
from arena.game.rules import Rules
from arena.game.view import DealResult, MatchResult, View
from arena.lobby.archive import Archive
from arena.lobby.house_bots import BOT_LIMITS, HouseBots
from arena.lobby.house_player import HousePlayer
from arena.lobby.person import Person
from arena.progress import Report
from arena.referee.links.host import BotHost
from arena.referee.play import Failure, Play, Player, Question
from arena.store.open_tables import KeptSeat, KeptTable, OpenTables

# Pauses, in seconds at a pace of 1
_MOVE_S = 0.9  # before a bot's move
_TRICK_S = 0.7  # more before a bot's lead, to see who took the last trick
_DEAL_S = 4.0  # to read a deal's outcome
_FAREWELL_S = 0.5  # for a bot to hear the result


@dataclass(frozen=True, kw_only=True)
class House:
    """What all tables share."""

    host: BotHost
    bots: HouseBots
    pace: float
    archive: Archive
    open_tables: OpenTables
    report: Report


@dataclass
class Seat:
    name: str
    occupant: Person | str  # or the name of a house bot


class _Paced:
    """Holds each question back until people have had time to see what led to it."""

    hears_deals = True
    skips_forced_moves = False  # people need time to see those too

    def __init__(self, player: Player, table: "Table", thinking_s: float) -> None:
        self._player = player
        self._table = table
        self._match = table.match
        self._thinking_s = thinking_s  # 0 for a person

    def ask(self, question: Question) -> None:
        pause = self._pause_s(question.view) * self._table.house.pace
        asyncio.get_running_loop().call_later(pause, self._pass_on, question)
        self._table.changed()

    def _pause_s(self, view: View) -> float:
        pause = self._thinking_s
        trick_just_taken = not view.trick and any(view.points)
        if self._thinking_s and trick_just_taken:
            pause += _TRICK_S
        if self._table.lingering:
            pause += _DEAL_S
        return pause

    def _pass_on(self, question: Question) -> None:
        if self._table.match is self._match and not self._table.record and not self._table.is_put_away:
            self._player.ask(question)

    def tell(self, match_id: int, result: DealResult | MatchResult) -> None:
        if isinstance(result, DealResult):
            self._table.linger()
        if self._player.hears_deals or isinstance(result, MatchResult):
            self._player.tell(match_id, result)


class Table:
    def __init__(self, rules: Rules, seats: int, move_s: float, house: House) -> None:
        self.id = secrets.token_hex(6)
        self.rules = rules
        self.layout = Layout.of(seats, rules.two_talons)
        self.move_s = move_s
        self.house = house
        self.seats: list[Seat | None] = [None] * seats
        self.match: Match | None = None
        self.record: MatchRecord | None = None
        self.intents: set[tuple[str, str]] = set()  # (guest, key) of the requests that opened it or seated a bot
        self.lingering: Deal | None = None  # a finished deal that is still on show
        self.since = time.monotonic()  # it opened, or ended
        self.news = asyncio.Event()  # set, and replaced, at every change
        self.closed = False
        self.is_put_away = False  # until the server starts again
        self.watchers = 0
        self._key = secrets.token_bytes(32)
        self._play: Play | None = None
        self._bots: dict[int, HousePlayer] = {}  # by seat
        self._serving: list[asyncio.Task[None]] = []
        self._kept: KeptTable | None = None

    @staticmethod
    def taken_up(kept: KeptTable, house: House) -> "Table":
        """Raises ValueError if its moves are not those of a match."""
        table = Table(Rules.from_json(kept.rules), len(kept.seats), kept.move_s, house)
        table.id = kept.id
        table._key = bytes.fromhex(kept.key)
        for at, seat in enumerate(kept.seats):
            if seat and seat.bot:
                table.seats[at] = Seat(seat.name, seat.bot)
            elif seat:
                person = table._person(seat.guest)
                person.has_seen_the_match = seat.has_seen_the_match
                person.seconds_kept = seat.seconds_left
                table.seats[at] = Seat(seat.name, person)
        if all(table.seats):
            table._start([(seat, Move.parse(move)) for seat, move in kept.turns], fault=kept.fault)
            for at, seat in enumerate(kept.seats):
                table._voter(at).missed_vote_in = seat.missed_vote_in if seat else 0
        return table

    def keep(self) -> None:
        """Writes it down, if it has changed. A finished match stays until its record is saved."""
        if self.is_put_away:
            return
        if self.saved if self.record else self.closed:
            self.house.open_tables.drop(self.id)
            return
        deals = self.match.deals if self.match else []
        kept = KeptTable(
            id=self.id,
            rules=self.rules.to_json(),
            move_s=self.move_s,
            seats=[self._as_kept(at, seat) if seat else None for at, seat in enumerate(self.seats)],
            key=self._key.hex(),
            turns=[(turn.seat, str(turn.move)) for deal in deals for turn in deal.turns_so_far()[1:]],
            fault=self.match.fault if self.match else None,
        )
        if kept != self._kept:
            self._kept = kept
            self.house.open_tables.keep(kept)

    def _as_kept(self, at: int, seat: Seat) -> KeptSeat:
        missed_vote_in = self._voter(at).missed_vote_in if self._play else 0
        if isinstance(seat.occupant, str):
            return KeptSeat(name=seat.name, bot=seat.occupant, missed_vote_in=missed_vote_in)
        person = seat.occupant
        return KeptSeat(
            name=seat.name,
            guest=person.guest,
            has_seen_the_match=person.has_seen_the_match,
            missed_vote_in=missed_vote_in,
            seconds_left=ceil(person.seconds_left()) if person.question else person.seconds_kept,
        )

    def changed(self) -> None:
        """It is on disk before anybody hears of it, or a restart could take back a move that has been seen."""
        self.keep()
        self.news.set()
        self.news = asyncio.Event()

    @property
    def saved(self) -> bool:
        return self.record is not None and self.house.archive.has_saved(self.record)

    def missed_the_vote(self, seat: int, deal: int) -> bool:
        return self._voter(seat).missed_vote_in == deal

    def _voter(self, seat: int) -> Person | HousePlayer:
        return self.people.get(seat) or self._bots[seat]

    @property
    def people(self) -> dict[int, Person]:
        return {at: seat.occupant for at, seat in enumerate(self.seats) if seat and isinstance(seat.occupant, Person)}

    def seat_of(self, guest: str) -> int | None:
        return next((at for at, person in self.people.items() if secrets.compare_digest(person.guest, guest)), None)

    def seat_guest(self, guest: str, name: str) -> None:
        if self.seat_of(guest) is None:
            self._seat(name, self._person(guest))

    def _person(self, guest: str) -> Person:
        clock = self.house.host.clock
        return Person(guest, clock=clock, move_s=self.move_s, claim_s=BOT_LIMITS.claim, on_change=self.changed)

    def seat_bot(self, bot: str) -> None:
        self._seat(bot, bot)

    def _seat(self, name: str, occupant: Person | str) -> None:
        if self.match or self.closed:
            raise InputError("this table is full")
        # Seat 0 is filled last: it deals first, and at four seats would begin by sitting out.
        filling_order = [*range(1, len(self.seats)), 0]
        free = next(at for at in filling_order if not self.seats[at])
        self.seats[free] = Seat(self._unused_name(name), occupant)
        if all(self.seats):
            self._start()
        self.changed()

    def _unused_name(self, wanted: str) -> str:
        taken = {seat.name.casefold() for seat in self.seats if seat}
        name = wanted
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{wanted} {number}"
        return name

    def leave(self, seat: int) -> None:
        """Nobody forfeits a match whose start they never saw. It is called off, and the table waits again."""
        if self.record:
            return
        if self._play and self.people[seat].has_seen_the_match:
            self._play.abandon(seat, Failure(FaultKind.WITHDRAWN, "left the table"))
        else:
            self._call_off()
            self.seats[seat] = None
            self.closed = not self.people
        self.changed()

    def _call_off(self) -> None:
        self._stop_playing()
        self.match = self._play = self.lingering = None
        self._key = secrets.token_bytes(32)  # the others have seen their cards
        self.since = time.monotonic()
        for person in self.people.values():
            person.has_seen_the_match = False
            person.awaited_since = None
            person.missed_vote_in = 0

    def _stop_playing(self) -> None:
        for task in self._serving:
            task.cancel()
        for person in self.people.values():
            person.close_question()

    def view(self, seat: int) -> View:
        assert self.match is not None
        return self.lingering.view(seat) if self.lingering else self.match.view(seat)

    def to_move(self, seat: int) -> tuple[int, ...]:
        """Who is to move, as far as that seat may know."""
        assert self.match is not None
        if self.lingering or self.record:
            return ()
        return self.match.deal.waiting_seen_by(seat)

    def linger(self) -> None:
        assert self.match is not None
        deal = next(deal for deal in reversed(self.match.deals) if deal.scores)

        def move_on() -> None:
            if self.lingering is deal:
                self.lingering = None
                self.changed()

        if self.lingering is not deal:
            self.lingering = deal
            asyncio.get_running_loop().call_later(_DEAL_S * self.house.pace, move_on)

    def _start(self, turns: Sequence[tuple[int, Move]] = (), fault: Fault | None = None) -> None:
        match = Match.from_key(self.rules, len(self.seats), self._key)
        for seat, move in turns:
            match.apply(seat, move)
        if fault:
            match.forfeit(fault)
        self.match = match
        players = [self._player_for(at, seat) for at, seat in enumerate(self.seats) if seat]
        self._play = Play(match, players, self._finished)
        self._play.start()

    def _player_for(self, at: int, seat: Seat) -> Player:
        if isinstance(seat.occupant, Person):
            seat.occupant.wait_for_their_page()
            return _Paced(seat.occupant, self, thinking_s=0)
        house = self.house
        bot = HousePlayer(
            seat.occupant, name=seat.name, table=self.id, bots=house.bots, host=house.host, report=house.report
        )
        self._bots[at] = bot
        self._serving.append(bot.serving)
        return _Paced(bot, self, thinking_s=_MOVE_S)

    def _finished(self, play: Play) -> None:
        if play is not self._play or self.is_put_away:
            return
        self.record = play.match.record(self.id, self.id, [seat.name for seat in self.seats if seat])
        self.since = time.monotonic()
        for task in self._serving:
            asyncio.get_running_loop().call_later(_FAREWELL_S, task.cancel)
        self.house.archive.keep(self.record)
        self.changed()

    async def close(self) -> None:
        self.closed = True
        await self._stop()

    async def put_away(self) -> None:
        self.keep()
        self.is_put_away = True
        await self._stop()

    async def _stop(self) -> None:
        self._stop_playing()
        self.changed()
        await asyncio.gather(*self._serving, return_exceptions=True)
