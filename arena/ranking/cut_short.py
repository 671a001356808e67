"""What the matches that a forfeit cut short say of the bots' skills.

A match is taken as a random walk whose drift is the skill. Each pair of seats is then a game for two, whose result is
the chance that its `Outlook` gives. After a share t of the match, that chance is Φ(t * gap in skill) on average, and
whatever lies above or below that pulls at the two skills. A match that had hardly begun therefore says next to nothing.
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
        surprise = normal_cdf(_gaps(self.leads)) - normal_cdf(self._expected_leads(mu))
        return np.asarray(self._weight() * surprise.sum(axis=2))

    def information(self, mu: Floats) -> Floats:
        """Bots by bots: how the summed pulls fall as each mean rises."""
        slopes = normal_density(self._expected_leads(mu)) * self.share_played[:, None, None] / _SPREAD_OF_GAP
        by_pair = np.zeros((len(mu), len(mu)))
        np.add.at(by_pair, (self.bots[:, :, None], self.bots[:, None, :]), self._weight() * slopes)
        return np.asarray(np.diag(by_pair.sum(axis=1)) - by_pair)

    def _expected_leads(self, mu: Floats) -> Floats:
        return _gaps(mu[self.bots]) * self.share_played[:, None, None] / _SPREAD_OF_GAP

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
