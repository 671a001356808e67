"""How many matches a heat plays at once.

More matches fill frames, which is faster, but each match then takes longer and a kill loses more. So the number
grows only while a match still takes about `MATCH_S`, or no more than twice what it takes with few at once. The
second rule is for bots whose time goes on the network or on whole frames: for them, more matches cost nothing.
"""

MATCH_S = 15.0
MAX_MATCHES = 512
_DECISIONS_PER_MATCH = 750
_MAX_SLOWDOWN = 2
_MAX_GROWTH = 32  # times the last limit
# A measurement takes this many decisions of each match: two deals or more, since a slow bot may sit one out.
_DECISIONS_MEASURED = 60
_MATCHES_MEASURED = 32  # with more, a measurement need not be any longer


class Concurrency:
    def __init__(self, minimum: int, now: float) -> None:
        self.limit = minimum
        self._minimum = minimum
        self._best_gap_s = float("inf")  # between one match's decisions
        self._begin_measuring(now, decisions=0)

    def update(self, now: float, *, decisions: int, matches: int) -> None:
        """`decisions` counts all the heat's decisions so far, and `matches` are being played now."""
        if not matches:
            self._begin_measuring(now, decisions)
            return
        new_decisions = decisions - self._decisions_before
        seconds = now - self._measuring_since
        enough = _DECISIONS_MEASURED * min(matches, _MATCHES_MEASURED)
        if new_decisions < enough or seconds <= 0:
            return
        decisions_per_s = new_decisions / seconds
        self._best_gap_s = min(self._best_gap_s, matches / decisions_per_s)
        allowed_gap_s = max(MATCH_S / _DECISIONS_PER_MATCH, _MAX_SLOWDOWN * self._best_gap_s)
        wanted = round(decisions_per_s * allowed_gap_s)
        allowed = min(wanted, _MAX_GROWTH * self.limit, MAX_MATCHES)
        self.limit = max(self._minimum, allowed)
        self._begin_measuring(now, decisions)

    def _begin_measuring(self, now: float, decisions: int) -> None:
        self._measuring_since = now
        self._decisions_before = decisions
