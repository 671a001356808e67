"""How sure the skills are, with the series as the unit.

TrueSkill's sigma treats matches as independent, but those of a duplicate series share their cards. So this is the
cluster-robust "sandwich" covariance (Liang and Zeger, Biometrika 73, 1986): the spread of the series' summed pulls,
carried through the inverse of the information matrix.
"""

from statistics import NormalDist

import numpy as np

from arena.ranking.skill import PRIOR, Skills
from arena.ranking.update import Floats, Ints

Z95 = NormalDist().inv_cdf(0.975)
_CHUNK = 4096  # series summed at once, which bounds the memory
_LEAST_VARIANCE = 1e-12  # rounding can leave none, or less


def covariance(skills: Skills, bots: Ints, forfeiters: Ints, series: Ints) -> Floats:
    """Of each mu relative to the field, in which each bot counts by how well it is known."""
    identity = np.eye(len(skills.mu))
    spread, series_played, forfeit_variance = _sum_over_series(skills, bots, forfeiters, series)
    information = (skills.information + skills.information.T) / 2
    prior = PRIOR * identity

    # A few series can agree by chance, so one more is imagined, as noisy as independent matches would be.
    share = np.maximum(series_played, 1) ** -0.5
    imagined_series = information * np.outer(share, share)

    precision = skills.sigma**-2
    centring = identity - precision / precision.sum()
    bread = centring @ np.linalg.inv(information + prior)
    sandwich = bread @ (spread + imagined_series + prior) @ bread.T

    # With few series the spread is itself uncertain: the first term of Student's t in 1 / freedom.
    freedom = np.maximum(series_played - 1, 1)
    widening = 1 + (Z95**2 + 1) / (4 * freedom)
    return np.asarray(sandwich * np.outer(widening, widening) + np.diag(forfeit_variance))


def _sum_over_series(skills: Skills, bots: Ints, forfeiters: Ints, series: Ints) -> tuple[Floats, Floats, Floats]:
    """The spread of the pulls, bots by bots; and by bot, its series and the variance that its forfeits add."""
    count = len(skills.mu)
    labels, series = np.unique(series, return_inverse=True)  # now numbered from 0
    forfeiting_bots = bots[np.arange(len(bots)), forfeiters]  # any bot in a whole match, whose drop is zero

    def by_series_and_bot(rows: Ints, columns: Ints, values: Floats) -> Floats:
        cells = rows * count + columns
        sums = np.bincount(cells.ravel(), weights=values.ravel(), minlength=_CHUNK * count)
        return np.asarray(sums.reshape(_CHUNK, count))

    spread = np.zeros((count, count))
    series_played = np.zeros(count)
    forfeit_variance = np.zeros(count)
    for start in range(0, len(labels), _CHUNK):
        part = (series >= start) & (series < start + _CHUNK)
        rows = series[part] - start
        pulls = by_series_and_bot(rows[:, None], bots[part], skills.pulls[part])
        drops = by_series_and_bot(rows, forfeiting_bots[part], skills.drops[part])
        spread += pulls.T @ pulls
        series_played += np.count_nonzero(pulls, axis=0)
        forfeit_variance += (drops**2).sum(axis=0)
    return spread, series_played, forfeit_variance


def chance_better(mu: Floats, covariance: Floats, one: int, other: int) -> float:
    gap = mu[one] - mu[other]
    variance = covariance[one, one] + covariance[other, other] - 2 * covariance[one, other]
    return NormalDist().cdf(gap / max(variance, _LEAST_VARIANCE) ** 0.5)
