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
_CHUNK = 4096  # series


def covariance(skills: Skills, bots: Ints, forfeiters: Ints, series: Ints) -> Floats:
    """Of each mu relative to the field, in which each bot counts by how well it is known."""
    count = len(skills.mu)
    series = np.unique(series, return_inverse=True)[1]
    spread, played, forfeit_variance = np.zeros((count, count)), np.zeros(count), np.zeros(count)
    culprits = bots[np.arange(len(bots)), forfeiters]
    for start in range(0, series.max(initial=-1) + 1, _CHUNK):
        part = (series >= start) & (series < start + _CHUNK)
        rows, size = (series[part] - start) * count, _CHUNK * count
        cells = (rows[:, None] + bots[part]).ravel()
        pulls = np.bincount(cells, skills.pulls[part].ravel(), size).reshape(-1, count)
        spread += pulls.T @ pulls
        played += (pulls != 0).sum(axis=0)
        forfeit_variance += (np.bincount(rows + culprits[part], skills.drops[part], size).reshape(-1, count) ** 2).sum(
            axis=0
        )
    # A few series can agree by chance, so one more is imagined, as noisy as independent matches would be.
    share = np.maximum(played, 1) ** -0.5
    information = (skills.information + skills.information.T) / 2
    prior = PRIOR * np.eye(count)
    inverse = np.linalg.inv(information + prior)
    weights = skills.sigma**-2 / (skills.sigma**-2).sum()
    centred = (np.eye(count) - weights) @ inverse
    # With few series the spread is itself uncertain: the first term of Student's t in 1 / freedom.
    widen = 1 + (Z95**2 + 1) / (4 * np.maximum(played - 1, 1))
    result = centred @ (spread + information * np.outer(share, share) + prior) @ centred.T
    return np.asarray(result * np.outer(widen, widen) + np.diag(forfeit_variance))


def chance_better(mu: Floats, covariance: Floats, one: int, other: int) -> float:
    variance = covariance[one, one] + covariance[other, other] - 2 * covariance[one, other]
    return NormalDist().cdf((mu[one] - mu[other]) / max(variance, 1e-12) ** 0.5)
