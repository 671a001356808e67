"""When to try again something that has failed."""

import time
from collections import Counter
from collections.abc import Hashable


class Retries:
    """The pause doubles with each try. It is kept only in memory, so a new run tries everything at once."""

    def __init__(self, *, first_pause_s: float, longest_pause_s: float) -> None:
        self._first_pause_s = first_pause_s
        self._longest_pause_s = longest_pause_s
        self._pauses_s: dict[Hashable, float] = {}
        self._due_at: dict[Hashable, float] = {}
        self.tries: Counter[Hashable] = Counter()

    def is_due(self, key: Hashable) -> bool:
        return time.monotonic() >= self._due_at.get(key, 0.0)

    def postpone(self, key: Hashable) -> None:
        pause_s = self._pauses_s.get(key, self._first_pause_s)
        self._due_at[key] = time.monotonic() + pause_s
        self._pauses_s[key] = min(2 * pause_s, self._longest_pause_s)
        self.tries[key] += 1
