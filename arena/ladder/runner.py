"""Shares a ladder's workers between quick heats and long ones, so that neither kind can hold up the other.

When both kinds wait, each gets half of the places, and the odd one goes to the quick. A long heat that is in the way
is paused, since one of its matches may hold many minutes of thought.
"""

import time
from dataclasses import dataclass, field

from arena.competition.ladder import Ladder
from arena.ladder.matchmaker import Matchmaker
from arena.ladder.source import DrawnHeats
from arena.pairing.drawing import ROUND_S
from arena.pairing.schedule import Pairing
from arena.progress import Report, VersionOutOfPlay
from arena.referee.worker.messages import Ended, Event, Paused, TimeUsed, Withdrawn
from arena.scheduler.goals import Goal
from arena.scheduler.runner import Job, Runner
from arena.scheduler.workers.interface import RunningHeat, Workers
from arena.store.states import Withdrawal

_PACE_S = 5.0  # of a bot's own time, over which its pace is taken
_STRANDED_S = 600.0  # for a heat that is paused on the cores of the checks, while another place has nothing to play
_LEEWAY = 2  # times a quick heat's expected length; with a round's time on top of that, it has overrun


@dataclass(eq=False)
class _SharedJob(Job):
    running: RunningHeat | None = None
    is_long: bool = False
    overruns_at: float = 0.0
    is_giving_way: bool = False
    is_paused: bool = False
    paused_at: float = 0.0
    used: dict[str, TimeUsed] = field(default_factory=dict)  # by label, since its pace was last taken


class LadderRunner(Runner):
    _heats: DrawnHeats

    def __init__(
        self, ladder: Ladder, workers: Workers, report: Report, goal: Goal, heats: DrawnHeats, matchmaker: Matchmaker
    ) -> None:
        super().__init__(ladder, workers, report, goal, heats)
        self._matchmaker = matchmaker
        self._attempt = ladder.store.row.attempts  # a restore raises it

    def clear_away(self, heat: RunningHeat) -> None:
        """A quick one is handed out again, since it would wait where it was paused."""
        for job in self._shared_jobs():
            if job.running is heat and job.is_long:
                self._give_way(job)
            elif job.running is heat and not job.stopped:
                job.stop()

    def _shared_jobs(self) -> list[_SharedJob]:
        return [job for job in self._jobs if isinstance(job, _SharedJob)]

    def _hand_out_heats(self) -> None:
        for job in self._shared_jobs():
            if not job.is_long and time.monotonic() > job.overruns_at:
                self._note_overrun(job)
        while self._has_a_free_place():
            kinds = (self._start_long, self._start_quick)
            is_long_due = len(self._long_in_play()) < self._long_share()
            if not any(start() for start in (kinds if is_long_due else reversed(kinds))) and not self._start_idle():
                return
        self._make_way_for_a_quick_heat()

    def _has_a_free_place(self) -> bool:
        return sum(not job.is_paused for job in self._shared_jobs()) < self._workers.capacity

    def _long_share(self) -> int:
        return self._workers.capacity // 2

    def _long_in_play(self) -> list[_SharedJob]:
        return [job for job in self._shared_jobs() if job.is_long and not job.is_paused]

    def _take_quick(self) -> list[Pairing]:
        long_jobs = [job for job in self._shared_jobs() if job.is_long]
        return self._heats.take_quick([pairing for job in long_jobs for pairing in job.unplayed.values()])

    def _start_quick(self) -> bool:
        return self._start_heat(self._take_quick())

    def _start_long(self) -> bool:
        if self._start_heat(self._heats.take_first()):
            return True
        for job in self._shared_jobs():
            if job.is_paused and not job.stopped and job.running and job.running.resume():
                job.is_paused = False
                return True
        return self._start_heat(self._heats.take_long())

    def _start_idle(self) -> bool:
        for job in self._shared_jobs():
            if job.is_paused and time.monotonic() > job.paused_at + _STRANDED_S:  # it is played here instead
                job.stop()
        return self._start_heat(self._heats.take())

    def _start_heat(self, heat: list[Pairing]) -> bool:
        if heat:
            overruns_at = time.monotonic() + _LEEWAY * self._matchmaker.seconds_for(heat) + ROUND_S
            self._start(_SharedJob(is_long=self._heats.is_long(heat), overruns_at=overruns_at), heat)
        return bool(heat)

    def _make_way_for_a_quick_heat(self) -> None:
        in_play = self._long_in_play()
        if len(in_play) <= self._long_share() or any(job.is_giving_way for job in in_play):
            return
        if heat := self._take_quick():
            self._heats.put_back(heat)
            self._give_way(max(in_play, key=lambda job: job.started_at))  # it loses least, if it cannot pause

    def _give_way(self, job: _SharedJob) -> None:
        if job.running and not job.is_giving_way and not job.is_paused:
            job.is_giving_way = True
            job.running.give_way()

    def _note_overrun(self, job: _SharedJob) -> None:
        self._heats.overrun.update(job.unplayed)
        self._make_long(job)

    def _make_long(self, job: _SharedJob) -> None:
        """Several tables would hold their place for hours, so they are handed out again, one at a time."""
        job.is_long = True
        if len({pairing.id.series for pairing in job.unplayed.values()}) > 1:
            job.stop()

    def _take_pace(self, job: _SharedJob, event: TimeUsed) -> None:
        """A bot can be quick in its check and slow in play, and its matches would tell that too late."""
        before = job.used.pop(event.bot, TimeUsed(event.bot, seconds=0.0, decisions=0))
        used = TimeUsed(event.bot, before.seconds + event.seconds, before.decisions + event.decisions)
        if used.seconds < _PACE_S:
            job.used[event.bot] = used
            return
        self._matchmaker.saw_pace(event.bot, decision_s=used.seconds / max(used.decisions, 1))
        if not job.is_long and self._matchmaker.is_slow(event.bot):
            self._make_long(job)

    def _handle(self, job: Job, event: Event) -> None:
        assert isinstance(job, _SharedJob)
        match event:
            case TimeUsed():
                self._take_pace(job, event)
            case Paused():
                job.is_paused = True
                job.paused_at = time.monotonic()
                job.is_giving_way = False
            case Ended() if job.is_giving_way:  # it could not pause, which is no referee's death
                job.stopped = True
        super()._handle(job, event)

    def _keep_withdrawal(self, event: Withdrawn) -> None:
        self._tournament.withdraw(event.bot, event.reason if event.is_offence else Withdrawal.SET_ASIDE)

    def _tell_withdrawal(self, event: Withdrawn) -> None:
        self._report(VersionOutOfPlay(label=event.bot, reason=event.reason, output=event.output))
