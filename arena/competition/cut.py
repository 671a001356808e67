"""Who goes through to a final."""

from collections.abc import Sequence

from arena.competition.everybody import Participant
from arena.errors import InputError
from arena.progress import CutTooClose, Report
from arena.ranking.gaps import Gaps
from arena.ranking.standings import SEPARATED, Standing


def through(ranked: Sequence[Participant], top: int | None, gaps: Gaps, report: Report) -> list[Participant]:
    """The `top` best entrants, and every house bot beside them. `ranked` is best first."""
    entrants = [each.standing for each in ranked if each.standing and not each.is_house_bot]
    if top is None or len(entrants) <= top:
        return list(ranked)
    _check_settled(entrants)
    inside, outside = entrants[:top], entrants[top:]
    _tell_close_calls(inside, outside, gaps, report)
    cut = {row.name for row in outside}
    return [each for each in ranked if each.name not in cut]


def _check_settled(entrants: Sequence[Standing]) -> None:
    if provisional := [row.name for row in entrants if row.provisional]:
        raise InputError(
            f"--top: the best are not known while these ratings are provisional: {', '.join(provisional)}; "
            "wait for the ladder's run, or use: arena ladder run DIR --until-settled"
        )


def _tell_close_calls(inside: Sequence[Standing], outside: Sequence[Standing], gaps: Gaps, report: Report) -> None:
    barely_in = [row.name for row in inside if gaps.chance_better(row, outside[0]) < SEPARATED]
    barely_out = [row.name for row in outside if gaps.chance_better(inside[-1], row) < SEPARATED]
    if barely_in and barely_out:
        report(CutTooClose(inside=barely_in, outside=barely_out))
