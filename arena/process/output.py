"""The end of what a process writes. All of it is read, so that the process never hangs on a full pipe."""

import threading
import time
from typing import IO

from arena.text import printable

_UNREAD_BYTES = 64 * 1024  # kept between two reads
_THROTTLED_READ_S = 0.005  # between two reads, which makes at most 13 MB a second
_LAST_BYTES = 8192
_LAST_LINES = 15
_LINE_WIDTH = 300  # characters


class Output:
    def __init__(self, pipe: IO[bytes], *, throttled: bool = False) -> None:
        """If `throttled`, a flood makes the writer wait, in its own time, instead of keeping this process busy."""
        self._throttled = throttled
        self._lock = threading.Lock()
        self._unread = b""
        self._last = b""
        self._reader = threading.Thread(target=self._drain, args=[pipe], daemon=True)
        self._reader.start()

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(_UNREAD_BYTES):
                self.append(chunk)
                if self._throttled:
                    time.sleep(_THROTTLED_READ_S)

    def append(self, chunk: bytes) -> None:
        with self._lock:
            self._unread = (self._unread + chunk)[-_UNREAD_BYTES:]
            self._last = (self._last + chunk[-_LAST_BYTES:])[-_LAST_BYTES:]

    def read(self) -> str:
        """The end of what was written since the last call."""
        with self._lock:
            unread = self._unread
            self._unread = b""
        return printable(unread.decode(errors="replace"))

    def last_lines(self) -> str:
        """Whether or not they have been read."""
        text = printable(self._last.decode(errors="replace"))
        lines = text.rstrip().splitlines()[-_LAST_LINES:]
        return "\n".join(_shortened(line) for line in lines)

    def wait_for_end(self, seconds: float) -> None:
        self._reader.join(seconds)


def _shortened(line: str) -> str:
    return line if len(line) <= _LINE_WIDTH else f"{line[:_LINE_WIDTH]}…"
