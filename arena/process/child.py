"""The one way in which Arena talks to a process of its own: pickled messages, over that child's input and output.

A child ends when its input closes, as it does however the parent ends. This module imports little, so that a command
can start its children before it loads the rest.
"""

import logging
import os
import pickle
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import IO, Any

from arena.system.current import SYSTEM
from arena.system.process_tags import new_mark

log = logging.getLogger(__name__)

_STOP_S = 1.0  # for a stopped child to tidy up and exit
_STUCK_WRITE_S = 0.2
_ERROR_BYTES_SHOWN = 2000
_VERBOSE = "--verbose"


def _messages_from(pipe: IO[bytes]) -> Iterator[Any]:
    with suppress(
        EOFError, pickle.UnpicklingError, ValueError, OSError
    ):  # it closed, perhaps in the middle of a message
        while True:
            yield pickle.load(pipe)


def _write(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))  # one write, so that another thread's cannot come in between
    pipe.flush()


class Child:
    """Runs `python -m MODULE`, which makes a `Parent`. `title` is only for whoever lists the processes."""

    def __init__(self, module: str, title: str = "", variables: Mapping[str, str] | None = None) -> None:
        self._mark = new_mark()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        verbose = [_VERBOSE] if logging.getLogger("arena").isEnabledFor(logging.DEBUG) else []
        command = [sys.executable, "-P", "-m", module, self._mark, title, *verbose]
        self._popen = SYSTEM.start_child(command, stderr=self._errors, env={**os.environ, **(variables or {})})
        assert self._popen.stdin and self._popen.stdout
        self._input = self._popen.stdin
        self._output = self._popen.stdout
        self._input_lock = threading.Lock()
        self._closing = threading.Lock()
        self._has_had_a_message = False
        self._killer = threading.Timer(_STOP_S, self._popen.kill)
        self._killer.daemon = True
        self.pid = self._popen.pid
        self.last_words = ""  # once it is closed
        log.debug("started %s as process %d", title or module, self.pid)

    @property
    def takes_messages(self) -> bool:
        return not self._input.closed and self._popen.poll() is None

    def send(self, message: object) -> None:
        """If it has died or been stopped, nothing happens. `messages` ends then."""
        self._has_had_a_message = True
        with self._input_lock, suppress(OSError, ValueError):
            _write(self._input, message)

    def messages(self) -> Iterator[Any]:
        """Its log records are taken out on the way, and added to the log here."""
        for message in _messages_from(self._output):
            if isinstance(message, logging.LogRecord):
                logging.getLogger(message.name).handle(message)
            else:
                yield message

    def stop(self) -> None:
        """Close its input. If it has not gone a second later, it is killed."""
        with suppress(RuntimeError):  # it has been stopped before
            self._killer.start()
        if self._input_lock.acquire(timeout=_STUCK_WRITE_S):  # else a write is stuck, as while the child loads
            with suppress(OSError):
                self._input.close()
            self._input_lock.release()

    def close(self) -> None:
        """Stop it, and wait until it is gone, with all that it started under its mark."""
        with self._closing:
            if self._errors.closed:
                return
            if not self._has_had_a_message and self.takes_messages:  # it may still be loading, and has nothing to tidy
                SYSTEM.kill_tree(self._popen)
            self.stop()
            status = self._popen.wait()
            self._killer.cancel()
            if status != 0:  # it had no chance to tidy up
                SYSTEM.kill_marked(self._mark)
            with self._output, self._errors:
                size = self._errors.seek(0, os.SEEK_END)
                self._errors.seek(max(0, size - _ERROR_BYTES_SHOWN))
                self.last_words = f"ended with status {status}\n{self._errors.read().decode(errors='replace')}".strip()
            log.debug("process %d ended with status %d", self.pid, status)


class Parent(logging.Handler):
    """A child's side. If the parent's debug log is on, the child's records go there."""

    def __init__(self) -> None:
        super().__init__()
        self.mark = sys.argv[1]  # `kill_marked` finds what the child starts under it
        # On Windows, a library that looks at standard input as it loads would hang while a thread reads that.
        self._input = os.fdopen(os.dup(0), "rb")
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        self._output = sys.stdout.buffer
        sys.stdout = sys.stderr  # a stray print must not land among the messages
        if _VERBOSE in sys.argv:
            logging.getLogger("arena").setLevel(logging.DEBUG)
            logging.getLogger("arena").addHandler(self)

    def messages(self) -> Iterator[Any]:
        """Reading blocks, and holds the input. So do it in a thread, and leave by `os._exit`."""
        return _messages_from(self._input)

    def send(self, message: object) -> None:
        """If the parent has gone, nothing happens. `messages` ends then."""
        with suppress(OSError):
            _write(self._output, message)

    def emit(self, record: logging.LogRecord) -> None:
        as_text = {"msg": self.format(record), "args": None, "exc_info": None, "exc_text": None}  # these may not pickle
        self.send(logging.makeLogRecord(vars(record) | as_text))
