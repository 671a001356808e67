"""What runs on a Dask worker: unpacking bots, and wrapping a referee process."""

import contextlib
import pickle
import queue
import shutil
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import Queue, WorkerPlugin, get_client, get_worker

from arena import __version__
from arena.errors import ArenaError
from arena.launcher.build import once
from arena.launcher.entry import Broken, BrokenBots, Entry, build_all
from arena.launcher.snapshot import pack_bot, unpack_bot
from arena.protocol.limits import Limits
from arena.referee.messages import Ended, Event, Refused
from arena.referee.process import RefereeProcess
from arena.referee.roll_call import make_ready
from arena.scheduler.workers.local import watch

_BATCH_S = 0.2


def _home(worker: Any, content_hash: str) -> Path:
    return Path(worker.local_directory, "arena", content_hash)


class Parcel(WorkerPlugin):  # type: ignore[misc]
    """One bot's files."""

    def __init__(self, entry: Entry) -> None:
        self._hash, self._files = entry.content_hash, pack_bot(Path(entry.source.location))

    def setup(self, worker: Any) -> None:
        with once(folder := _home(worker, self._hash) / "bot") as needed:
            if needed:
                shutil.rmtree(folder, ignore_errors=True)
                unpack_bot(self._files, folder)


def _here(entry: Entry) -> Entry:
    if entry.source.kind == "sample":
        return entry
    home = _home(get_worker(), entry.content_hash)
    place = home / "bot" if entry.source.kind == "folder" else next((home / "bot").glob("*.[pP][yY]"))
    return replace(entry, source=replace(entry.source, location=str(place)), workshop=home / "build")


def call_roll(entries: list[Entry], limits: Limits, version: str) -> list[Broken]:
    if version != __version__:
        raise ArenaError(f"the worker {get_worker().address} has Arena {__version__}, not {version}")
    return make_ready(list(map(_here, entries)), limits, report=lambda _message: None)[1]


def play_heat(orders: bytes, queue_name: str, number: int) -> None:
    heat, entries, fixtures = pickle.loads(orders)
    worker, outbox = get_worker(), Queue(queue_name, get_client())
    task = worker.state.tasks[worker.get_current_task()]

    def wanted() -> bool:
        """False once the run has stopped this heat, or has died."""
        return task.state not in ("cancelled", "released", "forgotten") and worker.status.name in ("running", "paused")

    def send(events: list[Event]) -> None:
        while events and wanted():
            with contextlib.suppress(TimeoutError):
                outbox.put(pickle.dumps((number, events)), timeout=1)
                return

    programs, broken = build_all(list(map(_here, entries)), report=lambda _message: None)
    if broken:
        send([Refused(f"on the worker {worker.address}: {BrokenBots(broken)}"), Ended()])
        return
    inbox: queue.SimpleQueue[Event] = queue.SimpleQueue()
    process = RefereeProcess(replace(heat, programs=programs))
    watch(process, [fixtures, None], inbox.put)
    try:
        events: list[Event] = []
        while wanted() and not (events and isinstance(events[-1], Ended)):
            time.sleep(_BATCH_S)
            send(events := [inbox.get() for _ in range(inbox.qsize())])
    finally:
        process.stop()
        outbox.close()
