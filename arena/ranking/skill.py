"""TrueSkill run to convergence, so that the order of the results does not matter.

Each distinct outcome keeps its message to each of its bots. A sweep divides the messages out, rates every outcome
afresh, and then moves all the means together by a Newton step. Without that step, two groups of bots that rarely
beat each other would drift apart for thousands of sweeps.
"""

import contextlib
from dataclasses import dataclass

import numpy as np

from arena.ranking.update import (
    BETA,
    DRAW_MARGIN,
    MU,
    SIGMA,
    Bools,
    Floats,
    Ints,
    array_update,
    package_update,
    win_terms,
)

PACKAGE_OUTCOMES = 300  # up to this many distinct outcomes, the package's `rate` makes the last sweeps
PRIOR = SIGMA**-2
_TOLERANCE, _MOST_SWEEPS, _LONGEST_STEP, _NUDGE = 1e-5, 300, 10.0, 1e-3
_CHUNK = 2048  # outcomes updated at once, which bounds the memory


@dataclass(frozen=True)
class Skills:
    """By bot, except for `pulls`."""

    mu: Floats
    sigma: Floats
    information: Floats  # bots by bots: how the summed pulls fall as each mean rises
    pulls: Floats  # matches by seats; zero in a forfeited match
    drops: Floats  # by match: how far its forfeit lowered the forfeiter


def rate(bots: Ints, places: Ints, forfeiters: Ints, count: int) -> Skills:
    """`bots` and `places` are matches by seats; `forfeiters` holds a seat, or -1. Bots are numbered below `count`."""
    whole = forfeiters < 0
    order = np.argsort(places[whole] * count + bots[whole], axis=1)
    tied = np.diff(np.take_along_axis(places[whole], order, axis=1), axis=1) == 0
    finishing = np.take_along_axis(bots[whole], order, axis=1)
    codes = np.zeros(len(finishing), np.int64)
    for column in (*finishing.T, tied @ (1 << np.arange(tied.shape[1]))):
        codes = codes * max(count, 8) + column
    _, first, outcome, weight = np.unique(codes, return_index=True, return_inverse=True, return_counts=True)
    graph = _Graph(finishing[first], tied[first], weight, count)
    graph.converge(package=False)
    if len(weight) <= PACKAGE_OUTCOMES:
        with contextlib.suppress(FloatingPointError):  # its arithmetic ends at a gap of about 230
            graph.converge(package=True)
    pulls = np.zeros(bots.shape)
    pulls[whole] = np.take_along_axis(graph.pull[outcome], np.argsort(order, axis=1), axis=1)
    mu, drops = graph.mu.copy(), np.zeros(len(bots))
    culprits = np.where(whole, -1, bots[np.arange(len(bots)), forfeiters])
    for bot in np.unique(culprits[~whole]):
        own = culprits == bot
        met = np.bincount(bots[own].ravel(), minlength=count) * (np.arange(count) != bot)
        mu[bot] = _after_forfeits(bot, met, graph.mu, graph.precision)
        drops[own] = (graph.mu[bot] - mu[bot]) / own.sum()
    return Skills(mu, graph.precision**-0.5, graph.information, pulls, drops)


class _Graph:
    def __init__(self, bots: Ints, tied: Bools, weight: Ints, count: int) -> None:
        self._bots, self._tied, self._weight, self._count = bots, tied, weight[:, None], count
        self.mu: Floats = np.full(count, MU)
        self.precision: Floats = np.full(count, PRIOR)
        self._added, self.pull = np.zeros(bots.shape), np.zeros(bots.shape)
        self._change: Floats = np.zeros(count)
        self._pace: Floats = np.ones(count)
        self.information: Floats = np.zeros((count, count))

    def _total(self, values: Floats) -> Floats:
        return np.bincount(self._bots.ravel(), (values * self._weight).ravel(), self._count).astype(float)

    def converge(self, package: bool) -> None:
        for _ in range(_MOST_SWEEPS):
            if not len(self._bots) or self._sweep(package) < _TOLERANCE:
                return

    def _sweep(self, package: bool) -> float:
        bots, count, seats = self._bots, self._count, self._bots.shape[1]
        precision = self.precision[bots] - self._added
        mean = self.mu[bots] - self.pull / precision
        added, pull, slope = np.empty_like(mean), np.empty_like(mean), np.empty((*mean.shape, seats))
        for start in range(0, len(mean), _CHUNK):
            part = slice(start, start + _CHUNK)
            # One call rates each outcome as it stands, and with each mean but the last nudged up.
            nudged = (mean[part] + np.eye(seats, k=-1)[:, None] * _NUDGE).reshape(-1, seats)
            tiled = np.tile(precision[part], (seats, 1)), np.tile(self._tied[part], (seats, 1))
            gains, pulls = (rows.reshape(seats, -1, seats) for rows in array_update(nudged, *tiled))
            slope[part, :, :-1] = np.moveaxis(pulls[0] - pulls[1:], 0, 2) / _NUDGE
            added[part], pull[part] = (
                package_update(mean[part], precision[part], self._tied[part]) if package else (gains[0], pulls[0])
            )
        slope[:, :, -1] = -slope[:, :, :-1].sum(axis=2)  # raising all the means together changes nothing
        # An outcome's pulls cancel. What rounding leaves would, over many matches, outweigh the prior and move the
        # mean of all mu from 25.
        pull -= pull.mean(axis=1, keepdims=True)
        slope -= slope.mean(axis=1, keepdims=True)
        cells = (bots[:, :, None] * count + bots[:, None, :]).ravel()
        summed = np.bincount(cells, (slope * self._weight[:, :, None]).ravel(), count**2).reshape(count, count)
        self.information = summed.astype(float)
        step = np.linalg.solve(self.information + PRIOR * np.eye(count), self._total(pull) - PRIOR * (self.mu - MU))
        step *= min(1, _LONGEST_STEP / max(np.abs(step).max(), 1e-12))
        sigma = self.precision**-0.5
        self.mu = self.mu + step
        self.pull = pull - np.einsum("oij,oj->oi", slope, step[bots])
        # With one-sided results the sigmas overshoot and swing; each time one turns round, its steps are halved.
        change = (PRIOR + self._total(added)) ** -0.5 - sigma
        self._pace = np.where(change * self._change < 0, self._pace / 2, np.minimum(1, self._pace * 1.2))
        self._added += self._pace[bots] * (added - self._added)
        self._change, self.precision = change, PRIOR + self._total(self._added)
        return float(max(np.abs(step).max(), np.abs(change).max()))


def _after_forfeits(bot: int, met: Ints, mu: Floats, precision: Floats) -> float:
    """The bot's likeliest mu, given its rating from whole matches and a loss to each bot that it forfeited against.

    The others are held still, and so is its sigma: a smaller one could raise mu - 3 sigma.
    """
    spread = np.sqrt(2 * BETA**2 + 1 / precision + 1 / precision[bot])
    low, high = mu[bot] - 1000.0, mu[bot]
    for _ in range(50):
        middle = (low + high) / 2
        losses = (met * win_terms((mu - middle - DRAW_MARGIN) / spread)[0] / spread).sum()
        low, high = (middle, high) if (mu[bot] - middle) * precision[bot] > losses else (low, middle)
    return float(high)
