"""Hands heats to a Dask cluster. `cluster_tasks` is what runs on its workers."""

import contextlib
import itertools
import logging
import pickle
import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from distributed import Client, Queue

from arena import __version__
from arena.errors import ArenaError, InputError
from arena.game.fixture import Fixture
from arena.launcher.entry import Broken, Entry
from arena.protocol.limits import Limits
from arena.referee.messages import Ended, Event, Heat
from arena.scheduler.workers import cluster_tasks

_CONNECT_S, _WORKERS_S = 10, 60
_BATCHES = 256  # of events, waiting at the Dask scheduler; beyond it, workers wait for the store


class _Task:
    """Dask runs a lost worker's task again by itself. The runner ignores the matches that then come twice."""

    def __init__(self, report: Callable[[Event], None]) -> None:
        self.future: Any = None
        self._report, self._ended, self._lock = report, False, threading.Lock()

    def report(self, event: Event) -> None:
        with self._lock:
            if not self._ended:
                self._ended = isinstance(event, Ended)
                self._report(event)

    def check(self, future: Any) -> None:
        if future.status != "finished":
            self.report(
                Ended(f"a cluster task failed: {future.exception() if future.status == 'error' else future.status}")
            )

    def stop(self) -> None:
        with contextlib.suppress(Exception):
            self.future.cancel()  # which calls `check`


class ClusterWorkers:
    """One heat at a time for each thread of each worker."""

    def __init__(self, client: Any, jobs: int | None) -> None:
        self._client, self._jobs = client, jobs
        self._name = f"arena-{secrets.token_hex(8)}"
        self._queue = Queue(self._name, client, _BATCHES)
        self._entries: dict[str, Entry] = {}
        self._parcels: list[str] = []
        self._tasks: dict[int, _Task] = {}
        self._numbers = itertools.count()
        self._threads, self._closed = 1, False

    @property
    def capacity(self) -> int:
        return min(self._jobs or self._threads, self._threads)

    def make_ready(self, entries: Sequence[Entry], limits: Limits, say: Callable[[str], None]) -> list[Broken]:
        for entry in entries:
            if entry.source.kind == "command":
                raise InputError(
                    f"{entry.source.name} is a bare command, which cannot be shipped; enter it as a file or folder"
                )
        try:
            self._client.wait_for_workers(1, _WORKERS_S)
        except TimeoutError:
            raise ArenaError(
                f"the cluster has had no worker for {_WORKERS_S} s; start one with `dask worker`"
            ) from None
        try:
            broken = self._ship(entries, limits, say)
        except (ArenaError, KeyboardInterrupt):
            raise
        except Exception as error:
            raise ArenaError(
                f"a worker failed: {error!r}; does each have Arena {__version__} and this Python?"
            ) from None
        threading.Thread(target=self._listen, daemon=True).start()
        return broken

    def _ship(self, entries: Sequence[Entry], limits: Limits, say: Callable[[str], None]) -> list[Broken]:
        workers = self._client.nthreads()
        self._threads = sum(workers.values())
        say(f"Shipping the bots to {len(workers)} workers")
        self._entries = {entry.source.name: entry for entry in entries}
        for entry in {entry.content_hash: entry for entry in entries if entry.source.kind != "sample"}.values():
            # A plugin reaches each worker once, also one that joins or restarts later.
            self._parcels.append(f"{self._name}-{entry.content_hash}")
            self._client.register_plugin(cluster_tasks.Parcel(entry), self._parcels[-1])
        calls = [
            self._client.submit(
                cluster_tasks.call_roll,
                list(entries),
                limits,
                __version__,
                workers=[worker],
                allow_other_workers=True,
                pure=False,
            )
            for worker in workers
        ]
        return list({each.name: each for broken in self._client.gather(calls) for each in broken}.values())

    def start(self, heat: Heat, fixtures: Sequence[Fixture], report: Callable[[Event], None]) -> _Task:
        number, names = next(self._numbers), {name for fixture in fixtures for name in fixture.seats}
        self._tasks[number] = task = _Task(report)
        # As bytes, since Dask would otherwise search every fixture for futures.
        orders = pickle.dumps((heat, [self._entries[name] for name in sorted(names)], fixtures))
        try:
            task.future = self._client.submit(
                cluster_tasks.play_heat, orders, self._name, number, key=f"{self._name}-{number}"
            )
        except Exception as error:
            raise ArenaError(f"the cluster's scheduler was lost: {error}") from None
        task.future.add_done_callback(task.check)
        return task

    def _listen(self) -> None:
        try:
            while not self._closed:
                with contextlib.suppress(TimeoutError):
                    number, events = pickle.loads(self._queue.get(timeout=1))
                    if task := self._tasks.get(number):
                        for event in events:
                            task.report(event)
                        if isinstance(events[-1], Ended):
                            del self._tasks[number]
                            self._threads = sum(self._client.nthreads().values()) or 1
        except Exception as error:
            for task in list(self._tasks.values()):
                task.report(Ended(f"the cluster's scheduler was lost: {error}"))

    def close(self) -> None:
        self._closed = True
        with contextlib.suppress(Exception):
            for name in self._parcels:
                self._client.unregister_worker_plugin(name)
            self._queue.close()
            self._client.close(timeout=1)


@contextlib.contextmanager
def connect(address: str, jobs: int | None) -> Iterator[ClusterWorkers]:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise ArenaError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with contextlib.closing(ClusterWorkers(client, jobs)) as workers:
        yield workers
