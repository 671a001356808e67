"""A ladder's standings. Its versions are what is rated, and its ranking shows each name's current one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from arena.ranking.gaps import Z95, Gaps
from arena.ranking.standings import Record, Standing, Standings, Style
from arena.store.versions import Version, label_of

_PRIOR_MU = 25.0
_PRIOR_SIGMA = 25 / 3


def by_name(rated: Standings, versions: Sequence[Version], *, matches_each: int, seats: int) -> Standings:
    """`rated` names the versions by their labels. It may be older than some of them."""
    own_rows = _rows_of(versions, rated, matches_each=matches_each, seats=seats)
    current_names = {version.label: version.name for version in versions if version.is_current}
    rows = [_under_its_name(own_rows[version.label], version, current_names) for version in versions]
    gaps = Gaps(rows)
    current_rows = [row for row in rows if row.current]
    return replace(rated, ranking=_ranked(current_rows, gaps), versions=_ranked(rows, gaps))


def by_label(rated: Standings, versions: Sequence[Version], *, matches_each: int, seats: int) -> Standings:
    """The same rows as `rated` has, with a ladder's ratings."""
    own_rows = _rows_of(versions, rated, matches_each=matches_each, seats=seats)
    rows = [own_rows[row.name] for row in rated.ranking if row.name in own_rows]
    return replace(rated, ranking=_ranked(rows, Gaps(rows)))


def _rows_of(versions: Sequence[Version], rated: Standings, *, matches_each: int, seats: int) -> dict[str, Standing]:
    """By label. `versions` are oldest first, so that each comes after the one that it replaced."""
    played = {row.name: row for row in rated.ranking if row.matches}
    rows: dict[str, Standing] = {}
    for version in versions:
        row = played.get(version.label) or _unplayed(version.label, seats)
        replaced = rows[label_of(version.name, version.replaced)] if version.replaced else None
        rows[version.label] = replace(
            row,
            rating=_rating(row, replaced, matches_each),
            version=version.number,
            provisional=row.matches < matches_each,
        )
    return rows


def _rating(row: Standing, replaced: Standing | None, matches_each: int) -> float:
    """A settled version's is its mu. A provisional one moves there from where its name stood.

    A tournament's mu - 3 sigma would favour old versions, which gather matches as the rivals of new ones.
    """
    cautious = row.mu - 3 * row.sigma
    start = max(cautious, replaced.rating) if replaced else cautious
    share_played = min(row.matches / matches_each, 1)
    rating = start + share_played * (row.mu - start)
    return round(rating, 3) + 0.0  # adding zero turns -0.0 into 0.0


def _under_its_name(row: Standing, version: Version, current_names: Mapping[str, str]) -> Standing:
    against = {current_names[label]: meeting for label, meeting in row.against.items() if label in current_names}
    return replace(row, name=version.name, current=version.is_current, against=against)


def _ranked(rows: Sequence[Standing], gaps: Gaps) -> list[Standing]:
    rows = sorted(rows, key=lambda row: (-row.rating, row.name, row.version))
    chances: list[float | None] = [gaps.chance_better(row, below) for row, below in pairwise(rows)]
    return [
        replace(row, rank=rank, better_than_next=chance)
        for rank, (row, chance) in enumerate(zip(rows, [*chances, None], strict=False), 1)
    ]


def _unplayed(label: str, seats: int) -> Standing:
    return Standing(
        rank=0,
        name=label,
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
