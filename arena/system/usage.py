"""The processor time that a process and its descendants use."""

import contextlib
import threading

from arena.system.current import SYSTEM
from arena.system.interface import PROCESS_GONE, Member


class ProcessorMeter:
    """The processor time of a tree of processes. Reading is cheap; finding the processes is not, so it is apart."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last_s: dict[int, float] = {}  # by pid
        self._watched_s = 0.0
        self._before_found_s = 0.0
        self._unseen_s = 0.0  # of children that came and went between two looks

    def follow(self, tree: list[Member]) -> None:
        """From now on, these are the processes."""
        with self._lock:
            self._advance()
            for member in tree:
                if member.pid not in self._last_s:
                    with contextlib.suppress(*PROCESS_GONE):
                        self._last_s[member.pid] = SYSTEM.processor_s(member.pid)
                        self._before_found_s += self._last_s[member.pid]
            # The system's sum misses children that nobody waited for, and ours those that we never saw.
            by_system_s = sum(self._last_s.values()) + sum(member.reaped_s for member in tree)
            self._unseen_s = max(self._unseen_s, by_system_s - self._watched_s - self._before_found_s)

    def watched_s(self) -> float:
        """What each process has used since it was found. A rise was used between the two readings."""
        with self._lock:
            self._advance()
            return self._watched_s

    def total_s(self) -> float:
        return self.watched_s() + self._before_found_s + self._unseen_s

    def _advance(self) -> None:
        for pid, last_s in list(self._last_s.items()):
            try:
                self._last_s[pid] = SYSTEM.processor_s(pid)
            except PROCESS_GONE:
                del self._last_s[pid]
            else:
                self._watched_s += max(0.0, self._last_s[pid] - last_s)
