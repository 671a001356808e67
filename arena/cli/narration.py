"""A stored match in words that a card player can read."""

from collections.abc import Iterator, Sequence

from arena.errors import InputError
from arena.game.cards import Card, Suit, spell
from arena.game.moves import Kind
from arena.game.packing import DealRecord
from arena.game.played import Played
from arena.game.record import MatchRecord
from arena.game.summary import outline
from arena.game.tricks import trick_winner
from arena.game.view import End
from arena.text import count, indent, printable


def summary_line(record: MatchRecord) -> str:
    seats = [
        f"{name} {total}{'*' if place == 1 and not record.fault else ''}"
        for name, total, place in zip(record.seats, record.totals, record.places, strict=True)
    ]
    ending = " (deal limit)" if record.end is End.DEAL_LIMIT else ""
    if record.fault:
        ending = f" (forfeit: {record.seats[record.fault.seat]}, {record.fault.kind})"
    return f"{record.id:10} {', '.join(seats)}{ending}"


def narrate(played: Played, only: int | None = None) -> Iterator[str]:
    record, names = played.record, played.record.seats
    if only and only > len(record.deals):
        raise InputError(f"{record.id} has {count(len(record.deals), 'deal')}, so there is no deal {only}")
    yield f"Match {record.id}, {record.rules.describe()}"
    yield "Seats: " + ", ".join(f"{seat} {name}" for seat, name in enumerate(names))
    totals = [0] * len(names)
    for number, deal in enumerate(record.deals, 1):
        totals = [total + score for total, score in zip(totals, deal.scores or [0] * len(names), strict=True)]
        if only in (None, number):
            yield f"\nDeal {number}, dealt by {names[deal.dealer]}"
            lines = list(_deal(deal, names, totals))
            width = max(len(label) for label, _ in lines)
            yield from (f"  {label:{width}}  {text}" for label, text in lines)
    yield "\nResult" + (" at the deal limit" if record.end is End.DEAL_LIMIT else "")
    for place, seat in sorted((place, seat) for seat, place in enumerate(record.places)):
        yield f"  {place}. {names[seat]} {record.totals[seat]}"
    if record.fault:
        yield f"\n{names[record.fault.seat]} forfeited ({record.fault.kind}): it {record.fault.detail}."
    if evidence := played.evidence:
        yield indent(evidence.position, "  ")
        if evidence.answer:
            yield f"  answer   {printable(evidence.answer)}"
        if evidence.output:
            yield f"Its last output:\n{indent(printable(evidence.output), '  ')}"


def _by_suit(hand: Sequence[Card]) -> str:
    suits = [[card for card in reversed(hand) if card.suit is suit] for suit in reversed(Suit)]
    return "  ".join(spell(cards) for cards in suits if cards)


def _deal(deal: DealRecord, names: Sequence[str], totals: Sequence[int]) -> Iterator[tuple[str, str]]:
    for name, hand in zip(names, deal.hands, strict=True):
        yield name, _by_suit(hand) or "sits out"
    yield "Talon", _by_suit(deal.talon)
    steps = {
        "Auction": (Kind.BID, Kind.PASS),
        "Exchange": (Kind.BOMB, Kind.GIVE, Kind.KEEP, Kind.REDEAL, Kind.CONTRACT),
    }
    for label, kinds in steps.items():
        if said := [f"{names[seat]} {move}" for seat, move in deal.turns if move.kind in kinds]:
            yield label, ", ".join(said)
    points = [0] * len(names)
    yield from _tricks(deal, names, points)
    declarer, contract, outcome, _ = outline(deal)
    if deal.scores is None:
        return
    played = f"{outcome} {contract} with {points[declarer]} points"
    yield (
        "Outcome",
        {"bomb": f"{names[declarer]} gave up {contract}", "redeal": "redone for four nines"}.get(
            outcome, f"{names[declarer]} {played}"
        ),
    )
    yield (
        "Scores",
        ", ".join(f"{name} {score:+} = {total}" for name, score, total in zip(names, deal.scores, totals, strict=True)),
    )


def _tricks(deal: DealRecord, names: Sequence[str], points: list[int]) -> Iterator[tuple[str, str]]:
    """Adds each seat's points to `points` on the way."""
    players, trump, number, taken = sum(map(bool, deal.hands)), None, 1, 0
    trick: list[tuple[int, Card]] = []
    said: list[str] = []
    for seat, move in deal.turns:
        if move.kind in (Kind.PLAY, Kind.MARRY):
            trick.append((seat, move.card))
            said.append(f"{names[seat]} {move.card}")
            if move.kind is Kind.MARRY:
                trump = move.card.suit
                points[seat] += trump.marriage
                said[-1] += f" (marries {trump} for {trump.marriage})"
        elif move.kind in (Kind.CLAIM, Kind.AGREE, Kind.OBJECT):
            said.append(f"{names[seat]} {move}s")
        if len(trick) == players:
            winner, worth = (
                trick[trick_winner([card for _, card in trick], trump)][0],
                sum(card.points for _, card in trick),
            )
            yield f"Trick {number}", f"{', '.join(said)} -> {names[winner]} takes {worth}"
            points[winner] += worth
            trick, said, number, taken = [], [], number + 1, taken + worth
    if said and deal.scores is not None:  # the deal ended within a trick: an agreed claim
        points[outline(deal).declarer] += 120 - taken
        yield f"Trick {number}", f"{', '.join(said)} -> the rest is worth {120 - taken}"
    elif said:
        yield f"Trick {number}", ", ".join(said)
