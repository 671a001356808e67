"""What the matches that a forfeit cut short say of the bots' skills.

A match is taken as a random walk whose drift is the skill. Each pair of seats is then a game for two, whose result is
the chance of finishing ahead, given the `Outlook` and the skills for the rest of the match. What that chance has gained
or lost since the match began pulls at the two skills. So a match that had hardly begun says next to nothing.
"""

from dataclasses import dataclass

import numpy as np

from arena.ranking.update import BETA, Floats, Ints, array_update, normal_cdf, normal_density

_SPREAD_OF_GAP = BETA * 2**0.5  # between two bots' performances in a whole match
_KNOWN_WELL = 1e6  # a precision


@dataclass(frozen=True)
class CutShort:
    bots: Ints  # matches by seats
    leads: Floats  # likewise
    share_played: Floats  # by match

    def pulls(self, mu: Floats) -> Floats:
        """Matches by seats."""
        at_the_start, at_the_end = self._margins(mu)
        surprise = normal_cdf(at_the_end) - normal_cdf(at_the_start)
        return np.asarray(self._weight() * surprise.sum(axis=2))

    def information(self, mu: Floats) -> Floats:
        """Bots by bots: how the summed pulls fall as each mean rises."""
        at_the_start, at_the_end = self._margins(mu)
        share_played = self.share_played[:, None, None]
        expected = share_played * normal_density(at_the_start)
        found = normal_density(at_the_start) - np.sqrt(1 - share_played) * normal_density(at_the_end)
        # The larger of the two, so that a Newton step neither overshoots nor goes backwards.
        slopes = np.maximum(self._by_pair(expected, len(mu)), self._by_pair(found, len(mu)))
        by_pair = self._weight() * slopes / _SPREAD_OF_GAP
        return np.asarray(np.diag(by_pair.sum(axis=1)) - by_pair)

    def _margins(self, mu: Floats) -> tuple[Floats, Floats]:
        """For each pair of seats, in standard deviations: as the match began, and as it was cut short."""
        by_skill = _gaps(mu[self.bots]) / _SPREAD_OF_GAP
        share_left = 1 - self.share_played[:, None, None]
        return by_skill, _gaps(self.leads) + np.sqrt(share_left) * by_skill

    def _by_pair(self, values: Floats, count: int) -> Floats:
        sums = np.zeros((count, count))
        np.add.at(sums, (self.bots[:, :, None], self.bots[:, None, :]), values)
        return sums

    def _weight(self) -> float:
        """Such that a match which is as good as won pulls as hard as one that is won."""
        seats = self.bots.shape[1]
        equal_bots = np.zeros((1, seats))
        _, pulls = array_update(equal_bots, np.full((1, seats), _KNOWN_WELL), tied=np.zeros((1, seats - 1), bool))
        winners_surprise = (seats - 1) / 2
        return float(pulls[0, 0] / winners_surprise)


def _gaps(by_seat: Floats) -> Floats:
    """Matches by seats by seats: how far the one is ahead of the other."""
    return by_seat[:, :, None] - by_seat[:, None, :]
