"""TrueSkill run to convergence, so that the order of the results does not matter.

Each distinct outcome keeps its message to each of its bots. A sweep divides the messages out, rates every outcome
afresh, and then moves all the means together by a Newton step. Without that step, two groups of bots that rarely
beat each other would drift apart for thousands of sweeps.
"""

import contextlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena.ranking.cut_short import CutShort
from arena.ranking.ledger import WHOLE, Ledger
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
_MOST_SWEEPS = 300
_TOLERANCE = 1e-5  # the sweeps end once no mu or sigma moves this far
_LONGEST_STEP = 10.0  # of a mu, in one sweep
_NUDGE = 1e-3  # of a mu, to measure a slope
_PACE_RECOVERY = 1.2  # how a sigma's steps grow again, each sweep that it keeps its direction
_DEEPEST_DROP = 1000.0  # of a mu, by forfeits
_BISECTIONS = 50
_TIE_PATTERNS = 8  # four seats have three gaps, and each is a tie or not
_CHUNK = 2048  # outcomes updated at once, which bounds the memory


@dataclass(frozen=True)
class Skills:
    """By bot, except for `pulls`."""

    mu: Floats
    sigma: Floats
    information: Floats  # bots by bots: how the summed pulls fall as each mean rises
    pulls: Floats  # matches by seats
    drops: Floats  # by match: how far its forfeit lowered the forfeiter


class Guess(NamedTuple):
    """By bot, where the sweeps start. A good one saves sweeps, and they end at the same place."""

    mu: Floats
    sigma: Floats


def rate(ledger: Ledger, bots: Ints, count: int, guess: Guess | None = None) -> Skills:
    """`bots` takes the place of the ledger's own column. They are numbered below `count`."""
    places = ledger["places"].astype(np.int64)
    forfeiters = ledger["forfeiter"].astype(np.int64)
    whole = forfeiters == WHOLE
    begun = ledger["share_played"] > 0
    cut_short = CutShort(
        bots=bots[begun],
        leads=ledger["leads"][begun].astype(float),
        share_played=ledger["share_played"][begun].astype(float),
    )
    # From here on, the columns are in finishing order; bots that share a place are in the order of their numbers.
    seat_order = np.argsort(places[whole] * count + bots[whole], axis=1)
    finishers = np.take_along_axis(bots[whole], seat_order, axis=1)
    sorted_places = np.take_along_axis(places[whole], seat_order, axis=1)
    tied = np.diff(sorted_places, axis=1) == 0

    codes = _outcome_codes(finishers, tied, count)
    _, examples, outcome_of_match, repeats = np.unique(
        codes, return_index=True, return_inverse=True, return_counts=True
    )
    graph = _Graph(finishers[examples], tied[examples], repeats, count, cut_short)
    del finishers, sorted_places, codes  # on a large ladder, the sweeps need the room
    if guess and len(examples):
        graph.mu = guess.mu
        graph.precision = guess.sigma**-2
    graph.converge(with_package=False)
    if len(examples) <= PACKAGE_OUTCOMES:
        with contextlib.suppress(FloatingPointError):  # its arithmetic ends at a gap of about 230
            graph.converge(with_package=True)

    pulls = np.zeros(bots.shape)
    back_to_seats = np.argsort(seat_order, axis=1)
    pulls[whole] = np.take_along_axis(graph.pull[outcome_of_match], back_to_seats, axis=1)
    pulls[begun] = cut_short.pulls(graph.mu)
    mu, drops = _charge_forfeits(graph, bots, forfeiters, pulls)
    return Skills(mu=mu, sigma=graph.precision**-0.5, information=graph.information, pulls=pulls, drops=drops)


def _outcome_codes(finishers: Ints, tied: Bools, count: int) -> Ints:
    """A number for each match, the same for equal outcomes. Its digits are the bots, and then the pattern of ties."""
    base = max(count, _TIE_PATTERNS)
    tie_pattern = np.packbits(tied, axis=1, bitorder="little")[:, 0]
    codes = np.zeros(len(finishers), np.int64)
    for digit in (*finishers.T, tie_pattern):
        if codes.max(initial=0) >= np.iinfo(np.int64).max // base:  # another digit would overflow
            _, codes = np.unique(codes, return_inverse=True)
        codes = codes * base + digit
    return codes


class _Graph:
    """What is believed of each bot, and the message of each distinct outcome to each of its bots."""

    def __init__(self, bots: Ints, tied: Bools, repeats: Ints, count: int, cut_short: CutShort) -> None:
        self._cut_short = cut_short
        self._bots = bots
        self._tied = tied
        self._repeats = repeats[:, None]
        self._count = count
        # The messages, outcomes by finishers.
        self._added: Floats = np.zeros(bots.shape)
        self.pull: Floats = np.zeros(bots.shape)
        # By bot.
        self.mu: Floats = np.full(count, MU)
        self.precision: Floats = np.full(count, PRIOR)
        self._precision_of_cut_short: Floats = np.zeros(count)
        self._last_sigma_change: Floats = np.zeros(count)
        self._pace: Floats = np.ones(count)
        self.information: Floats = np.zeros((count, count))

    def converge(self, with_package: bool) -> None:
        if len(self._bots) == 0 and len(self._cut_short.bots) == 0:
            return
        for _ in range(_MOST_SWEEPS):
            added, pull, slope = self._rate_outcomes(with_package)
            mu_change = self._move_means(pull, slope)
            sigma_change = self._move_sigmas(added)
            del added, pull, slope  # or two sweeps' worth would be held at once
            if max(mu_change, sigma_change) < _TOLERANCE:
                return

    def _sum_by_bot(self, values: Floats) -> Floats:
        weighted = values * self._repeats
        return np.bincount(self._bots.ravel(), weights=weighted.ravel(), minlength=self._count).astype(float)

    def _rate_outcomes(self, with_package: bool) -> tuple[Floats, Floats, Floats]:
        """Each outcome's new message, as added precision and pull, and how each pull falls as each mean rises."""
        outcomes, seats = self._bots.shape
        # What is believed of each bot without this outcome.
        precision = self.precision[self._bots] - self._added
        mean = self.mu[self._bots] - self.pull / precision

        added = np.empty_like(mean)
        pull = np.empty_like(mean)
        slope = np.empty((outcomes, seats, seats))
        for start in range(0, outcomes, _CHUNK):
            part = slice(start, start + _CHUNK)
            added[part], pull[part], slope[part] = _update_with_slopes(mean[part], precision[part], self._tied[part])
            if with_package:
                added[part], pull[part] = package_update(mean[part], precision[part], self._tied[part])

        # An outcome's pulls cancel. What rounding leaves would, over many matches, outweigh the prior and move the
        # mean of all mu from 25.
        pull -= pull.mean(axis=1, keepdims=True)
        slope -= slope.mean(axis=1, keepdims=True)
        return added, pull, slope

    def _move_means(self, pull: Floats, slope: Floats) -> float:
        """Takes one Newton step, and returns the largest change."""
        count = self._count
        by_pair = np.zeros(count**2)
        for start in range(0, len(slope), _CHUNK):
            part = slice(start, start + _CHUNK)
            pairs = self._bots[part, :, None] * count + self._bots[part, None, :]
            weighted = slope[part] * self._repeats[part, :, None]
            np.add.at(by_pair, pairs.ravel(), weighted.ravel())
        self.information = self._cut_short.information(self.mu)
        self._precision_of_cut_short = self.information.diagonal().copy()
        self.information += by_pair.reshape(count, count)

        net_pull = self._sum_by_bot(pull) - PRIOR * (self.mu - MU)
        np.add.at(net_pull, self._cut_short.bots, self._cut_short.pulls(self.mu))
        step = np.linalg.solve(self.information + PRIOR * np.eye(count), net_pull)
        longest = np.abs(step).max()
        if longest > _LONGEST_STEP:
            step *= _LONGEST_STEP / longest
        self.mu = self.mu + step
        self.pull = pull - np.einsum("oij,oj->oi", slope, step[self._bots])
        return float(np.abs(step).max())

    def _move_sigmas(self, added: Floats) -> float:
        """Moves towards the new precisions, and returns the largest change that they called for."""
        sigma = self.precision**-0.5
        apart_from_outcomes = PRIOR + self._precision_of_cut_short
        wanted_sigma = (apart_from_outcomes + self._sum_by_bot(added)) ** -0.5
        change = wanted_sigma - sigma
        # With one-sided results the sigmas overshoot and swing; each time one turns round, its steps are halved.
        turned = change * self._last_sigma_change < 0
        self._pace = np.where(turned, self._pace / 2, np.minimum(1, self._pace * _PACE_RECOVERY))
        self._last_sigma_change = change
        self._added += self._pace[self._bots] * (added - self._added)
        self.precision = apart_from_outcomes + self._sum_by_bot(self._added)
        return float(np.abs(change).max())


def _update_with_slopes(mean: Floats, precision: Floats, tied: Bools) -> tuple[Floats, Floats, Floats]:
    """One call rates several copies of each outcome: as it stands, and with each mean but the last nudged up."""
    outcomes, seats = mean.shape
    copies = seats
    nudges = np.eye(copies, k=-1) * _NUDGE
    nudged = (mean + nudges[:, None]).reshape(-1, seats)
    added, pull = array_update(nudged, np.tile(precision, (copies, 1)), np.tile(tied, (copies, 1)))
    added = added.reshape(copies, outcomes, seats)
    pull = pull.reshape(copies, outcomes, seats)

    slope = np.empty((outcomes, seats, seats))
    slope[:, :, :-1] = np.moveaxis(pull[0] - pull[1:], 0, 2) / _NUDGE
    slope[:, :, -1] = -slope[:, :, :-1].sum(axis=2)  # raising all the means together changes nothing
    return added[0], pull[0], slope


def _charge_forfeits(graph: _Graph, bots: Ints, forfeiters: Ints, pulls: Floats) -> tuple[Floats, Floats]:
    """Each bot's mu after its forfeits, and each match's share of that drop."""
    mu = graph.mu.copy()
    drops = np.zeros(len(bots))
    forfeited = np.flatnonzero(forfeiters >= 0)
    forfeiting_bots = bots[forfeited, forfeiters[forfeited]]
    for bot in np.unique(forfeiting_bots):
        matches = forfeited[forfeiting_bots == bot]
        losses = np.bincount(bots[matches].ravel(), minlength=len(mu))  # to each bot
        losses[bot] = 0
        # It gets no credit for how it stood in them, and no relief either.
        credit = pulls[matches, forfeiters[matches]].clip(min=0).sum()
        mu[bot] = _after_forfeits(bot, losses, graph.mu, graph.precision, credit=credit)
        drops[matches] = (graph.mu[bot] - mu[bot]) / len(matches)
    return mu, drops


def _after_forfeits(bot: int, losses: Ints, mu: Floats, precision: Floats, *, credit: float) -> float:
    """The bot's likeliest mu, without the pull `credit`, and with a loss to each bot that it forfeited against.

    The others are held still, and so is its sigma: a smaller one could raise mu - 3 sigma.
    """
    rivals = np.flatnonzero(losses)
    spread = np.sqrt(2 * BETA**2 + 1 / precision[rivals] + 1 / precision[bot])
    low = mu[bot] - _DEEPEST_DROP
    high = mu[bot]
    for _step in range(_BISECTIONS):
        middle = (low + high) / 2
        surprise, _ = win_terms((mu[rivals] - middle - DRAW_MARGIN) / spread)
        pull_down = credit + (losses[rivals] * surprise / spread).sum()
        pull_up = (mu[bot] - middle) * precision[bot]
        if pull_up > pull_down:
            low = middle
        else:
            high = middle
    return float(high)
