"""The result of `arena compare`, in words."""

from collections.abc import Iterator
from urllib.parse import quote

from arena.competition.comparison import ComparisonResult, SeriesEffect
from arena.competition.explanation import Parting
from arena.store.folder import Folder
from arena.system.current import SYSTEM
from arena.text import count, printable

_ROLES = {"auction": "in the auction", "declarer": "as declarer", "defender": "as defender", "other": "otherwise"}
_PARTINGS_SHOWN = 3
_SITE = "http://127.0.0.1:8000"  # where `arena serve` listens by default


def print_comparison(result: ComparisonResult, folder: Folder) -> None:
    print(printable("\n".join(_lines(result, folder))))


def _lines(result: ComparisonResult, folder: Folder) -> Iterator[str]:
    digits = 2 if result.by == "places" else 1
    low, high = result.interval
    interval = f"95% interval {low:+z.{digits}f} to {high:+z.{digits}f}"
    yield f"Verdict   {result.verdict}: {result.meaning}"
    yield f"Effect    {result.effect:+z.{digits}f} {result.by} a match ({interval}); + favours {result.new}"
    yield f"Matches   {result.matches:,}, in {result.series:,} series"
    if result.forfeits:
        yield "Forfeits  " + ", ".join(f"{name} {number}" for name, number in result.forfeits.items())
    if result.differed_most:
        yield "Differed  " + ", ".join(f"{each.series} {each.effect:+.{digits}f}" for each in result.differed_most)
    yield from _roles(result)
    parted = [each for each in result.differed_most if each.parting][:_PARTINGS_SHOWN]
    for each in parted:
        yield from _parting(each, result, folder)
    if parted:
        yield f"\nFor the links, first run: arena serve {SYSTEM.join_command([str(folder)])}"
    elif result.differed_most:
        yield f"To see the matches: arena match list {SYSTEM.join_command([str(folder)])}"


def _roles(result: ComparisonResult) -> Iterator[str]:
    shares = {role: share for role, share in (result.by_role or {}).items() if share.deals}
    if shares:
        yield f"\nPoints a match that {result.new} gained, by where in a deal the two first parted:"
    for role, share in shares.items():
        yield f"  {_ROLES[role]:15} {share.points:+z7.1f}  in {count(share.deals, 'deal')}"


def _parting(series: SeriesEffect, result: ComparisonResult, folder: Folder) -> Iterator[str]:
    parting = series.parting
    assert parting is not None
    position = f"deal {parting.deal}, at decision {parting.decision} of seat {parting.seat}"
    yield f"\nIn {series.series} they first parted in {position}:"
    yield f"  {parting.new_match}  {result.new} chose {parting.new_chose}"
    yield f"  {parting.old_match}  {result.old} chose {parting.old_chose}"
    debug = ["arena", "bot", "debug", result.new, str(folder)]
    yield "  " + SYSTEM.join_command([*debug, "--match", parting.new_match, "--decision", str(parting.decision)])
    yield f"  {_link(parting, folder)}"


def _link(parting: Parting, folder: Folder) -> str:
    page = f"t/{quote(folder.path.resolve().name, safe='')}/match-{parting.new_match}.html"
    return f"{_SITE}/{page}#deal={parting.deal}&move={parting.move}"
