"""What a ladder's draws know of each version. These quick estimates steer the draws, and are never shown."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist

# TrueSkill's scale, so that the estimates can be set from the standings.
_PRIOR_MU = 25.0
_PRIOR_SIGMA = _PRIOR_MU / 3
LUCK = _PRIOR_SIGMA / 2  # the spread of one bot's performance from match to match

_RECENT = 20  # matches, over which think times are averaged
_NORMAL = NormalDist()
_SUREST = 5.0  # standard deviations; a larger lead is taken as this, so that no chance is zero


@dataclass(eq=False, slots=True)
class Contender:
    label: str
    mu: float = _PRIOR_MU
    sigma: float = _PRIOR_SIGMA
    think_s: float = 0.0  # in one match
    start_s: float = 0.0  # of its process
    played: int = 0  # matches stored
    drawn: int = 0  # matches stored or still to be played
    held_up: int = 0  # of those still to be played, the ones that wait for a slower bot
    met: Counter[str] = field(default_factory=Counter)  # matches, by rival; kept only until it is settled
    # Of the last round that it led:
    others_done_at: float = 0.0  # the turn at which it began, and all its seconds but the lead's own thinking
    matches_led: int = 0

    @property
    def turn(self) -> float:
        """Its place in the queue for rounds, in seconds of play. A bot that proves slow pays for its last round."""
        return self.others_done_at + self.matches_led * self.think_s

    @property
    def in_sight(self) -> int:
        """The matches that it can count on for settling."""
        return self.drawn - self.held_up

    @property
    def awaits_first_result(self) -> bool:
        """It may be very slow."""
        return self.drawn > 0 and not self.played

    def successor(self, label: str) -> "Contender":
        """The name's next version is probably much like this one, but it could be anything."""
        return Contender(label, mu=self.mu, think_s=self.think_s)

    def count_result(self, think_s: float) -> None:
        self.played += 1
        self.think_s += (think_s - self.think_s) / min(self.played, _RECENT)


def learn(finishers: Sequence[tuple[Contender, int]]) -> None:
    """Move the estimates by one match, given each version's place in it.

    Each pair counts as a game for two, and the step is one of Fisher scoring, as in Glicko.
    """
    steps = [_step(contender, place, finishers) for contender, place in finishers]
    for (contender, _), (pull, information) in zip(finishers, steps, strict=True):
        precision = contender.sigma**-2 + information
        contender.mu += pull / precision
        contender.sigma = precision**-0.5


def _step(contender: Contender, place: int, finishers: Sequence[tuple[Contender, int]]) -> tuple[float, float]:
    pull = information = 0.0
    for rival, rival_place in finishers:
        if rival is contender:
            continue
        spread = (2 * LUCK**2 + rival.sigma**2) ** 0.5
        lead = max(-_SUREST, min((contender.mu - rival.mu) / spread, _SUREST))
        expected = _NORMAL.cdf(lead)
        score = 0.5 if place == rival_place else float(place < rival_place)
        slope = _NORMAL.pdf(lead) / spread
        weight = slope / (expected * (1 - expected))
        pull += weight * (score - expected)
        information += weight * slope
    overlap = len(finishers) / 2  # its pairs all share its one performance
    return pull / overlap, information / overlap
