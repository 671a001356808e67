"""Keeps a running ladder's ranking fresh. A child process does the work, so the run neither waits nor grows."""

import contextlib
import logging
import os
import selectors
import subprocess
import sys
import time

from arena.ladder.refreshing import Order
from arena.store.folder import Folder

_log = logging.getLogger(__name__)

_EVERY_S = 2.0
_REST = 10  # during play, times the processor time that the last refresh took
_RETRY_S = 30.0
_LONG_S = 5.0  # after a refresh this long the child is ended, to free its memory; a new one costs a second
_ONE_CORE = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}


class LadderRefresher:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._child: subprocess.Popen[bytes] | None = None
        self._pace = Order.GIVE_WAY
        self._due_at = time.monotonic() + _EVERY_S
        self._retry_at = 0.0
        self._under_way: object = None
        self.covered: object = None  # the results as they were when the last finished refresh began

    def tend(self, results: object, *, idle: bool) -> None:
        """Never waits. While the ladder is `idle`, a refresh starts at once and does not give way."""
        if self._under_way is not None:
            self._collect()
        is_due = time.monotonic() >= (self._retry_at if idle else self._due_at)
        if self._under_way is None and results != self.covered and is_due:
            self._child = self._child or self._start_child()
            self._under_way = results
            self._send(Order.REFRESH)
        pace = Order.HURRY if idle else Order.GIVE_WAY
        if self._child and pace is not self._pace:
            self._pace = pace
            self._send(pace)

    def close(self) -> None:
        if self._child:
            self._child.kill()
            self._child.communicate()
        self._child = None
        self._pace = Order.GIVE_WAY

    def _start_child(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "arena.ladder.refreshing", str(self._folder)],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_CORE,
            process_group=0,  # Ctrl-C is for the run, which then ends this
        )

    def _send(self, order: Order) -> None:
        assert self._child and self._child.stdin
        with contextlib.suppress(BrokenPipeError):  # `_collect` finds that it has died
            self._child.stdin.write(f"{order}\n".encode())

    def _collect(self) -> None:
        assert self._child and self._child.stdout
        with selectors.DefaultSelector() as selector:
            selector.register(self._child.stdout, selectors.EVENT_READ)
            if not selector.select(timeout=0):
                return
        answer = self._child.stdout.readline().decode(errors="replace").strip()
        results, self._under_way = self._under_way, None
        try:
            processor_s = float(answer)
        except ValueError:
            _log.warning("the ranking could not be refreshed, and will be tried again: %s", answer or "it was killed")
            self._due_at = self._retry_at = time.monotonic() + _RETRY_S
            self.close()
            return
        self.covered = results
        self._due_at = time.monotonic() + max(_EVERY_S, _REST * processor_s)
        if processor_s > _LONG_S:
            self.close()
