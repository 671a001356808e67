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
MU = float(ENVIRONMENT.mu)
SIGMA = float(ENVIRONMENT.sigma)
BETA = float(ENVIRONMENT.beta)
DRAW_MARGIN = float(trueskill.calc_draw_margin(ENVIRONMENT.draw_probability, 2, ENVIRONMENT))
_PASSES = 3  # down the finishing order and back; more changes nothing above 1e-6
_GRID = np.linspace(0, 1, 200)[1:]


def package_update(mean: Floats, precision: Floats, tied: Bools) -> tuple[Floats, Floats]:
    """`tied[row, j]` says that the bots in columns j and j + 1 share a place."""
    added = np.empty_like(mean)
    pull = np.empty_like(mean)
    for row in range(len(mean)):
        beliefs = zip(mean[row].tolist(), precision[row].tolist(), strict=True)
        teams = [(trueskill.Rating(mu, sigma=pi**-0.5),) for mu, pi in beliefs]
        ranks = [0, *np.cumsum(~tied[row]).tolist()]
        ratings = [rating for (rating,) in ENVIRONMENT.rate(teams, ranks, min_delta=1e-7)]
        added[row] = np.array([rating.pi for rating in ratings]) - precision[row]
        shift = np.array([rating.mu for rating in ratings]) - mean[row]
        pull[row] = shift * precision[row]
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


def normal_density(x: Floats) -> Floats:
    return np.asarray(np.exp(-x * x / 2) / math.sqrt(2 * math.pi))


def normal_cdf(x: Floats) -> Floats:
    tail = normal_density(x) * _mills(np.abs(x))
    return np.where(x < 0, tail, 1 - tail)


def win_terms(lead: Floats) -> tuple[Floats, Floats]:
    """The paper's v and w for a win; `lead` is in standard deviations, less the draw margin."""
    mills = _mills(np.abs(lead))
    density = normal_density(lead)
    v = np.where(lead < 0, 1 / mills, density / (1 - density * mills))
    return v, np.clip(v * (v + lead), 0, 1)


def _draw_terms(lead: Floats, margin: Floats) -> tuple[Floats, Floats]:
    """The paper's v and w for a draw."""
    near = np.abs(lead) - margin
    far = np.abs(lead) + margin
    # Everything is relative to the density at `near`, so that nothing underflows.
    far_density = np.exp((near * near - far * far) / 2)
    v_near, _ = win_terms(-near)
    mass = 1 / v_near - far_density * _mills(far)
    v = (far_density - 1) / mass
    w = v * v + (far * far_density - near) / mass
    return v * np.sign(lead), np.clip(w, 0, 1)


def array_update(mean: Floats, precision: Floats, tied: Bools) -> tuple[Floats, Floats]:
    """The same as `package_update`, and about a thousand times faster.

    As in the paper, pi is a precision and tau is a mean times its precision. They are of performances, and are kept
    finishers by outcomes. A gap lies between two neighbours in the finishing order, and sends a message to both.
    """
    outcomes, seats = mean.shape
    gaps = seats - 1
    performance_variance = 1 / precision + BETA**2
    prior_pi = np.ascontiguousarray(1 / performance_variance.T)
    pi = prior_pi.copy()
    tau = prior_pi * mean.T
    sent_pi = np.zeros((gaps, 2, outcomes))
    sent_tau = np.zeros((gaps, 2, outcomes))

    down_and_back = [*range(1, gaps), *reversed(range(gaps - 1))]
    for gap in [0, *down_and_back * _PASSES]:
        pair = slice(gap, gap + 2)
        pi[pair] -= sent_pi[gap]
        tau[pair] -= sent_tau[gap]
        sent_pi[gap], sent_tau[gap] = _gap_message(pi[pair], tau[pair], tied[:, gap])
        pi[pair] += sent_pi[gap]
        tau[pair] += sent_tau[gap]

    gained = (pi - prior_pi).T
    added = gained / (1 + BETA**2 * gained)
    shift = (tau / pi).T - mean
    return added, shift * prior_pi.T


def _gap_message(pi: Floats, tau: Floats, tied: Bools) -> tuple[Floats, Floats]:
    """The pi and tau that a gap sends. Row 0 is the bot above it, and row 1 the bot below."""
    variance = 1 / pi
    mean = tau * variance
    spread = np.sqrt(variance[0] + variance[1])
    lead = (mean[0] - mean[1]) / spread
    margin = DRAW_MARGIN / spread
    v, w = win_terms(lead - margin)
    if tied.any():
        v[tied], w[tied] = _draw_terms(lead[tied], margin[tied])
    shrink = 1 - variance * w / spread**2
    sent_pi = w / spread**2 / shrink
    sent_tau = mean * sent_pi + np.array([v, -v]) / spread / shrink
    return sent_pi, sent_tau
