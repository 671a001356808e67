"""How sure the gap between any two rows of a ranking is, from their intervals alone."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Literal

from arena.ranking.standings import SEPARATED, Standing

Z95 = NormalDist().inv_cdf(0.975)
_LEAST_ERROR = 0.001  # the rounding of a row
_LEAST_REST_OF_FIELD = 0.01


def standard_error(row: Standing) -> float:
    return max((row.mu_high - row.mu_low) / (2 * Z95), _LEAST_ERROR)


class Gaps:
    def __init__(self, field: Sequence[Standing]) -> None:
        """`field` is every row that was rated: on a ladder, all its versions."""
        self._field_precision = sum(row.sigma**-2 for row in field)

    def chance_better(self, row: Standing, other: Standing) -> float:
        variance = self._own_variance(row) + self._own_variance(other)
        return round(NormalDist().cdf((row.mu - other.mu) / variance**0.5), 4)

    def beats(self, row: Standing, other: Standing) -> Literal["yes", "no", "unclear"]:
        chance = self.chance_better(row, other)
        if max(chance, 1 - chance) < SEPARATED:
            return "unclear"
        return "yes" if chance >= SEPARATED else "no"

    def _own_variance(self, row: Standing) -> float:
        """An interval is relative to the field's mean. In a small field that mean follows the row, and hides error."""
        share_of_field = row.sigma**-2 / self._field_precision
        return standard_error(row) ** 2 / max(1 - share_of_field, _LEAST_REST_OF_FIELD)
