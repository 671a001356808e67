"""A record as the data of a replay page.

The deals come in parts. The page holds the first, and loads any other when it is wanted. Those are scripts, because a
page that was opened from disk may run a script but not fetch a file.
"""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil
from typing import Any

from arena.errors import InputError
from arena.game.deal import Deal
from arena.game.notes import Note, decision_numbers, notes_by_turn
from arena.game.outcome import PLAYED_OUT, DealOutcome, Ending
from arena.game.record import MatchRecord
from arena.game.remarks import marks, remarks
from arena.game.scoring import rounded
from arena.game.sheet import Sheet
from arena.game.view import End
from arena.text import count
from arena.web.results.replay_steps import Stepper
from arena.web.scene import asked_for, deal_heading

PART_SIZE = 50  # deals; most matches have fewer
_CHART_POINTS = 250  # about one to a pixel

Line = tuple[str, str]  # a name, and words about that seat


def replay_data(
    record: MatchRecord, notes: Sequence[Note] = (), review: dict[str, Any] | None = None
) -> dict[str, Any]:
    return {
        "id": record.id,
        "names": record.seats,
        "target": record.rules.target,
        "deal_count": len(record.deals),
        "part_size": PART_SIZE,
        "chart": _chart(record),
        "deals": _deals(record, Sheet.first(record.rules, len(record.seats))),
        "notes": _notes(record, notes),
        "totals": record.totals,
        "why_it_ended": _why_it_ended(record),
        "review": _by_step(record, review) if review else None,
    }


def _by_step(record: MatchRecord, review: dict[str, Any]) -> dict[str, Any]:
    """Each judged decision gets its deal, and the step at which its move is made."""
    decisions = []
    for number, (deal, numbers) in enumerate(zip(record.deals, decision_numbers(record), strict=True), start=1):
        for step, (turn, decision) in enumerate(zip(deal.turns, numbers, strict=True)):
            if turn.seat == review["seat"] and (judged := review["decisions"].get(str(decision))):
                decisions.append(judged | {"deal": number, "step": step})
    return review | {"decisions": decisions}


def _why_it_ended(record: MatchRecord) -> str:
    if record.fault:
        return "The match is over, since a forfeit ends it for everyone."
    if record.end is End.DEAL_LIMIT:
        return f"The match is over, since it has reached its limit of {count(record.rules.deal_limit, 'deal')}."
    winners = [name for name, place in zip(record.seats, record.places, strict=True) if place == 1]
    return f"The match is over, and goes to {' and '.join(winners)} for reaching {record.rules.target}."


def _notes(record: MatchRecord, notes: Sequence[Note]) -> dict[int, dict[int, tuple[int, str]]]:
    """By the deal's number and then by the step, the seat and its words."""
    by_deal = enumerate(notes_by_turn(record, notes) if notes else [], 1)
    return {deal: {step: (note.seat, note.text) for step, note in found.items()} for deal, found in by_deal if found}


def part_script(record: MatchRecord, part: int) -> str:
    """Parts count from 0, which is the one in the page."""
    if part not in _later_parts(record):
        raise InputError(f"match {record.id} has no part {part}")
    deals = _deals(record, _first_sheets(record)[part])
    return f"receivePart({part},{json.dumps(deals, separators=(',', ':'))});"


def part_files(record: MatchRecord) -> Iterator[tuple[str, list[str]]]:
    """The name and lines of each file that must lie beside the match's page."""
    for part in _later_parts(record):
        yield f"deals-{record.id}-{part}.js", [part_script(record, part)]


def _later_parts(record: MatchRecord) -> range:
    return range(1, ceil(len(record.deals) / PART_SIZE))


@lru_cache(maxsize=2)  # a reader who wants one part soon wants the next
def _first_sheets(record: MatchRecord) -> list[Sheet]:
    """The sheet with which each part begins. A record keeps no bolts or tries, so the deals are played through."""
    sheet = Sheet.first(record.rules, len(record.seats))
    sheets = []
    for index, stored in enumerate(record.deals):
        if index % PART_SIZE == 0:
            sheets.append(sheet)
        deal = Deal(sheet, stored.hands, stored.talon)
        for turn in stored.turns[1:]:  # the opening bid makes itself
            deal.apply(turn.seat, turn.move)
        sheet = deal.next_sheet or sheet
    return sheets


def _chart(record: MatchRecord) -> list[tuple[int, list[int]]]:
    """Numbers of deals, each with the totals after so many. A long match gives an even sample, and its end."""
    scored = [deal.scores for deal in record.deals if deal.scores]
    stride = ceil(len(scored) / _CHART_POINTS)
    totals = [0] * len(record.seats)
    points = [(0, totals)]
    for number, scores in enumerate(scored, start=1):
        totals = [total + score for total, score in zip(totals, scores, strict=True)]
        if number % stride == 0 or number == len(scored):
            points.append((number, totals))
    return points


def _deals(record: MatchRecord, sheet: Sheet) -> list[dict[str, Any]]:
    """The part that begins with this sheet."""
    names = record.seats
    first = sheet.deal - 1
    deals = []
    for stored in record.deals[first : first + PART_SIZE]:
        deal = Deal(sheet, stored.hands, stored.talon)
        shown = deal_heading(deal.view(0))
        shown["steps"] = Stepper(deal, names).steps(stored.turns)
        shown["scores"] = stored.scores
        if deal.outcome and deal.next_sheet:
            shown["label"] = deal.outcome.ending.title()
            shown["ending"] = _ending(deal, deal.outcome, names)
            shown["defence"] = _defence(sheet, deal.outcome, names)
            shown["remarks"] = remarks(sheet, deal.outcome, names)
            sheet = deal.next_sheet
        else:
            shown |= {"label": "Forfeited", "ending": _forfeit(record), "defence": [], "remarks": []}
            shown["asked"] = _what_was_asked(record, deal)
        deals.append(shown | {"marks_after": marks(sheet)})
    return deals


def _ending(deal: Deal, outcome: DealOutcome, names: tuple[str, ...]) -> Line:
    if outcome.ending is Ending.REDEALT:
        return names[deal.turns[-1].seat], "had four nines, so the cards were dealt again"
    declarer = names[outcome.declarer]
    if outcome.ending is Ending.BOMBED:
        is_first = deal.sheet.bombs[outcome.declarer] == 0
        is_free = is_first and not any(deal.scores or ())
        return declarer, "gave up with a first bomb, which is free" if is_free else "gave up with a bomb"
    taken = outcome.points[outcome.declarer]
    if outcome.ending is Ending.MADE:
        words = f"made {outcome.contract} with {taken}"
    else:
        words = f"failed {outcome.contract} by {outcome.contract - taken}"
    return declarer, f"claimed the rest and {words}" if outcome.claimed else words


def _defence(sheet: Sheet, outcome: DealOutcome, names: tuple[str, ...]) -> list[Line]:
    if outcome.ending not in PLAYED_OUT:
        return []
    lines = []
    for seat in sheet.defenders(outcome.declarer):
        taken = outcome.points[seat]
        worth = rounded(taken, sheet.rules.round_to)
        lines.append((names[seat], f"took {taken}" if worth == taken else f"took {taken}, rounded to {worth}"))
    return lines


def _what_was_asked(record: MatchRecord, deal: Deal) -> tuple[int, str] | None:
    """The seat that forfeited, and words about it. A person may also leave out of turn."""
    assert record.fault is not None
    seat = record.fault.seat
    return (seat, f"had been asked {asked_for(deal.view(seat))}") if seat in deal.waiting else None


def _forfeit(record: MatchRecord) -> Line:
    assert record.fault is not None  # nothing else cuts a deal short
    return record.seats[record.fault.seat], f"{record.fault.detail}, and so forfeited the match"
