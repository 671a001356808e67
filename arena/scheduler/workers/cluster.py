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
from arena.build.entry import Broken, Entry
from arena.build.prepare import needs_build
from arena.errors import ArenaError, InputError
from arena.game.fixture import Fixture
from arena.progress import BuiltAgain, Report, Shipping
from arena.protocol.limits import Limits
from arena.referee.worker.messages import Ended, Event, Heat
from arena.scheduler.workers import cluster_tasks
from arena.scheduler.workers.interface import Listen

_CONNECT_S = 10
_FIRST_WORKER_S = 60
_POLL_S = 0.05


class _Task:
    """Dask runs a lost worker's task again by itself. The runner ignores the matches that then come twice."""

    def __init__(self, listen: Listen) -> None:
        self.future: Any = None
        self._listen = listen
        self._ended = False
        self._lock = threading.Lock()

    def pass_on(self, event: Event) -> None:
        with self._lock:
            if not self._ended:
                self._ended = isinstance(event, Ended)
                self._listen(event)

    def end_if_failed(self, future: Any) -> None:
        if future.status != "finished":
            cause = future.exception() if future.status == "error" else future.status
            self.pass_on(Ended(f"a cluster task failed: {cause}"))

    def stop(self) -> None:
        with contextlib.suppress(Exception):  # the scheduler may be lost
            self.future.cancel()  # which calls `end_if_failed`

    def give_way(self) -> None:
        self.stop()  # paused, it would still hold its worker's thread

    def resume(self) -> bool:
        return False


@contextlib.contextmanager
def _workers_errors() -> Iterator[None]:
    try:
        yield
    except ArenaError:
        raise
    except Exception as error:
        raise ArenaError(f"a worker failed: {error!r}; does each have Arena {__version__} and this Python?") from None


class ClusterWorkers:
    """One heat at a time for each thread of each worker."""

    spare_cores: tuple[int, ...] = ()

    def __init__(self, client: Any, jobs: int | None) -> None:
        self._client = client
        self._jobs = jobs
        self._run_name = f"arena-{secrets.token_hex(8)}"
        self._queue = Queue(self._run_name, client)
        self._entries: dict[str, Entry] = {}
        self._plugin_names: set[str] = set()
        self._shipping = threading.Lock()
        self._tasks: dict[int, _Task] = {}
        self._task_numbers = itertools.count()
        self._threads = 1
        self._closed = threading.Event()
        self._receiver = threading.Thread(target=self._receive, daemon=True)
        self._receiver.start()

    @property
    def capacity(self) -> int:
        return min(self._jobs or self._threads, self._threads)

    def free_spare_cores(self, wanted: bool) -> None:
        """No heat is played on this machine."""

    def make_ready(self, entries: Sequence[Entry], limits: Limits, report: Report) -> list[Broken]:
        for entry in entries:
            if entry.source.kind == "command":
                raise InputError(
                    f"{entry.source.name} is a bare command, which cannot be shipped; enter it as a file or folder"
                )
            if entry.checked and entry.sandbox and needs_build(entry.source):
                report(BuiltAgain(entry.source.name))  # each worker makes its own
        workers = self._await_workers()
        report(Shipping(workers=len(workers)))
        with _workers_errors():
            self._ship(entries)
            return self._on_each(workers, cluster_tasks.call_roll, list(entries), limits)

    def admit(self, entry: Entry, report: Report) -> Broken | None:
        workers = self._await_workers()
        with _workers_errors():
            self._ship([entry])
            broken = self._on_each(workers, cluster_tasks.build, entry)
        if broken:
            self.dismiss(entry.source.name)
            return broken[0]
        return None

    def dismiss(self, name: str) -> None:
        with self._shipping:
            content_hash = self._entries.pop(name).content_hash
            plugin_name = f"{self._run_name}-{content_hash}"
            is_shared = any(entry.content_hash == content_hash for entry in self._entries.values())
            if plugin_name in self._plugin_names and not is_shared:
                self._plugin_names.remove(plugin_name)
                with contextlib.suppress(Exception):  # the scheduler may be lost, which the next heat reports
                    self._client.unregister_worker_plugin(plugin_name)

    def _await_workers(self) -> list[str]:
        """Returns their addresses."""
        try:
            self._client.wait_for_workers(1, _FIRST_WORKER_S)
        except TimeoutError:
            raise ArenaError(
                f"the cluster has had no worker for {_FIRST_WORKER_S} s; start one with `dask worker`"
            ) from None
        threads_by_worker = self._client.nthreads()
        self._threads = sum(threads_by_worker.values())
        return list(threads_by_worker)

    def _ship(self, entries: Sequence[Entry]) -> None:
        with self._shipping:
            for entry in entries:
                self._entries[entry.source.name] = entry
                plugin_name = f"{self._run_name}-{entry.content_hash}"
                if entry.source.kind != "sample" and plugin_name not in self._plugin_names:
                    self._plugin_names.add(plugin_name)
                    # A plugin reaches each worker once, also one that joins or restarts later.
                    self._client.register_plugin(cluster_tasks.BotFiles(entry), plugin_name)

    def _on_each(self, workers: list[str], task: Callable[..., list[Broken]], *arguments: object) -> list[Broken]:
        calls = [
            self._client.submit(task, *arguments, __version__, workers=[worker], allow_other_workers=True, pure=False)
            for worker in workers
        ]
        by_name = {bot.name: bot for broken in self._client.gather(calls) for bot in broken}
        return list(by_name.values())

    def start(self, heat: Heat, fixtures: Sequence[Fixture], listen: Listen) -> _Task:
        number = next(self._task_numbers)
        task = self._tasks[number] = _Task(listen)
        names = sorted({name for fixture in fixtures for name in fixture.seats})
        entries = [self._entries[name] for name in names]
        orders = pickle.dumps((heat, entries, fixtures))  # as bytes, or Dask would search every fixture for futures
        try:
            task.future = self._client.submit(
                cluster_tasks.play_heat, orders, self._run_name, number, key=f"{self._run_name}-{number}"
            )
        except Exception as error:
            raise ArenaError(f"the cluster's scheduler was lost: {error}") from None
        task.future.add_done_callback(task.end_if_failed)
        return task

    def _receive(self) -> None:
        try:
            while not self._closed.wait(_POLL_S):
                for batch in self._queue.get(batch=True):  # a `get` that timed out would log a traceback
                    number, events = pickle.loads(batch)
                    self._pass_on(number, events)
        except Exception as error:
            for task in list(self._tasks.values()):
                task.pass_on(Ended(f"the cluster's scheduler was lost: {error}"))

    def _pass_on(self, number: int, events: list[Event]) -> None:
        if number not in self._tasks:
            return
        for event in events:
            self._tasks[number].pass_on(event)
        if isinstance(events[-1], Ended):
            del self._tasks[number]
            self._threads = sum(self._client.nthreads().values()) or 1  # workers may have come or gone

    def close(self) -> None:
        self._closed.set()
        if self._receiver.is_alive():
            self._receiver.join(timeout=1)  # so that it does not ask for a queue that has gone
        with contextlib.suppress(Exception):  # the scheduler may be lost
            for name in list(self._plugin_names):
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
