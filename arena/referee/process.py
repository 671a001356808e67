"""The outside of a referee process, which local and cluster workers both wrap."""

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence

from arena.game.fixture import Fixture
from arena.launcher.process import kill_marked, new_mark
from arena.referee.messages import Ended, Event, Heat

_STOP_S = 1.0


class RefereeProcess:
    def __init__(self, heat: Heat) -> None:
        self._family = new_mark()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        # Its own session keeps a terminal's Ctrl-C from reaching it or its bots, which would look like crashes.
        self._popen = subprocess.Popen(
            [sys.executable, "-P", "-m", "arena.referee", self._family],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=True,
        )
        self._send(heat)

    def add(self, fixtures: Sequence[Fixture] | None) -> None:
        """None says that no more will come."""
        self._send(fixtures)

    def _send(self, order: object) -> None:
        assert self._popen.stdin is not None
        with self._lock, contextlib.suppress(OSError, ValueError):  # it died or was stopped, which `events` reports
            self._popen.stdin.write(pickle.dumps(order))
            self._popen.stdin.flush()

    def events(self) -> Iterator[Event]:
        """Ends with `Ended`, when the referee and all its bots are gone."""
        assert self._popen.stdout is not None
        finished = False
        with self._popen.stdout as pipe, self._errors, contextlib.suppress(EOFError, pickle.UnpicklingError):
            try:
                while not (finished := isinstance(event := pickle.load(pipe), Ended)):
                    yield event
            finally:
                self.stop()
                self.wait()
                self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - 2000))
                errors = self._errors.read().decode(errors="replace")
        yield Ended(None if finished else f"the referee ended with status {self._popen.returncode}\n{errors}".strip())

    def stop(self) -> None:
        """Close its input, upon which it kills its bots and exits. Unfinished matches are not recorded."""
        assert self._popen.stdin is not None
        if self._lock.acquire(timeout=0.2):  # else a write is stuck, and `wait` will kill it
            with contextlib.suppress(OSError):
                self._popen.stdin.close()
            self._lock.release()

    def wait(self) -> None:
        try:
            self._popen.wait(_STOP_S)
        except subprocess.TimeoutExpired:
            self._popen.kill()
        if self._popen.wait():
            kill_marked(self._family)
