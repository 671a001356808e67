"""Where a command's matches are played."""

from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from typing import TYPE_CHECKING

from arena.errors import InputError
from arena.launcher.cores import jobs_at_once
from arena.referee.spawn import spawn_referee

if TYPE_CHECKING:
    from arena.scheduler.workers.interface import Workers
    from arena.scheduler.workers.local import LocalWorkers
    from arena.settings.model import Settings

_STARTED_EARLY = 4  # referees; a small tournament has no use for more


def _local_workers(jobs: int | None) -> "LocalWorkers":
    spawned = [spawn_referee() for _ in range(min(jobs_at_once(jobs), _STARTED_EARLY))]

    # Only now, so that the referees load meanwhile.
    from arena.scheduler.workers.local import LocalWorkers

    return LocalWorkers(jobs, spawned)


class WorkerChoice:
    """`--jobs` and `--cluster`. A command makes this first, so that local referees load while the command does."""

    def __init__(self, jobs: int | None, cluster: str | None) -> None:
        self._jobs = jobs
        self._cluster = cluster or ""
        self._local = None if cluster else _local_workers(jobs)

    def __enter__(self) -> "WorkerChoice":
        return self

    def __exit__(self, *_error: object) -> None:
        if self._local:
            self._local.close()

    def open(self, settings: "Settings") -> AbstractContextManager["Workers"]:
        if self._local:
            return nullcontext(self._local)
        if settings.has_remote_bots:
            raise InputError(
                "remote bots need one referee that they can all reach, so they cannot be used with --cluster"
            )
        if not find_spec("distributed"):
            raise InputError("--cluster needs an optional extra; in Arena's folder, run: pip install '.[cluster]'")
        from arena.scheduler.workers.cluster import connect

        return connect(self._cluster, self._jobs)
