"""Keeps luck from being bought by uploads. Of thirty copies of one bot, the luckiest looks better than it is."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot
from statistics import NormalDist

from arena.ranking.standings import Standing

Z95 = NormalDist().inv_cdf(0.975)
_TOLD_APART = 3.0  # standard errors of the gap. With two, the luckiest copy would shake off the unlucky ones.
# The pool alone leaves a gain to an author who stops as soon as it is high. This share of a sigma takes that away.
_WIDENING = 0.6
_LEAST_ERROR = 0.001  # the rounding of a row


def standard_error(row: Standing) -> float:
    return max((row.mu_high - row.mu_low) / (2 * Z95), _LEAST_ERROR)


def without_luck(row: Standing, other_versions: Sequence[Standing]) -> Standing:
    """The row as its name is ranked. Versions that the results cannot tell from it count as tries of the same bot."""
    lookalikes = [other for other in other_versions if other.matches and not _told_apart(row, other)]
    if not row.matches or not lookalikes:
        return row
    tries = [row, *lookalikes]
    precision = sum(map(_precision, tries))
    pooled_mu = sum(each.mu * _precision(each) for each in tries) / precision
    pooled_low = pooled_mu - Z95 * precision**-0.5
    others_share = 1 - _precision(row) / precision
    settled_sigma = min(each.sigma for each in tries)

    mu = round(min(row.mu, pooled_mu), 3)
    sigma = round(row.sigma + _WIDENING * others_share * settled_sigma, 3)
    # The interval keeps its top, because the version may really be a little better than the others.
    mu_low = round(min(row.mu_low, pooled_low), 3)
    return replace(row, mu=mu, sigma=sigma, rating=round(mu - 3 * sigma, 3), mu_low=mu_low)


def _precision(row: Standing) -> float:
    return standard_error(row) ** -2


def _told_apart(row: Standing, other: Standing) -> bool:
    return abs(row.mu - other.mu) > _TOLD_APART * hypot(standard_error(row), standard_error(other))
