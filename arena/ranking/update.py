"""One TrueSkill update for each of many outcomes: by the `trueskill` package, or all at once with numpy.

Rows are outcomes and columns their bots, winner first. An update takes what is believed of each bot without that
outcome, and gives the outcome's message: the precision that it adds, and its pull, which is the shift of the mean
times the precision believed before. The model is that of Herbrich, Minka and Graepel, "TrueSkill", NIPS 2006.
"""

import math
import warnings

import numpy as np
from numpy.typing import NDArray

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # its docstrings have escapes that Python 3.12 warns about
    import trueskill

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

ENVIRONMENT = trueskill.TrueSkill(tau=0)  # a bot's skill does not drift within a tournament
MU, SIGMA, BETA = float(ENVIRONMENT.mu), float(ENVIRONMENT.sigma), float(ENVIRONMENT.beta)
DRAW_MARGIN = float(trueskill.calc_draw_margin(ENVIRONMENT.draw_probability, 2, ENVIRONMENT))
_PASSES = 3  # down the finishing order and back; more changes nothing above 1e-6
_GRID = np.linspace(0, 1, 200)[1:]


def package_update(mean: Floats, precision: Floats, tied: Bools) -> tuple[Floats, Floats]:
    """`tied[row, j]` says that the bots in columns j and j + 1 share a place."""
    added, pull = np.empty_like(mean), np.empty_like(mean)
    for row in range(len(mean)):
        teams = [
            (trueskill.Rating(m, p**-0.5),) for m, p in zip(mean[row].tolist(), precision[row].tolist(), strict=True)
        ]
        rated = ENVIRONMENT.rate(teams, [0, *np.cumsum(~tied[row]).tolist()], min_delta=1e-7)
        added[row] = [rating.pi for (rating,) in rated] - precision[row]
        pull[row] = ([rating.mu for (rating,) in rated] - mean[row]) * precision[row]
    return np.maximum(added, 0), pull


def _scaled_tail(x: float) -> float:
    """The normal tail beyond x over the density at x (Mills' ratio); far out, by its asymptotic series."""
    if x > 25:
        return (1 - x**-2 + 3 * x**-4 - 15 * x**-6) / x
    return math.erfc(x / math.sqrt(2)) * math.exp(x * x / 2) * math.sqrt(math.pi / 2)


# numpy has no erfc. Mills' ratio over t = 4 / (4 + x) is smooth on (0, 1], so a polynomial fits it to 1e-9.
_MILLS = np.polynomial.Polynomial.fit(_GRID, [_scaled_tail(4 / t - 4) / t for t in _GRID], 14)


def _mills(x: Floats) -> Floats:
    t = 4 / (4 + x)
    return np.asarray(t * _MILLS(t))


def win_terms(lead: Floats) -> tuple[Floats, Floats]:
    """The paper's v and w for a win; `lead` is in standard deviations, less the draw margin."""
    mills = _mills(np.abs(lead))
    density = np.exp(-lead * lead / 2) / math.sqrt(2 * math.pi)
    v = np.where(lead < 0, 1 / mills, density / (1 - density * mills))
    return v, np.clip(v * (v + lead), 0, 1)


def _draw_terms(lead: Floats, margin: Floats) -> tuple[Floats, Floats]:
    near, far = np.abs(lead) - margin, np.abs(lead) + margin
    ratio = np.exp((near * near - far * far) / 2)  # of the densities, so that nothing underflows
    mass = 1 / win_terms(-near)[0] - ratio * _mills(far)
    v = (ratio - 1) / mass
    return v * np.sign(lead), np.clip(v * v + (far * ratio - near) / mass, 0, 1)


def array_update(mean: Floats, precision: Floats, tied: Bools) -> tuple[Floats, Floats]:
    """The same as `package_update`, and about a thousand times faster."""
    gaps = mean.shape[1] - 1
    prior = np.ascontiguousarray((1 / (1 / precision + BETA**2)).T)  # of each performance
    pi, tau = prior.copy(), prior * mean.T
    sent = np.zeros((gaps, 2, 2, len(mean)))  # by each gap: pi and tau, to the bots above and below it
    for gap in [0, *[*range(1, gaps), *range(gaps - 2, -1, -1)] * _PASSES]:
        pair = slice(gap, gap + 2)
        pi[pair] -= sent[gap, 0]
        tau[pair] -= sent[gap, 1]
        variance = 1 / pi[pair]
        centre, spread = tau[pair] * variance, np.sqrt(variance[0] + variance[1])
        lead, margin, draws = (centre[0] - centre[1]) / spread, DRAW_MARGIN / spread, tied[:, gap]
        v, w = win_terms(lead - margin)
        if draws.any():
            v[draws], w[draws] = _draw_terms(lead[draws], margin[draws])
        shrink = 1 - variance * w / spread**2
        sent[gap, 0] = w / spread**2 / shrink
        sent[gap, 1] = centre * sent[gap, 0] + np.array([v, -v]) / spread / shrink
        pi[pair] += sent[gap, 0]
        tau[pair] += sent[gap, 1]
    gained = (pi - prior).T
    return gained / (1 + BETA**2 * gained), ((tau / pi).T - mean) * prior.T
