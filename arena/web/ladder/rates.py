"""How much of the server one name may use."""

import time
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from math import ceil

from arena.ladder.uploads import Refusal

REQUESTS_A_SECOND = 3.0
BURST = 60.0  # requests
UPLOADS_AT_ONCE = 2


class TooFast(Refusal):
    def __init__(self, message: str, wait_s: float) -> None:
        super().__init__(message)
        self.wait_s = wait_s


class Rates:
    """A token bucket for each name. Only names that have a token get one, so their number is bounded."""

    def __init__(self) -> None:
        self._full_at: dict[Hashable, float] = {}
        self._arriving: Counter[Hashable] = Counter()

    def spend(self, who: Hashable, requests: float = 1) -> None:
        now = time.monotonic()
        full_at = max(now, self._full_at.get(who, now)) + requests / REQUESTS_A_SECOND
        wait_s = full_at - now - BURST / REQUESTS_A_SECOND
        if wait_s > 0:
            raise TooFast(f"too many requests; try again in {ceil(wait_s)} s", wait_s)
        self._full_at[who] = full_at

    @contextmanager
    def uploading(self, who: Hashable) -> Iterator[None]:
        if self._arriving[who] >= UPLOADS_AT_ONCE:
            raise TooFast(f"{UPLOADS_AT_ONCE} uploads of yours are still arriving; wait for them", wait_s=5)
        self._arriving[who] += 1
        try:
            yield
        finally:
            self._arriving[who] -= 1
