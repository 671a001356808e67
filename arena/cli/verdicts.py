"""The result of `arena compare`, in words."""

from collections.abc import Iterator

from arena.cli.links import replay_link, serving_advice
from arena.competition.comparison import ComparisonResult, SeriesEffect
from arena.competition.measures import POINTS_BOUND
from arena.store.folder import Folder
from arena.system.current import SYSTEM
from arena.text import count, printable

_ROLES = {"auction": "in the auction", "declarer": "as declarer", "defender": "as defender", "other": "otherwise"}
_PARTINGS_SHOWN = 3
_ROUNDING = 0.05  # points


def print_comparison(result: ComparisonResult, folder: Folder) -> None:
    print(printable("\n".join(_lines(result, folder))))


def _lines(result: ComparisonResult, folder: Folder) -> Iterator[str]:
    digits = 2 if result.by == "places" else 1
    low, high = result.interval
    interval = f"95% interval {low:+z.{digits}f} to {high:+z.{digits}f}"
    yield f"Verdict   {result.verdict}: {result.meaning}"
    yield f"Effect    {result.effect:+z.{digits}f} {result.by} a match ({interval}); + favours {result.new}"
    yield f"Matches   {result.matches:,}, in {result.series:,} series"
    if result.uncounted:
        why = "their series was unfinished, or came after the verdict"
        yield f"          {result.uncounted:,} more were played and do not count: {why}"
    if result.forfeits:
        yield "Forfeits  " + ", ".join(f"{name} {number}" for name, number in result.forfeits.items())
    if result.differed_most:
        yield "Differed  " + ", ".join(f"{each.series} {each.effect:+.{digits}f}" for each in result.differed_most)
    yield from _roles(result)
    parted = [each for each in result.differed_most if each.parting][:_PARTINGS_SHOWN]
    for each in parted:
        yield from _parting(each, result, folder)
    if parted:
        yield f"\n{serving_advice(folder.path)}"
    elif result.differed_most:
        yield f"To see the matches: arena match list {SYSTEM.join_command([str(folder)])}"


def _roles(result: ComparisonResult) -> Iterator[str]:
    shares = {role: share for role, share in (result.by_role or {}).items() if share.deals}
    if shares:
        yield f"\nPoints a match that {result.new} gained, by where in a deal the two first parted:"
    for role, share in shares.items():
        yield f"  {_ROLES[role]:15} {share.points:+z7.1f}  in {count(share.deals, 'deal')}"
    in_all = sum(share.points for share in shares.values())
    if result.by == "points" and abs(in_all - result.effect) >= _ROUNDING:
        yield f"These add up to {in_all:+z.1f}, and not to the effect. In the effect, no series counts for over"
        yield f"{POINTS_BOUND:g} points either way, and a forfeit counts as a loss of that much."


def _parting(series: SeriesEffect, result: ComparisonResult, folder: Folder) -> Iterator[str]:
    parting = series.parting
    assert parting is not None
    position = f"deal {parting.deal}, at decision {parting.decision} of seat {parting.seat}"
    worth = f"{parting.points:+z.0f} points for {result.new}"
    yield f"\nIn {series.series} the deal that mattered most ({worth}) parted in {position}:"
    yield f"  {parting.new_match}  {result.new} chose {parting.new_chose}"
    yield f"  {parting.old_match}  {result.old} chose {parting.old_chose}"
    debug = ["arena", "bot", "debug", result.new, str(folder)]
    yield "  " + SYSTEM.join_command([*debug, "--match", parting.new_match, "--decision", str(parting.decision)])
    yield "  " + replay_link(folder.path.resolve().name, parting.new_match, deal=parting.deal, move=parting.move)
