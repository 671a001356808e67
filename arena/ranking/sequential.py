"""A test that may be looked at after every series, and stopped when it is sure.

It is the betting confidence sequence of Waudby-Smith and Ramdas, "Estimating means of bounded random variables by
betting" (JRSS B 86, 2024), with their aGRAPA bets. For each candidate effect, a gambler bets that the next series will
differ from it. Were the candidate true, the wealth would be a martingale, and by Ville's inequality would reach
1 / alpha with probability at most alpha, however long we watch. It assumes only that effects are bounded, so it stays
sound when most series tie and a few do not, where tests that estimate a variance fail.
"""

from typing import Literal

import numpy as np

ALPHA = 0.04  # under the 5% that is promised, since the bound is nearly reached
# The share of the wealth that the worst series could lose. Half is staked boldly, which ends ties soonest, and half
# warily, which survives rare large effects.
_STAKES = np.array([[0.9], [0.35]])
_STEPS = 10  # candidates between no effect and the margin
_ROUNDING = 1e-9

Verdict = Literal["better", "worse", "equal", "undecided"]


class SequentialTest:
    def __init__(self, bound: float, margin: float) -> None:
        """Effects lie within `bound` of zero; one within `margin` of zero counts as equal."""
        self.count = 0
        self._bound = bound
        self._step = margin / _STEPS
        reach = int(bound / self._step - _ROUNDING)  # so that no candidate lies on the bound itself
        self._standing = np.arange(-reach, reach + 1)  # the candidates not yet ruled out, in steps
        self._log_wealth = np.zeros((len(_STAKES), len(self._standing)))
        self._sum = 0.0
        self._squares = bound**2 / 4  # it starts out assuming a wide spread

    def add(self, effect: float) -> None:
        candidates = self._standing * self._step
        guess = self._sum / (self.count + 1)
        variance = self._squares / (self.count + 1)
        gap = guess - candidates
        lowest_bets = -_STAKES / (self._bound - candidates)
        highest_bets = _STAKES / (self._bound + candidates)
        bets = np.clip(gap / (variance + gap**2), lowest_bets, highest_bets)
        self._log_wealth += np.log1p(bets * (effect - candidates))
        self._rule_out()
        self.count += 1
        self._sum += effect
        self._squares += (effect - guess) ** 2

    def _rule_out(self) -> None:
        """Drops the candidates against which the gambler has grown rich, but never the last one."""
        bold, wary = self._log_wealth
        log_wealth = np.logaddexp(bold, wary) - np.log(2)
        limit = max(-np.log(ALPHA), log_wealth.min() + _ROUNDING)
        kept = log_wealth < limit
        self._standing = self._standing[kept]
        self._log_wealth = self._log_wealth[:, kept]

    @property
    def effect(self) -> float:
        return self._sum / max(self.count, 1)

    @property
    def interval(self) -> tuple[float, float]:
        """It reaches the nearest candidates that are ruled out, and always holds the estimate."""
        below = float(self._standing[0] - 1) * self._step
        above = float(self._standing[-1] + 1) * self._step
        low = min(below, self.effect)
        high = max(above, self.effect)
        return max(low, -self._bound), min(high, self._bound)

    @property
    def verdict(self) -> Verdict:
        lowest = self._standing[0]
        highest = self._standing[-1]
        if lowest > -_STEPS and highest < _STEPS:
            return "equal"
        if lowest > 0:
            return "better"
        if highest < 0:
            return "worse"
        return "undecided"
