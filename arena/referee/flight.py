"""How many matches to keep in flight.

More matches fill frames, which is faster, but each match then takes longer and a kill loses more. So the number
grows only while a match still takes about `MATCH_S`, or no more than twice what it takes with few in flight. The
second rule is for bots whose time goes on the network or on whole frames: for them, more matches cost nothing.
"""

MATCH_S = 15.0
MOST = 512
_DECISIONS_A_MATCH = 750
_WINDOW = 120  # decisions of each match: four deals, since a slow bot may sit one out


class Flight:
    def __init__(self, least: int, now: float) -> None:
        self.limit = self._least = least
        self._quickest = float("inf")  # seconds between a match's decisions, at best
        self._since, self._answered = now, 0

    def update(self, now: float, answered: int, flying: int) -> None:
        """`answered` counts all the heat's decisions so far."""
        done = answered - self._answered
        if not flying:
            self._since, self._answered = now, answered
        elif done >= _WINDOW * min(flying, 16) and now > self._since:
            rate = done / (now - self._since)
            self._quickest = min(self._quickest, flying / rate)
            wanted = rate * max(MATCH_S / _DECISIONS_A_MATCH, 2 * self._quickest)
            self.limit = max(self._least, min(round(wanted), 4 * self.limit, MOST))
            self._since, self._answered = now, answered
