"""One table, from its first guest to its stored match."""

import asyncio
import secrets
import time
from dataclasses import dataclass

from arena.errors import InputError
from arena.game.deal import Deal
from arena.game.layout import Layout
from arena.game.match import Match
from arena.game.record import FaultKind, MatchRecord
from arena.game.rules import Rules
from arena.game.view import DealResult, MatchResult, View
from arena.lobby.archive import Archive
from arena.lobby.person import Person
from arena.process.program import Program
from arena.progress import Report, TableBotFailed
from arena.protocol.limits import Limits
from arena.referee.links.host import BotHost
from arena.referee.links.link import Unavailable
from arena.referee.links.observer import BotObserver
from arena.referee.play import Failure, Play, Player, Question
from arena.referee.players.bot_player import BotPlayer
from arena.referee.session import Session

BOT_LIMITS = Limits(
    move=5.0, start=180.0
)  # at its very first start, `search` is compiled  # nothing is ranked here, and the machine may be busy
# Pauses, in seconds at a pace of 1
_MOVE_S = 0.9  # before a bot's move
_TRICK_S = 0.7  # more before a bot's lead, to see who took the last trick
_DEAL_S = 4.0  # to read a deal's outcome


@dataclass
class Seat:
    name: str
    occupant: Person | Program


class _Paced:
    """Holds each question back until people have had time to see what led to it."""

    hears_deals = True
    skips_forced_moves = False  # people need time to see those too

    def __init__(self, player: Player, table: "Table", thinking_s: float) -> None:
        self._player = player
        self._table = table
        self._thinking_s = thinking_s  # 0 for a person

    def ask(self, question: Question) -> None:
        pause = self._pause_s(question.view) * self._table.pace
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
        if not self._table.record:
            self._player.ask(question)

    def tell(self, match_id: int, result: DealResult | MatchResult) -> None:
        if isinstance(result, DealResult):
            self._table.linger()
        if self._player.hears_deals or isinstance(result, MatchResult):
            self._player.tell(match_id, result)


class _FailureReporter(BotObserver):
    """Tells the host, who may be the bot's author. Guests never see what a bot printed."""

    def __init__(self, report: Report, *, table: str, bot: str) -> None:
        self._report = report
        self._table = table
        self._bot = bot

    def bot_failed(self, failure: Failure, question: Question | None) -> None:
        self._report(TableBotFailed(table=self._table, bot=self._bot, detail=failure.detail, output=failure.output))

    def bot_withdrawn(self, error: Unavailable) -> None:
        self._report(TableBotFailed(table=self._table, bot=self._bot, detail=error.reason, output=error.output))


class Table:
    def __init__(
        self, rules: Rules, seats: int, move_s: float, *, host: BotHost, pace: float, archive: Archive, report: Report
    ) -> None:
        self.id = secrets.token_hex(6)
        self.rules = rules
        self.layout = Layout.of(seats, rules.two_talons)
        self.move_s = move_s
        self.pace = pace
        self.seats: list[Seat | None] = [None] * seats
        self.match: Match | None = None
        self.record: MatchRecord | None = None
        self.saved = False  # its record, at the first try
        self.intents: set[tuple[str, str]] = set()  # (guest, key) of the requests that opened it or seated a bot
        self.lingering: Deal | None = None  # a finished deal that is still on show
        self.since = time.monotonic()  # it opened, or ended
        self.news = asyncio.Event()  # set, and replaced, at every change
        self.closed = False
        self.watchers = 0
        self._host = host
        self._archive = archive
        self._report = report
        self._play: Play | None = None
        self._bots: list[asyncio.Task[None]] = []

    def changed(self) -> None:
        self.news.set()
        self.news = asyncio.Event()

    @property
    def people(self) -> dict[int, Person]:
        return {at: seat.occupant for at, seat in enumerate(self.seats) if seat and isinstance(seat.occupant, Person)}

    def seat_of(self, guest: str) -> int | None:
        return next((at for at, person in self.people.items() if secrets.compare_digest(person.guest, guest)), None)

    def seat_guest(self, guest: str, name: str) -> None:
        if self.seat_of(guest) is None:
            person = Person(
                guest, clock=self._host.clock, move_s=self.move_s, claim_s=BOT_LIMITS.claim, on_change=self.changed
            )
            self._seat(name, person)

    def seat_bot(self, name: str, program: Program) -> None:
        self._seat(name, program)

    def _seat(self, name: str, occupant: Person | Program) -> None:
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
        if self._play:
            self._play.abandon(seat, Failure(FaultKind.WITHDRAWN, "left the table"))
        else:
            self.seats[seat] = None
            self.closed = not self.people
        self.changed()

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
            asyncio.get_running_loop().call_later(_DEAL_S * self.pace, move_on)

    def _start(self) -> None:
        players = [self._player_for(seat) for seat in self.seats if seat]
        self.match = Match.from_key(self.rules, len(players), secrets.token_bytes(32))
        self._play = Play(self.match, players, self._finished)
        self._play.start()

    def _player_for(self, seat: Seat) -> Player:
        if isinstance(seat.occupant, Person):
            return _Paced(seat.occupant, self, thinking_s=0)
        return _Paced(self._launch(seat.name, seat.occupant), self, thinking_s=_MOVE_S)

    def _launch(self, name: str, program: Program) -> BotPlayer:
        observer = _FailureReporter(self._report, table=self.id, bot=name)
        session = Session(self._host, program, BOT_LIMITS, observer)

        async def serve() -> None:
            try:
                await session.player.serve(eager=True)
            finally:
                await session.link.close(wait_s=0, find_strays=True)

        self._bots.append(asyncio.create_task(serve()))
        return session.player

    def _finished(self, play: Play) -> None:
        self.record = play.match.record(self.id, self.id, [seat.name for seat in self.seats if seat])
        self.since = time.monotonic()
        for bot in self._bots:
            asyncio.get_running_loop().call_later(0.5, bot.cancel)  # time to hear the result
        self.saved = self._archive.keep(self.record)
        self.changed()

    async def close(self) -> None:
        self.closed = True
        self.changed()
        for bot in self._bots:
            bot.cancel()
        await asyncio.gather(*self._bots, return_exceptions=True)
