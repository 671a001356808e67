"""The outside of a referee process, which local and cluster workers both wrap."""

import contextlib
import logging
import os
import pickle
import signal
import threading
from collections.abc import Iterator, Sequence

from arena.game.fixture import Fixture
from arena.referee.worker.messages import Ended, Event, Heat, Order
from arena.referee.worker.spawn import Spawned, spawn_referee
from arena.system.process_tags import kill_marked

log = logging.getLogger(__name__)

_STOP_S = 1.0  # for a stopped referee to kill its bots and exit
_STUCK_WRITE_S = 0.2
_ERROR_BYTES_SHOWN = 2000


class RefereeProcess:
    """Plays one heat at a time, until it is stopped or dies.

    If Arena's debug log is on here, the referee's records are added to it while `events` is read.
    """

    def __init__(self, spawned: Spawned | None = None) -> None:
        """Unless one has been `spawned` for it, it starts its own process."""
        self._popen, self._process_mark, self._stderr = spawned or spawn_referee()
        self._has_begun = False
        self._input_lock = threading.Lock()
        self._killer: threading.Timer | None = None

    @property
    def takes_orders(self) -> bool:
        assert self._popen.stdin is not None
        return not self._popen.stdin.closed and self._popen.poll() is None

    def begin(self, heat: Heat) -> None:
        self._has_begun = True
        self._send(heat)

    def add(self, fixtures: Sequence[Fixture] | None) -> None:
        """None says that no more will come."""
        self._send(fixtures)

    def _send(self, order: Order) -> None:
        assert self._popen.stdin is not None
        # An error means that it died or was stopped, which `events` reports.
        with self._input_lock, contextlib.suppress(OSError, ValueError):
            self._popen.stdin.write(pickle.dumps(order))
            self._popen.stdin.flush()

    def events(self) -> Iterator[Event]:
        """Those of the present heat. They end with `Ended`, when all its bots are gone."""
        for event in self._read_events():
            yield event
            if isinstance(event, Ended):
                return
        self.stop()
        self._wait()
        error = self._describe_death()
        self.close()
        yield Ended(error)

    def _read_events(self) -> Iterator[Event]:
        assert self._popen.stdout is not None
        while True:
            try:
                message = pickle.load(self._popen.stdout)
            except (EOFError, pickle.UnpicklingError):
                return
            if isinstance(message, logging.LogRecord):
                logging.getLogger(message.name).handle(message)
            else:
                yield message

    def _describe_death(self) -> str:
        size = self._stderr.seek(0, os.SEEK_END)
        self._stderr.seek(max(0, size - _ERROR_BYTES_SHOWN))
        last_output = self._stderr.read().decode(errors="replace")
        return f"the referee ended with status {self._popen.returncode}\n{last_output}".strip()

    def stop(self) -> None:
        """Close its input, upon which it kills its bots and exits. Unfinished matches are not recorded.

        A referee that has not gone a second later is killed, which ends `events`.
        """
        assert self._popen.stdin is not None
        if self._killer is None:
            self._killer = threading.Timer(_STOP_S, self._popen.kill)
            self._killer.daemon = True
            self._killer.start()
        if self._input_lock.acquire(timeout=_STUCK_WRITE_S):  # else a write is stuck, as while the referee loads
            with contextlib.suppress(OSError):
                self._popen.stdin.close()
            self._input_lock.release()

    def close(self) -> None:
        """Stop it, and wait until it and its bots are gone. Nobody may be reading `events` meanwhile."""
        assert self._popen.stdout is not None
        if self._popen.stdout.closed:
            return
        if not self._has_begun and self.takes_orders:  # it may still be loading, and has no bots to kill
            os.killpg(self._popen.pid, signal.SIGKILL)
        self.stop()
        self._wait()
        self._popen.stdout.close()
        self._stderr.close()
        log.debug("referee process %d ended with status %d", self._popen.pid, self._popen.returncode)

    def _wait(self) -> None:
        assert self._killer is not None, "it has been stopped"
        status = self._popen.wait()
        self._killer.cancel()
        if status != 0:  # it had no chance to kill its bots
            kill_marked(self._process_mark)


def play_once(referee: RefereeProcess) -> Iterator[Event]:
    """The events of a referee's only heat. By the last of them, the referee is gone."""
    with contextlib.closing(referee):
        for event in referee.events():
            if isinstance(event, Ended):
                referee.close()
            yield event
