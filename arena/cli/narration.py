"""A stored match in words that a card player can read."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arena.errors import InputError
from arena.game.cards import Card, Suit, spell
from arena.game.deal_bytes import DealRecord
from arena.game.moves import Kind, Turn
from arena.game.notes import Note, decision_numbers, notes_by_turn
from arena.game.outcome import DealOutcome, Ending
from arena.game.played import Evidence, Played
from arena.game.record import MatchRecord
from arena.game.remarks import marks, remarks
from arena.game.sheet import Sheet
from arena.game.summary import outcome_of
from arena.game.tricks import Trick, tricks_of
from arena.game.view import End
from arena.text import count, indent, printable

_STEPS_BEFORE_PLAY = {
    "Auction": (Kind.BID, Kind.PASS),
    "Exchange": (Kind.BOMB, Kind.GIVE, Kind.DISCARD, Kind.KEEP, Kind.REDEAL, Kind.CONTRACT),
}


class _Asides(NamedTuple):
    """What is told beside a deal's turns. Both go by the turn's index."""

    numbers: list[int | None]
    notes: dict[int, Note]

    def number_of(self, index: int) -> str:
        return f" #{self.numbers[index]}" if self.numbers[index] else ""

    def note_lines(self, indexes: Iterable[int], names: Sequence[str]) -> Iterator[tuple[str, str]]:
        for index in indexes:
            if note := self.notes.get(index):
                yield "", f"{names[note.seat]} #{note.decision} notes: {printable(note.text)}"


def summary_line(record: MatchRecord) -> str:
    seats = []
    for name, total, place in zip(record.seats, record.totals, record.places, strict=True):
        star = "*" if place == 1 and not record.fault else ""
        seats.append(f"{name} {total}{star}")
    ending = " (deal limit)" if record.end is End.DEAL_LIMIT else ""
    if record.fault:
        ending = f" (forfeit: {record.seats[record.fault.seat]}, {record.fault.kind})"
    return f"{record.id:10} {', '.join(seats)}{ending}"


def narrate(played: Played, only: int | None = None, notes: Sequence[Note] = ()) -> Iterator[str]:
    """The lines that tell the match, or of its deals `only` the one with this number."""
    record = played.record
    names = record.seats
    if only and only > len(record.deals):
        raise InputError(f"{record.id} has {count(len(record.deals), 'deal')}, so there is no deal {only}")
    yield f"Match {record.id}, {record.rules.describe()}"
    yield "Seats: " + ", ".join(f"{seat} {name}" for seat, name in enumerate(names))
    yield "A number such as #17 counts that bot's decisions, as `arena bot debug --decision 17` does."
    numbers = decision_numbers(record)
    notes_by_deal = notes_by_turn(record, notes)
    sheet = Sheet.first(record.rules, len(names))
    totals = [0] * len(names)
    for number, deal in enumerate(record.deals, 1):
        outcome = outcome_of(deal)
        for seat, score in enumerate(deal.scores or ()):
            totals[seat] += score
        if only in (None, number):
            yield f"\nDeal {number}, dealt by {names[deal.dealer]}"
            lines = list(_play(deal, names, sheet, _Asides(numbers[number - 1], notes_by_deal[number - 1])))
            if outcome and deal.scores:
                lines += _scoring(outcome, names, sheet, scores=deal.scores, totals=totals)
            width = max(len(label) for label, _ in lines)
            yield from (f"  {label:{width}}  {text}" for label, text in lines)
        if outcome:
            sheet = sheet.after(outcome)
    yield from _result(record)
    if played.evidence:
        yield from _evidence(played.evidence)


def _result(record: MatchRecord) -> Iterator[str]:
    yield "\nResult at the deal limit" if record.end is End.DEAL_LIMIT else "\nResult"
    for place, seat in sorted((place, seat) for seat, place in enumerate(record.places)):
        yield f"  {place}. {record.seats[seat]} {record.totals[seat]}"
    if record.fault:
        yield f"\n{record.seats[record.fault.seat]} forfeited ({record.fault.kind}): it {record.fault.detail}."


def _evidence(evidence: Evidence) -> Iterator[str]:
    yield indent(evidence.position, "  ")
    if evidence.answer:
        yield f"  answer   {printable(evidence.answer)}"
    if evidence.output:
        yield f"Its last output:\n{indent(printable(evidence.output), '  ')}"


def _by_suit(hand: Sequence[Card]) -> str:
    suits = [[card for card in reversed(hand) if card.suit is suit] for suit in reversed(Suit)]
    return "  ".join(spell(cards) for cards in suits if cards)


def _play(deal: DealRecord, names: Sequence[str], sheet: Sheet, asides: _Asides) -> Iterator[tuple[str, str]]:
    """Each line's label and text."""
    for name, hand in zip(names, deal.hands, strict=True):
        yield name, _by_suit(hand) or "sits out"
    yield "Talon", _by_suit(deal.talon)
    if deal.aside:
        yield "Aside", _by_suit(deal.aside)
    for label, kinds in _STEPS_BEFORE_PLAY.items():
        turns = {index: turn for index, turn in enumerate(deal.turns) if turn.move.kind in kinds}
        if turns:
            yield (
                label,
                ", ".join(f"{names[turn.seat]} {turn.move}{asides.number_of(at)}" for at, turn in turns.items()),
            )
            yield from asides.note_lines(turns, names)
    tricks = tricks_of(deal.turns, sheet.layout.players)
    first = len(deal.turns) - sum(len(trick.turns) for trick in tricks)  # the index of the trick's first turn
    for number, trick in enumerate(tricks, 1):
        is_last = trick.claimed or (number == sheet.layout.hand_size and trick.winner is not None)
        with_aside = ", with the cards aside" if deal.aside and is_last else ""
        yield f"Trick {number}", _trick(trick, names, asides, first) + with_aside
        yield from asides.note_lines(range(first, first + len(trick.turns)), names)
        first += len(trick.turns)


def _scoring(
    outcome: DealOutcome, names: Sequence[str], sheet: Sheet, *, scores: Sequence[int], totals: Sequence[int]
) -> Iterator[tuple[str, str]]:
    """`sheet` is as the deal began, and `totals` are those after it."""
    yield "Outcome", _outcome(outcome, names)
    standings = []
    for name, score, total, mark in zip(names, scores, totals, marks(sheet.after(outcome)), strict=True):
        standing = f"{name} {score:+} = {total}"
        standings.append(f"{standing} ({mark})" if mark else standing)
    yield "Scores", ", ".join(standings)
    for name, words in remarks(sheet, outcome, names):
        yield "", f"{name}: {words}"


def _trick(trick: Trick, names: Sequence[str], asides: _Asides, first: int) -> str:
    turns = enumerate(trick.turns, first)
    said = ", ".join(f"{names[turn.seat]} {_turn(turn)}{asides.number_of(index)}" for index, turn in turns)
    if trick.winner is None:
        return said
    if trick.claimed:
        return f"{said} -> the rest is worth {trick.points}"
    return f"{said} -> {names[trick.winner]} takes {trick.points}"


def _turn(turn: Turn) -> str:
    card = turn.move.card
    if card is None:
        return f"{turn.move}s"  # claims, agrees or objects
    if turn.move.kind is Kind.MARRY:
        return f"{card} (marries {card.suit} for {card.suit.marriage})"
    return str(card)


def _outcome(outcome: DealOutcome, names: Sequence[str]) -> str:
    declarer = names[outcome.declarer]
    if outcome.ending is Ending.REDEALT:
        return "redone for four nines"
    if outcome.ending is Ending.BOMBED:
        return f"{declarer} gave up {outcome.contract}"
    return f"{declarer} {outcome.ending} {outcome.contract} with {outcome.points[outcome.declarer]} points"
