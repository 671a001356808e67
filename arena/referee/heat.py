"""Plays one heat: many matches at once, between one set of bot processes."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

from arena.game.fixture import Fixture
from arena.game.match import Match
from arena.game.played import Played, ThinkTime
from arena.game.record import Fault, FaultKind, MatchRecord
from arena.game.rules import Rules
from arena.referee.bot_player import BotPlayer
from arena.referee.flight import Flight
from arena.referee.launched import STARTS, LaunchedLink
from arena.referee.link import Link, Unavailable
from arena.referee.messages import Event, Heat, Listening, Logged, Presence, Withdrawn
from arena.referee.play import Failure, Play, Question
from arena.referee.remote import RemoteLink
from arena.referee.venue import Venue

_PACE_S, _LOG_S = 0.02, 0.5
_FAREWELL_S = 2.0  # for a bot to save its work and exit after its last match


def forfeited(fixture: Fixture, rules: Rules, withdrawn: dict[str, str]) -> Played | None:
    """The fixture's result if one of its bots is among `withdrawn`, which gives the reasons."""
    for seat, name in enumerate(fixture.seats):
        if name in withdrawn:
            fault = Fault(seat, FaultKind.WITHDRAWN, withdrawn[name])
            record = MatchRecord.unplayed(str(fixture.id), fixture.id.series, rules, fixture.seats, fault)
            return Played(fixture.number, record, tuple(ThinkTime() for _ in fixture.seats))
    return None


class HeatReferee:
    def __init__(self, heat: Heat, venue: Venue, report: Callable[[Event], None]) -> None:
        self._heat, self._venue, self._report = heat, venue, report
        self._launched = {
            name: LaunchedLink(
                venue, program, heat.limits.start, partial(self._log, name), 1 if heat.roll_call else STARTS
            )
            for name, program in heat.programs.items()
        }
        links: dict[str, Link] = dict(self._launched)
        for name, token in heat.tokens.items():
            links[name] = RemoteLink(venue.gate, venue.clock, token, heat.limits, partial(self._moved, name))
        self._players = {
            name: BotPlayer(
                link, venue.clock, heat.limits, partial(self._withdraw, name), partial(self._troubled, name)
            )
            for name, link in links.items()
        }
        self._withdrawn: dict[str, str] = {}
        self._pending: deque[Fixture] = deque()
        self._parked: list[Fixture] = []  # until an absent bot comes
        self._flying: dict[Play, Fixture] = {}
        self._complete = False  # no more fixtures will come
        self._flight = Flight(heat.cores, venue.clock.now())

    def add(self, fixtures: Iterable[Fixture] | None) -> None:
        if fixtures is None:
            self._complete = True
        else:
            self._pending.extend(fixtures)

    async def run(self) -> None:
        farewell_s = 0.0
        try:
            if self._heat.listener:
                self._report(Listening(await self._venue.gate.open_port(self._heat.listener)))
            if self._heat.roll_call:
                await asyncio.gather(*map(self._call, self._launched))
            else:
                await self._play()
                farewell_s = _FAREWELL_S
        finally:
            await asyncio.gather(*(player.link.close(farewell_s) for player in self._players.values()))
        await self._venue.gate.close(_FAREWELL_S)  # remote bots get their OK

    async def _call(self, name: str) -> None:
        link = self._launched[name]
        try:
            stream = await link.connect(idle=False)
        except Unavailable as error:
            self._withdraw(name, error)
        else:
            await link.close(0)
            stream.close()

    async def _play(self) -> None:
        clock, players = self._venue.clock, self._players.values()
        async with asyncio.TaskGroup() as tasks:
            serving = {
                name: tasks.create_task(player.serve(eager=name in self._heat.tokens))
                for name, player in self._players.items()
            }
            logged = clock.now()
            while self._pending or self._parked or self._flying or not self._complete:
                self._admit()
                self._flight.update(clock.now(), sum(player.answered for player in players), self._moving())
                if clock.now() > logged + _LOG_S:
                    logged = clock.now()
                    for link in self._launched.values():
                        link.flush_log()
                await asyncio.sleep(_PACE_S)
            for player in players:
                player.leave()
            present = [task for name, task in serving.items() if self._players[name].link.present]
            with contextlib.suppress(TimeoutError):
                async with clock.limit(self._heat.limits.move * len(present) + _FAREWELL_S):
                    await asyncio.gather(*present)
            for task in serving.values():
                task.cancel()

    def _absent(self) -> set[str]:
        return {name for name in self._heat.tokens if not self._players[name].link.present} - self._withdrawn.keys()

    def _moving(self) -> int:
        """The matches in flight that no absent bot holds up."""
        if absent := self._absent():
            return sum(absent.isdisjoint(fixture.seats) for fixture in self._flying.values())
        return len(self._flying)

    def _admit(self) -> None:
        room, absent = self._flight.limit - self._moving(), self._absent()
        while self._pending and room > 0:
            fixture = self._pending.popleft()
            if played := forfeited(fixture, self._heat.rules, self._withdrawn):
                self._report(played)
            elif not absent.isdisjoint(fixture.seats):
                self._parked.append(fixture)
            else:
                match = Match.from_key(self._heat.rules, len(fixture.seats), fixture.key)
                play = Play(match, [self._players[name] for name in fixture.seats], self._finished)
                self._flying[play] = fixture
                play.start()
                room -= 1

    def _finished(self, play: Play) -> None:
        fixture = self._flying.pop(play)
        record = play.match.record(str(fixture.id), fixture.id.series, fixture.seats, fixture.attempt)
        self._report(Played(fixture.number, record, play.times, play.evidence))
        asyncio.get_running_loop().call_soon(self._admit)

    def _unpark(self) -> None:
        self._pending.extendleft(reversed(self._parked))
        self._parked.clear()

    def _log(self, name: str, text: str) -> None:
        self._report(Logged(name, text))

    def _troubled(self, name: str, failure: Failure, _question: Question | None) -> None:
        self._log(name, f"[arena] {failure.kind}: the bot {failure.detail}\n")

    def _moved(self, name: str, present: bool) -> None:
        self._report(Presence(name, present))
        self._unpark()

    def _withdraw(self, name: str, error: Unavailable) -> None:
        self._withdrawn[name] = error.reason
        self._report(Withdrawn(name, error.reason, error.output))
        self._unpark()
