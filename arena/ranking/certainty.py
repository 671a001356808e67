"""How sure the skills are, with the series as the unit.

TrueSkill's sigma treats matches as independent, but those of a duplicate series share their cards. So this is the
cluster-robust "sandwich" covariance (Liang and Zeger, Biometrika 73, 1986): the spread of the series' summed pulls,
carried through the inverse of the information matrix.
"""

from statistics import NormalDist

import numpy as np

from arena.ranking.gaps import Z95
from arena.ranking.skill import PRIOR, Skills
from arena.ranking.update import Floats, Ints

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
    _, series = np.unique(series, return_inverse=True)  # now numbered from 0
    pull_series, pull_bots, pulls = _by_series_and_bot(series[:, None], bots, skills.pulls, count)
    series_played = np.bincount(pull_bots[pulls != 0], minlength=count).astype(float)

    # A series' few bots lie side by side, so each pair of them is some small distance apart.
    one_way = np.zeros((count, count))
    for distance in range(1, np.bincount(pull_series).max(initial=0)):
        first = np.flatnonzero(pull_series[:-distance] == pull_series[distance:])
        second = first + distance
        np.add.at(one_way, (pull_bots[first], pull_bots[second]), pulls[first] * pulls[second])
    spread = one_way + one_way.T + np.diag(np.bincount(pull_bots, weights=pulls**2, minlength=count))

    forfeited = np.flatnonzero(forfeiters >= 0)
    forfeiting_bots = bots[forfeited, forfeiters[forfeited]]
    _, drop_bots, drops = _by_series_and_bot(series[forfeited], forfeiting_bots, skills.drops[forfeited], count)
    forfeit_variance = np.bincount(drop_bots, weights=drops**2, minlength=count).astype(float)
    return spread, series_played, forfeit_variance


def _by_series_and_bot(series: Ints, bots: Ints, values: Floats, count: int) -> tuple[Ints, Ints, Floats]:
    """For each bot in each series, in the order of the series: the series, the bot and the sum of its values."""
    cells, cell_of_value = np.unique((series * count + bots).ravel(), return_inverse=True)
    sums = np.bincount(cell_of_value, weights=values.ravel()).astype(float)
    return cells // count, cells % count, sums


def chance_better(mu: Floats, covariance: Floats, one: int, other: int) -> float:
    gap = mu[one] - mu[other]
    variance = covariance[one, one] + covariance[other, other] - 2 * covariance[one, other]
    return NormalDist().cdf(gap / max(variance, _LEAST_VARIANCE) ** 0.5)
