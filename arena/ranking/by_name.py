"""A ladder's standings. Its versions are what is rated, and its ranking shows each name's current one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import NormalDist

from arena.ranking.standings import Record, Standing, Standings, Style
from arena.store.versions import Version

_PRIOR_MU = 25.0
_PRIOR_SIGMA = 25 / 3
_Z95 = NormalDist().inv_cdf(0.975)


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
    rows.sort(key=lambda row: (-row.rating, row.name, row.version))
    return replace(rated, ranking=_ranked([row for row in rows if row.current]), versions=_ranked(rows))


def _of_version(row: Standing, version: Version, current_names: Mapping[str, str], matches_each: int) -> Standing:
    against = {current_names[label]: meeting for label, meeting in row.against.items() if label in current_names}
    return replace(
        row,
        name=version.name,
        version=version.number,
        current=version.is_current,
        provisional=row.matches < matches_each,
        against=against,
    )


def _ranked(rows: list[Standing]) -> list[Standing]:
    chances: list[float | None] = [_chance_better(row, below) for row, below in pairwise(rows)]
    return [
        replace(row, rank=rank, better_than_next=chance)
        for rank, (row, chance) in enumerate(zip(rows, [*chances, None], strict=False), 1)
    ]


def _chance_better(row: Standing, other: Standing) -> float:
    """Neighbours change whenever a version does, so their errors are taken as independent."""
    variance = sum(((each.mu_high - each.mu) / _Z95) ** 2 for each in (row, other))
    return round(NormalDist().cdf((row.mu - other.mu) / max(variance, 1e-12) ** 0.5), 4)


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
        mu_low=round(_PRIOR_MU - _Z95 * _PRIOR_SIGMA, 3),
        mu_high=round(_PRIOR_MU + _Z95 * _PRIOR_SIGMA, 3),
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
