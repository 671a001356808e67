"""Reviews of the matches that were played at the tables. They wait in line, and one runs at a time, on one core."""

import asyncio
import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena.authoring.review import Commission, review
from arena.build.prepare import prepare
from arena.competition.cases import Case
from arena.errors import ArenaError, InputError
from arena.game.record import MatchRecord
from arena.intake.source import from_sample
from arena.lobby.house_bots import BOT_LIMITS, REVIEWER, HouseBots
from arena.store.reviews import kept_review, new_review
from arena.store.table_matches import kept_match

log = logging.getLogger(__name__)

MOST_WAITING = 8
_LONGEST_S = 600.0  # for one


@dataclass(eq=False)
class _Job:
    record: MatchRecord
    seat: int
    task: asyncio.Task[str] = field(init=False)  # gives the review's key
    done: float = 0.0  # a share


class Reviews:
    def __init__(self, home: Path, bots: HouseBots) -> None:
        self._home = home
        self._bots = bots
        self._jobs: dict[tuple[str, int], _Job] = {}  # by match and seat, oldest first
        self._turn = asyncio.Lock()

    def ask(self, match_id: str, seat: int) -> dict[str, Any]:
        """Begins it if need be. The answer has its `key` once it is ready, and until then its progress."""
        if not self._bots.can_review:
            raise InputError("this server has no bot that reviews")
        job = self._jobs.get((match_id, seat)) or self._begin(match_id, seat)
        if not job.task.done():
            return {"ahead": self._unfinished().index(job), "done": job.done}
        key = job.task.result()
        if kept_review(key, job.record):
            return {"key": key}
        del self._jobs[match_id, seat]
        raise InputError("the review found no move to judge" if key else "the review failed; try again later")

    def _unfinished(self) -> list[_Job]:
        return [job for job in self._jobs.values() if not job.task.done()]

    def _begin(self, match_id: str, seat: int) -> _Job:
        record = kept_match(self._home, match_id)  # only a finished match is kept
        if seat >= len(record.seats):
            raise InputError("there is no such seat")
        if len(self._unfinished()) >= MOST_WAITING:
            raise InputError(f"{MOST_WAITING} reviews are waiting already; try again in a minute")
        for oldest in list(self._jobs)[: -2 * MOST_WAITING]:
            del self._jobs[oldest]
        job = self._jobs[match_id, seat] = _Job(record, seat)
        job.task = asyncio.create_task(self._work_out(job))
        return job

    async def _work_out(self, job: _Job) -> str:
        """Returns no key if it fails."""

        def advance(done: float) -> None:
            job.done = done

        case = Case(record=job.record, seat=job.seat, key=0, limits=BOT_LIMITS, fault=None, notes={})
        try:
            async with self._turn, asyncio.timeout(_LONGEST_S):
                commission = Commission(cases=[case], reviewer=REVIEWER, key=new_review(), cores=1, on_progress=advance)
                await review(await asyncio.to_thread(prepare, from_sample(REVIEWER)), commission)
                return commission.key
        except (ArenaError, OSError) as error:  # running out of time is one too
            log.warning("The review of match %s failed: %r", job.record.id, error)
            return ""

    async def close(self) -> None:
        for job in self._jobs.values():
            job.task.cancel()
        await asyncio.gather(*(job.task for job in self._jobs.values()), return_exceptions=True)
