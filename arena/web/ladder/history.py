"""The plot of a name's versions: skill, with its interval. They are evenly spaced, since uploads come in bursts."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from arena.ranking.standings import Standing
from arena.web.results.charts import Axis

_LEFT = 12.0  # percent of the plot's width, which leaves room for the scale
_WIDTH = 83.0
_MOST_PLOTTED = 24  # the latest; more would touch on a phone
_MOST_NUMBERED = 8


class Point(NamedTuple):
    row: Standing
    x: str
    is_numbered: bool


class History:
    def __init__(self, rows: Sequence[Standing], accepted: Sequence[datetime]) -> None:
        """Both are in the order of the versions."""
        self.lines = list(zip(rows, accepted, strict=True))
        played = [row for row in rows if row.matches][-_MOST_PLOTTED:]
        numbered = played[:: -(len(played) // _MOST_NUMBERED + 1)]
        self.plotted = [
            Point(row, x=f"{_LEFT + _WIDTH * (place + 0.5) / len(played):.2f}%", is_numbered=row in numbered)
            for place, row in enumerate(played)
        ]
        self.axis = Axis.over(played or rows)

    def y(self, skill: float) -> str:
        """The plot's y runs downwards."""
        return self.axis.at(self.axis.ticks[0] + self.axis.ticks[-1] - skill)
