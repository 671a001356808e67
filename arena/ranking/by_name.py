"""A ladder's standings. Its versions are what is rated, and its ranking shows each name's current one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import NormalDist

from arena.ranking.rerolls import Z95, standard_error, without_luck
from arena.ranking.standings import LateMeetings, Record, Standing, Standings, Style
from arena.store.versions import Version

_PRIOR_MU = 25.0
_PRIOR_SIGMA = 25 / 3
_LEAST_REST_OF_FIELD = 0.01


def by_name(rated: Standings, versions: Sequence[Version], *, matches_each: int, seats: int) -> Standings:
    """`rated` names the versions by their labels. It may be older than some of them."""
    rated_by_label = {row.name: row for row in rated.ranking}
    current_names = {version.label: version.name for version in versions if version.is_current}
    rows = []
    for version in versions:
        row = rated_by_label.get(version.label)
        if row is None or not row.matches:
            row = _unplayed(seats)
        rows.append(_of_version(row, version, current_names, matches_each))
    field_precision = sum(row.sigma**-2 for row in rows)
    ranking = _ranked(_rows_of_names(rows), field_precision)
    return replace(rated, ranking=ranking, versions=_ranked(rows, field_precision))


def _rows_of_names(rows: Sequence[Standing]) -> list[Standing]:
    replaced = defaultdict(list)
    for row in rows:
        if not row.current:
            replaced[row.name].append(row)
    return [without_luck(row, replaced[row.name]) for row in rows if row.current]


def _of_version(row: Standing, version: Version, current_names: Mapping[str, str], matches_each: int) -> Standing:
    against = LateMeetings(
        lambda: {current_names[label]: meeting for label, meeting in row.against.items() if label in current_names}
    )
    return replace(
        row,
        name=version.name,
        version=version.number,
        current=version.is_current,
        provisional=row.matches < matches_each,
        against=against,
    )


def _ranked(rows: Sequence[Standing], field_precision: float) -> list[Standing]:
    rows = sorted(rows, key=lambda row: (-row.rating, row.name, row.version))
    chances: list[float | None] = [_chance_better(row, below, field_precision) for row, below in pairwise(rows)]
    return [
        replace(row, rank=rank, better_than_next=chance)
        for rank, (row, chance) in enumerate(zip(rows, [*chances, None], strict=False), 1)
    ]


def _chance_better(row: Standing, other: Standing, field_precision: float) -> float:
    """Neighbours change whenever a version does, so this is worked out from the two intervals alone."""
    variance = _own_variance(row, field_precision) + _own_variance(other, field_precision)
    return round(NormalDist().cdf((row.mu - other.mu) / variance**0.5), 4)


def _own_variance(row: Standing, field_precision: float) -> float:
    """An interval is relative to the field's mean. In a small field that mean follows the row, and hides some error."""
    share_of_field = row.sigma**-2 / field_precision
    return standard_error(row) ** 2 / max(1 - share_of_field, _LEAST_REST_OF_FIELD)


def _unplayed(seats: int) -> Standing:
    return Standing(
        rank=0,
        name="",
        mu=_PRIOR_MU,
        sigma=round(_PRIOR_SIGMA, 3),
        rating=0.0,
        matches=0,
        wins=0,
        mean_place=None,
        forfeits=0,
        win_share=None,
        mu_low=round(_PRIOR_MU - Z95 * _PRIOR_SIGMA, 3),
        mu_high=round(_PRIOR_MU + Z95 * _PRIOR_SIGMA, 3),
        better_than_next=None,
        decisions=0,
        think_ms=None,
        longest_ms=0.0,
        processor_s=0.0,
        grace_s=0.0,
        style=Style(None, None, None, None, None, None),
        by_seat=[Record(matches=0, wins=0, mean_place=None)] * seats,
        against={},
    )
