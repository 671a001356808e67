"""Plays one heat: many matches at once, between one set of bot processes."""

import asyncio
import contextlib
import logging
from collections import Counter, deque
from collections.abc import Callable, Iterable

from arena.game.fixture import Fixture
from arena.game.match import Match
from arena.game.played import Played
from arena.referee.links.host import BotHost
from arena.referee.links.launched import MAX_STARTS, LaunchedLink
from arena.referee.links.link import Unavailable
from arena.referee.links.observer import BotObserver
from arena.referee.links.remote import RemoteLink
from arena.referee.links.turns import BREATHE_EVERY_S
from arena.referee.play import Failure, Play, Question
from arena.referee.players.bot_player import BotPlayer
from arena.referee.session import Session
from arena.referee.worker.concurrency import Concurrency
from arena.referee.worker.forfeits import forfeited
from arena.referee.worker.messages import (
    Event,
    Heat,
    Listening,
    Logged,
    Paused,
    Presence,
    Restarted,
    TimeUsed,
    Withdrawn,
)

log = logging.getLogger(__name__)

_POLL_S = 0.02
_OUTPUT_EVERY_S = 0.5
_FAREWELL_S = 2.0  # for a bot to save its work and exit after its last match


class _EventObserver(BotObserver):
    """Turns what happens to one bot into the heat's events."""

    def __init__(self, name: str, send: Callable[[Event], None]) -> None:
        self._name = name
        self._send = send

    def bot_printed(self, text: str) -> None:
        self._send(Logged(self._name, text))

    def bot_failed(self, failure: Failure, question: Question | None) -> None:
        self._send(Logged(self._name, f"[arena] {failure.kind}: the bot {failure.detail}\n"))

    def overrun_excused(self) -> None:
        self._send(Logged(self._name, "[arena] that cost no match, but the bot is restarted and loses its state\n"))
        self._send(Restarted(self._name))

    def bot_withdrawn(self, error: Unavailable) -> None:
        self._send(Withdrawn(self._name, error.reason, error.output, is_offence=error.is_offence))

    def presence_changed(self, present: bool) -> None:
        self._send(Presence(self._name, present))


class HeatReferee:
    def __init__(self, heat: Heat, host: BotHost, send: Callable[[Event], None]) -> None:
        self._heat = heat
        self._host = host
        self._send = send
        self._launched: dict[str, LaunchedLink] = {}
        self._players = {name: self._new_player(name) for name in [*heat.programs, *heat.tokens]}
        self._withdrawn: dict[str, str] = {}  # the reason, by bot
        self._time_told = {name: TimeUsed(name, seconds=0.0, decisions=0) for name in self._players}
        self._pending: deque[Fixture] = deque()
        self._postponed: list[Fixture] = []  # until an absent bot comes
        self._playing: dict[Play, Fixture] = {}
        self._decisions_recorded: Counter[str] = Counter()  # in finished matches, by bot
        self._more_to_come = True
        self._news = asyncio.Event()  # fixtures have come, or the last match is over
        self._concurrency = Concurrency(minimum=heat.cores, now=host.clock.now())
        self._pausing: asyncio.Task[None] | None = None

    def _new_player(self, name: str) -> BotPlayer:
        heat, host = self._heat, self._host
        observer = _EventObserver(name, self._on_bot_event)
        if name in heat.tokens:
            link = RemoteLink(host, heat.tokens[name], limits=heat.limits, observer=observer, name=name)
            return BotPlayer(link, host.clock, heat.limits, observer)
        max_starts = 1 if heat.roll_call else MAX_STARTS
        session = Session(host, heat.programs[name], heat.limits, observer, name=name, max_starts=max_starts)
        self._launched[name] = session.link
        return session.player

    def add(self, fixtures: Iterable[Fixture] | None) -> None:
        """None says that no more will come."""
        if fixtures is None:
            self._more_to_come = False
        else:
            self._pending.extend(fixtures)
        self._news.set()

    def pause(self, is_on: bool) -> None:
        if self._pausing:
            self._pausing.cancel()
        self._pausing = asyncio.create_task(self._hold_every_core()) if is_on else None

    async def _hold_every_core(self) -> None:
        queue = self._host.cores.queue
        with contextlib.ExitStack() as held:
            for _ in range(self._heat.cores):
                await queue.acquire()
                held.callback(queue.release)
            self._send(Paused())
            while True:
                await asyncio.sleep(BREATHE_EVERY_S)
                for link in self._launched.values():
                    await link.breathe()

    async def run(self) -> None:
        work = "roll call" if self._heat.roll_call else "heat"
        log.debug("a %s begins with %s (cores: %d)", work, ", ".join(self._players), self._heat.cores)
        farewell_s = 0.0
        try:
            if self._heat.listener:
                port = await self._host.server.open_port(self._heat.listener)
                self._send(Listening(port))
            if self._heat.roll_call:
                await asyncio.gather(*(self._try_starting(link) for link in self._launched.values()))
            else:
                await self._play()
                farewell_s = _FAREWELL_S
        finally:
            self.pause(False)
            await asyncio.gather(*(player.link.close(farewell_s) for player in self._players.values()))
        await self._host.server.close(_FAREWELL_S)  # remote bots get their OK
        log.debug("the %s is over", work)

    async def _try_starting(self, link: LaunchedLink) -> None:
        try:
            stream = await link.connect()
        except Unavailable as error:
            self._send(Withdrawn(link.name, error.reason, error.output))
        else:
            await link.close(wait_s=0)
            stream.close()

    async def _play(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            serving = {}
            for name, player in self._players.items():
                is_remote = name in self._heat.tokens
                serving[player] = tasks.create_task(player.serve(eager=is_remote))
            await self._play_all_fixtures()
            await self._deliver_last_results(serving)

    async def _play_all_fixtures(self) -> None:
        clock = self._host.clock
        output_due = clock.now() + _OUTPUT_EVERY_S
        while self._pending or self._postponed or self._playing or self._more_to_come:
            self._update_concurrency()
            self._start_matches()
            if clock.now() > output_due:
                output_due = clock.now() + _OUTPUT_EVERY_S
                for link in self._launched.values():
                    link.flush_output()
                self._tell_time_used()
            await self._await_news()
        self._tell_time_used()

    def _update_concurrency(self) -> None:
        """A bot's first start is left out of the time, since it says nothing of how fast matches go."""
        starting_s = sum(link.first_start_s or 0.0 for link in self._launched.values())
        playing_s = self._host.clock.now() - starting_s / self._heat.cores
        decisions = sum(player.decisions_answered for player in self._players.values())
        self._concurrency.update(playing_s, decisions=decisions, matches=self._count_active_matches())

    async def _await_news(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_POLL_S):
                await self._news.wait()
        self._news.clear()

    def _tell_time_used(self) -> None:
        for name, player in self._players.items():
            told = self._time_told[name]
            if player.seconds_taken > told.seconds:
                seconds = player.seconds_taken - told.seconds
                self._send(TimeUsed(name, seconds=seconds, decisions=player.decisions_answered - told.decisions))
                self._time_told[name] = TimeUsed(name, player.seconds_taken, player.decisions_answered)

    async def _deliver_last_results(self, serving: dict[BotPlayer, asyncio.Task[None]]) -> None:
        for player in serving:
            player.leave()
        of_present_bots = [task for player, task in serving.items() if player.link.present]
        patience_s = self._heat.limits.move * len(of_present_bots) + _FAREWELL_S  # they may share one core
        with contextlib.suppress(TimeoutError):
            async with self._host.clock.limit(patience_s):
                await asyncio.gather(*of_present_bots)
        for task in serving.values():
            task.cancel()

    def _absent_bots(self) -> set[str]:
        """Remote bots that may still come."""
        away = {name for name in self._heat.tokens if not self._players[name].link.present}
        return away - self._withdrawn.keys()

    def _count_active_matches(self) -> int:
        """Those being played that no absent bot holds up."""
        absent = self._absent_bots()
        if not absent:
            return len(self._playing)
        active = [fixture for fixture in self._playing.values() if absent.isdisjoint(fixture.seats)]
        return len(active)

    def _start_matches(self) -> None:
        room = self._concurrency.limit - self._count_active_matches()
        absent = self._absent_bots()
        while self._pending and room > 0:
            fixture = self._pending.popleft()
            if played := forfeited(fixture, self._heat.rules, self._withdrawn):
                self._send(played)
            elif absent.intersection(fixture.seats):
                self._postponed.append(fixture)
            else:
                self._start_match(fixture)
                room -= 1

    def _start_match(self, fixture: Fixture) -> None:
        match = Match.from_key(self._heat.rules, len(fixture.seats), fixture.key)
        match.keeps_deals = False
        players = [self._players[name] for name in fixture.seats]
        play = Play(match, players, on_finished=self._on_match_finished)
        self._playing[play] = fixture
        play.start()

    def _on_match_finished(self, play: Play) -> None:
        fixture = self._playing.pop(play)
        record = play.match.record(str(fixture.id), fixture.id.series, fixture.seats, fixture.attempt)
        if fault := record.fault:
            log.debug("%s forfeits match %s: it %s", fixture.seats[fault.seat], fixture.id, fault.detail)
        else:
            log.debug("match %s is over", fixture.id)
        for name, time in zip(fixture.seats, play.times, strict=True):
            time.processor = self._take_processor_s(name, time.decisions)
        styles = play.style_counter.styles()
        self._send(Played(fixture.number, record, play.times, play.evidence, notes=tuple(play.notes), styles=styles))
        asyncio.get_running_loop().call_soon(self._start_matches)
        if not self._playing:
            self._news.set()

    def _take_processor_s(self, name: str, decisions: int) -> float:
        """A bot plays many matches at once, so they share its processor time by their numbers of decisions."""
        if name not in self._launched:
            return 0.0
        unrecorded = self._players[name].decisions_answered - self._decisions_recorded[name]
        self._decisions_recorded[name] += decisions
        share = decisions / unrecorded if unrecorded else 1.0
        return self._launched[name].take_processor_s(share)

    def _on_bot_event(self, event: Event) -> None:
        self._send(event)
        if isinstance(event, Withdrawn):
            self._withdrawn[event.bot] = event.reason
        if isinstance(event, Withdrawn | Presence):  # a postponed match may now be played, or forfeited
            self._pending.extendleft(reversed(self._postponed))
            self._postponed.clear()
