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

Verdict = Literal["better", "worse", "equal", "undecided"]


class SequentialTest:
    def __init__(self, bound: float, margin: float) -> None:
        """Effects lie within `bound` of zero; one within `margin` of zero counts as equal."""
        self._bound, self._step = bound, margin / _STEPS
        reach = int(bound / self._step - 1e-9)
        self._indexes = np.arange(-reach, reach + 1)  # the candidates still standing, in steps
        self._log_wealth = np.zeros((len(_STAKES), len(self._indexes)))
        self.count, self._sum, self._squares = 0, 0.0, bound**2 / 4  # it starts out assuming a wide spread

    def add(self, effect: float) -> None:
        candidates, guess = self._indexes * self._step, self._sum / (self.count + 1)
        gap = guess - candidates
        bets = gap / (self._squares / (self.count + 1) + gap**2)
        bets = np.clip(bets, -_STAKES / (self._bound - candidates), _STAKES / (self._bound + candidates))
        self._log_wealth += np.log1p(bets * (effect - candidates))
        wealth = np.logaddexp(*self._log_wealth) - np.log(2)
        standing = wealth < max(-np.log(ALPHA), wealth.min() + 1e-9)  # one always stands
        self._indexes, self._log_wealth = self._indexes[standing], self._log_wealth[:, standing]
        self.count, self._sum, self._squares = self.count + 1, self._sum + effect, self._squares + (effect - guess) ** 2

    @property
    def effect(self) -> float:
        return self._sum / max(self.count, 1)

    @property
    def interval(self) -> tuple[float, float]:
        """Out to the nearest candidates that have fallen, and always round the estimate."""
        low, high = float(self._indexes[0] - 1) * self._step, float(self._indexes[-1] + 1) * self._step
        return max(min(low, self.effect), -self._bound), min(max(high, self.effect), self._bound)

    @property
    def verdict(self) -> Verdict:
        low, high = self._indexes[0], self._indexes[-1]
        if low > -_STEPS and high < _STEPS:
            return "equal"
        return "better" if low > 0 else "worse" if high < 0 else "undecided"
