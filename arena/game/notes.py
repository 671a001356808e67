"""The lines that bots keep beside their decisions. They are a bot's own words, so they are never published."""

from collections.abc import Iterable
from typing import NamedTuple

from arena.game.record import MatchRecord
from arena.text import printable

NOTE_LENGTH = 200  # characters
NOTES_IN_A_MATCH = 32_000  # characters, for each seat


class Note(NamedTuple):
    seat: int
    decision: int  # among the seat's own in the match, from 1
    text: str


def as_note(text: str) -> str:
    """One harmless line."""
    return printable(" ".join(text[:NOTE_LENGTH].split()))[:NOTE_LENGTH]


def decision_numbers(record: MatchRecord) -> list[list[int | None]]:
    """For each turn of each deal, its number among its seat's decisions. The opening bid makes itself, and has none."""
    decided = [0] * len(record.seats)
    numbers = []
    for deal in record.deals:
        of_this_deal: list[int | None] = [None]
        for turn in deal.turns[1:]:
            decided[turn.seat] += 1
            of_this_deal.append(decided[turn.seat])
        numbers.append(of_this_deal)
    return numbers


def notes_by_turn(record: MatchRecord, notes: Iterable[Note]) -> list[dict[int, Note]]:
    """For each deal, its notes by the index of their turn."""
    by_decision: dict[tuple[int, int | None], Note] = {(note.seat, note.decision): note for note in notes}
    found = []
    for deal, numbers in zip(record.deals, decision_numbers(record), strict=True):
        decisions = [(turn.seat, number) for turn, number in zip(deal.turns, numbers, strict=True)]
        found.append({index: by_decision[each] for index, each in enumerate(decisions) if each in by_decision})
    return found
