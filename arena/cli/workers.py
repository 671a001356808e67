"""Where a command's matches are played."""

from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from typing import TYPE_CHECKING

from arena.errors import InputError
from arena.referee.worker import start_referee
from arena.system.cores import jobs_at_once

if TYPE_CHECKING:
    from arena.scheduler.workers.interface import Workers
    from arena.scheduler.workers.local import LocalWorkers
    from arena.settings.model import Settings

_ENCRYPTED = ("tls", "wss")  # of Dask's schemes
_STARTED_EARLY = 4  # referees; a small tournament has no use for more


def _local_workers(jobs: int | None) -> "LocalWorkers":
    spawned = [start_referee() for _ in range(min(jobs_at_once(jobs), _STARTED_EARLY))]

    # Only now, so that the referees load meanwhile.
    from arena.scheduler.workers.local import LocalWorkers

    return LocalWorkers(jobs, spawned)


def _check_encrypted(cluster: str) -> None:
    from arena.protocol.listener import host_of, is_loopback

    scheme, _, address = cluster.strip().rpartition("://")
    if scheme not in _ENCRYPTED and not is_loopback(host_of(address)):
        raise InputError(
            f"without TLS, the cluster at {cluster} would show the cards and the bots' code to the network, and let "
            "others there run code on this machine; give a tls:// address, or --insecure on a network that you trust"
        )


class WorkerChoice:
    """`--jobs` and `--cluster`. A command makes this first, so that local referees load while the command does."""

    def __init__(self, jobs: int | None, cluster: str | None, *, insecure: bool) -> None:
        if cluster and not insecure:
            _check_encrypted(cluster)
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
