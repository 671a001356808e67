"""How a process is asked to stop, and how it gives way to others."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# Short turns slow a move on the same core by a sixth at most, where steady work would double its time.
# A low priority would not do: Linux often shares a core out by session, whatever the priorities.
_TURN_S = 0.002
_PAUSE_S = 0.012


def stop_alike_on_every_signal() -> None:
    """Each raises KeyboardInterrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup keeps its promise
        signal.signal(signal.SIGHUP, signal.default_int_handler)


@contextmanager
def ignoring_ctrl_c() -> Iterator[None]:
    own_handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, own_handler)


@contextmanager
def in_short_turns(*, unless: threading.Event) -> Iterator[None]:
    """The main thread sleeps after each short turn of work, for the sake of bots that are on the clock."""

    def pause(*_signal: object) -> None:
        if not unless.is_set():
            time.sleep(_PAUSE_S)
        signal.setitimer(signal.ITIMER_REAL, _TURN_S)

    signal.signal(signal.SIGALRM, pause)
    signal.setitimer(signal.ITIMER_REAL, _TURN_S)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)


def ending_in_words(status: int) -> str:
    """Of a process with this exit status."""
    if status >= 0:
        return f"exited with status {status}"
    with suppress(ValueError):
        return f"was killed by {signal.Signals(-status).name}"
    return f"was killed by signal {-status}"
