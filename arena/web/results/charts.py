"""The scales of the ranking page's two charts: the interval plot and the head-to-head map."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor
from statistics import quantiles

from arena.ranking.standings import Standing

MOST_CHARTED = 32  # bots: the columns of a map that fit a laptop's screen
_TICK_STEPS = (1, 2, 5, 10, 20, 50, 200)  # of skill
_MOST_TICK_GAPS = 6
_PLOT_MARGIN = 4  # percent of the plot's width, at each side
_FEWEST_FOR_OUTLIERS = 10  # bots
_FAR_OUT = 3  # interquartile ranges beyond a quartile: Tukey's outer fence


@dataclass(frozen=True)
class Axis:
    """Skill along the interval plot."""

    ticks: range

    @staticmethod
    def over(rows: Sequence[Standing]) -> "Axis":
        low, high = _range_of_skill(rows)
        step = next((step for step in _TICK_STEPS if high - low <= _MOST_TICK_GAPS * step), _TICK_STEPS[-1])
        # The hundredth keeps the ends apart even if all intervals are one point on a tick.
        first = floor(low / step - 0.01) * step
        last = ceil(high / step + 0.01) * step
        return Axis(range(first, last + 1, step))

    def holds(self, skill: float) -> bool:
        return self.ticks[0] <= skill <= self.ticks[-1]

    def at(self, skill: float) -> str:
        """What lies beyond the ticks runs to the plot's edge."""
        share = (skill - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        percent = _PLOT_MARGIN + (100 - 2 * _PLOT_MARGIN) * share
        return f"{min(max(percent, 0), 100):.2f}%"


def _range_of_skill(rows: Sequence[Standing]) -> tuple[float, float]:
    """A bot that always crashes has so low and wide an interval that a scale with it would squeeze all the others."""
    lows = [row.mu_low for row in rows]
    if len(rows) >= _FEWEST_FOR_OUTLIERS:
        lower_quartile, _, upper_quartile = quantiles(lows, n=4)
        fence = lower_quartile - _FAR_OUT * (upper_quartile - lower_quartile)
        rows = [row for row in rows if row.mu_low >= fence]
    return min(row.mu_low for row in rows), max(row.mu_high for row in rows)


def shade(share: float) -> int:
    """A cell's colour in the map: 3 for an even share, and one step for each tenth, from 0 to 6."""
    tenths_ahead = round((share - 0.5) * 10)
    return 3 + min(max(tenths_ahead, -3), 3)
