"""The plot of a name's versions: skill, with its interval, against the time at which each was accepted."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from arena.ranking.standings import Standing
from arena.web.results.charts import Axis

_LEFT = 12.0  # percent of the plot's width, which leaves room for the scale
_WIDTH = 83.0


class Point(NamedTuple):
    row: Standing
    accepted: datetime
    x: str


class History:
    def __init__(self, rows: Sequence[Standing], accepted: Sequence[datetime]) -> None:
        """Both are in the order of the versions."""
        self.first = accepted[0]
        self.last = accepted[-1]
        self.points = [Point(row, moment, self._x(moment)) for row, moment in zip(rows, accepted, strict=True)]
        self.plotted = [point for point in self.points if point.row.matches]
        self.axis = Axis.over([point.row for point in self.plotted] or rows)

    def _x(self, moment: datetime) -> str:
        share = (moment - self.first) / (self.last - self.first) if self.last > self.first else 0.5
        return f"{_LEFT + _WIDTH * share:.2f}%"

    def y(self, skill: float) -> str:
        """The plot's y runs downwards."""
        return self.axis.at(self.axis.ticks[0] + self.axis.ticks[-1] - skill)
