"""What runs on a Dask worker: unpacking bots, and wrapping a referee process."""

import contextlib
import pickle
import queue
import threading
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import Queue, Reschedule, WorkerPlugin, get_client, get_worker, secede

from arena import __version__
from arena.build.cache import Holds
from arena.build.entry import Broken, BrokenBots, Entry, build_all
from arena.build.steps import once
from arena.errors import ArenaError
from arena.intake.packing import as_tar, unpack_tar
from arena.progress import ignore
from arena.protocol.limits import Limits
from arena.referee.worker.messages import Ended, Event, Refused
from arena.referee.worker.process import RefereeProcess, play_once
from arena.referee.worker.roll_call import make_ready

_BATCH_S = 0.2
_MOST_BATCHES = 256  # of events, waiting at the Dask scheduler; beyond it, workers wait for the store


def _home(worker: Any, content_hash: str) -> Path:
    return Path(worker.local_directory, "arena", content_hash)


class BotFiles(WorkerPlugin):  # type: ignore[misc]
    """Carries one bot's files to each worker."""

    def __init__(self, entry: Entry) -> None:
        self._content_hash = entry.content_hash
        self._files = as_tar(Path(entry.source.location))

    def setup(self, worker: Any) -> None:
        folder = _home(worker, self._content_hash) / "bot"
        with once(folder) as needed:
            if needed:
                unpack_tar(self._files, folder)


def _on_this_worker(entry: Entry) -> Entry:
    entry = replace(entry, log=None)  # that lies on another machine
    if entry.source.kind == "sample":
        return entry
    home = _home(get_worker(), entry.content_hash)
    location = home / "bot"
    if entry.source.kind == "file":
        location = next(location.glob("*.[pP][yY]"))
    return replace(entry, source=replace(entry.source, location=str(location)), workshop=home / "build")


def _check_version(version: str) -> None:
    if version != __version__:
        raise ArenaError(f"the worker {get_worker().address} has Arena {__version__}, not {version}")


def build(entry: Entry, version: str) -> list[Broken]:
    _check_version(version)
    secede()  # gives its thread back, so that heats go on beside a slow build
    with contextlib.closing(Holds()) as holds:
        _, broken = build_all([_on_this_worker(entry)], ignore, holds)
    return broken


def call_roll(entries: list[Entry], limits: Limits, version: str) -> list[Broken]:
    _check_version(version)
    _, broken = make_ready([_on_this_worker(entry) for entry in entries], limits, ignore)
    return broken


class _Outbox:
    """Sends one task's events to the run, for as long as the run wants them."""

    def __init__(self, queue_name: str, task_number: int) -> None:
        self._worker = get_worker()
        self._task = self._worker.state.tasks[self._worker.get_current_task()]
        self._queue = Queue(queue_name, get_client())
        self._task_number = task_number

    def check_wanted(self) -> None:
        """Gives the task back to Dask if the worker is leaving, or if the run has stopped this heat or has died.

        Dask hands it to another worker if the run still wants it. A task that merely returned would count as done.
        """
        is_dropped = self._task.state in ("cancelled", "released", "forgotten")
        is_leaving = self._worker.status.name not in ("running", "paused")
        if is_dropped or is_leaving:
            raise Reschedule

    def send(self, events: list[Event]) -> None:
        while self._queue.qsize() >= _MOST_BATCHES:  # a `put` that timed out would log a traceback
            time.sleep(_BATCH_S)
            self.check_wanted()
        self._queue.put(pickle.dumps((self._task_number, events)))

    def close(self) -> None:
        self._queue.close()


def play_heat(orders: bytes, queue_name: str, task_number: int) -> None:
    heat, entries, fixtures = pickle.loads(orders)
    with contextlib.closing(_Outbox(queue_name, task_number)) as outbox, contextlib.closing(Holds()) as holds:
        programs, broken = build_all([_on_this_worker(entry) for entry in entries], ignore, holds)
        if broken:
            outbox.send([Refused(f"on the worker {get_worker().address}: {BrokenBots(broken)}"), Ended()])
            return
        inbox: queue.SimpleQueue[Event] = queue.SimpleQueue()
        referee = RefereeProcess()

        def carry() -> None:  # in a thread, since both the orders and the events can block
            referee.begin(replace(heat, programs=programs))
            referee.add(fixtures)
            referee.add(None)
            for event in play_once(referee):
                inbox.put(event)

        threading.Thread(target=carry, daemon=True).start()
        try:
            _forward(inbox, outbox)
        finally:
            referee.stop()


def _forward(inbox: queue.SimpleQueue[Event], outbox: _Outbox) -> None:
    while True:
        time.sleep(_BATCH_S)
        outbox.check_wanted()
        if events := [inbox.get() for _ in range(inbox.qsize())]:
            outbox.send(events)
            if isinstance(events[-1], Ended):
                return
