"""Ctrl-C."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

# On Windows, Ctrl-C does not end a wait for a process, a lock or a queue. So long waits are made of ones this short.
ATTENTIVE_S = 0.2


@contextmanager
def ignoring_ctrl_c() -> Iterator[None]:
    own_handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, own_handler)
