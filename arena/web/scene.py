"""What the card table shows, worked out from one seat's view. The drawing in static/table.js knows no rules."""

from collections.abc import Container, Sequence
from functools import lru_cache
from typing import Any

from arena.game.cards import Card, spell
from arena.game.moves import Kind, Move, Turn
from arena.game.remarks import marks
from arena.game.tricks import Trick, tricks_of
from arena.game.view import Phase, View, hand_sizes

_FACE_DOWN = "??"
_SIGNS = {"S": "♠", "C": "♣", "D": "♦", "H": "♥"}
_PHASES = {
    Phase.AUCTION: "Auction",
    Phase.EXCHANGE: "Exchange",
    Phase.FOUR_NINES: "Four nines",
    Phase.FINAL_RAISE: "Final raise",
    Phase.TRICKS: "Tricks",
    Phase.VOTE: "Vote on the claim",
    Phase.OVER: "Deal over",
}
_WORDS = {
    Kind.BID: "bids {amount}",
    Kind.PASS: "passes",
    Kind.BOMB: "gives up with a bomb",
    Kind.GIVE: "gives {card} to {to}",
    Kind.DISCARD: "lays {card} aside",
    Kind.KEEP: "keeps four nines",
    Kind.REDEAL: "asks for a redeal",
    Kind.CONTRACT: "plays for {amount}",
    Kind.PLAY: "plays {card}",
    Kind.MARRY: "marries with {card} for {marriage}",
    Kind.CLAIM: "claims the rest",
    Kind.AGREE: "agrees",
    Kind.OBJECT: "objects",
}
_ASKED_FOR = {
    Phase.AUCTION: "to bid or pass",
    Phase.EXCHANGE: "to part with a card",
    Phase.FOUR_NINES: "whether to keep four nines",
    Phase.FINAL_RAISE: "to name the contract",
    Phase.TRICKS: "to play a card",
    Phase.VOTE: "to vote on the claim",
}


def asked_for(view: View) -> str:
    return _ASKED_FOR[view.phase]


def log_of(view: View, names: tuple[str, ...], silent_voters: Container[int] = ()) -> list[tuple[str, str]]:
    """Each line is a name, and words about that seat."""
    lines = []
    for seat, move in view.history:
        was_silent = move.kind is Kind.OBJECT and seat in silent_voters
        lines.append((names[seat], "gives no answer in time" if was_silent else in_words(move, names)))
    if view.talon:
        bids = sum(turn.move.kind in (Kind.BID, Kind.PASS) for turn in view.history)
        lines.insert(bids, (names[view.declarer], f"takes the talon: {' '.join(map(_face, view.talon))}"))
    return lines


def _face(card: Card | None) -> str:
    if card is None:
        return "a card"
    name = str(card)
    rank = name[0].replace("T", "10")
    return rank + _SIGNS[name[1]]


@lru_cache(maxsize=1024)  # a replay words the same few moves over and over
def in_words(move: Move, names: tuple[str, ...]) -> str:
    return _WORDS[move.kind].format(
        amount=move.amount,
        card=_face(move.card),
        to=None if move.to is None else names[move.to],
        marriage=move.card.suit.marriage if move.card else None,
    )


def scene_of(view: View) -> dict[str, Any]:
    """Cards are their names, split by spaces; ?? is a card face down."""
    tricks = tricks_of(view.history, len(view.active))
    taken = [trick for trick in tricks if trick.winner is not None and not trick.claimed]
    on_table = _cards(tricks[-1]) if len(tricks) > len(taken) else []
    last = {"cards": _cards(taken[-1]), "winner": taken[-1].winner} if taken else None
    talon = spell(view.talon) or _face_down(view.sheet.layout.talon_size)
    return {
        "phase": _PHASES[view.phase],
        "bidding": view.phase is Phase.AUCTION,
        "declarer": view.declarer,
        "contract": view.contract,
        "trump": str(view.trump or ""),
        "hands": _hands(view),
        "talon": "" if taken or on_table else talon,
        "aside": _aside(view),
        "trick": on_table,
        "last": last,
        "said": _said(view, tricks),
        "points": view.points,
    }


def changed_by_card(view: View) -> tuple[dict[str, Any], int | None]:
    """What the card just played may have changed in every seat's scene, apart from where the cards lie.

    With it comes the seat that takes the trick, if the card ended one.
    """
    scene: dict[str, Any] = {
        "phase": _PHASES[view.phase],
        "trump": str(view.trump or ""),
        "talon": "",
        "points": view.points,
    }
    if len(view.trick) == 1:
        scene["said"] = _last_said(view.history[-1:], view.seats)
    winner = None if view.trick else tricks_of(view.history, len(view.active))[-1].winner
    return scene, winner


def deal_heading(view: View) -> dict[str, Any]:
    """The part of a scene that holds for a whole deal."""
    return {
        "deal": view.deal,
        "dealer": view.dealer,
        "active": view.active,
        "totals": view.totals,
        "marks": marks(view.sheet),
    }


def _face_down(cards: int) -> str:
    return " ".join([_FACE_DOWN] * cards)


def _aside(view: View) -> str:
    """With two talons, the one that nobody sees, and then the discards."""
    layout = view.sheet.layout
    if not layout.discards:
        return ""
    discards = [turn.move.card for turn in view.history if turn.move.kind is Kind.DISCARD]
    cards = [_FACE_DOWN if card is None else str(card) for card in discards]
    return " ".join([_face_down(layout.talon_size), *cards])


def _hands(view: View) -> list[str]:
    hands = [_face_down(size) for size in hand_sizes(view)]
    if view.shown:
        hands[view.declarer] = spell(view.shown)
    hands[view.seat] = spell(view.hand)
    return hands


def _said(view: View, tricks: list[Trick]) -> list[str]:
    """By seat, the last thing that it said since the latest lead."""
    turns = view.history
    led = [trick for trick in tricks[-2:] if trick.cards]  # the last may hold only a claim
    if led:
        lead = next(turn for turn in led[-1].turns if turn.move.card)
        turns = turns[turns.index(lead) :]
    return _last_said(turns, view.seats)


def _last_said(turns: Sequence[Turn], seats: int) -> list[str]:
    said = [""] * seats
    for turn in turns:
        move = turn.move
        if move.card and move.kind is Kind.MARRY:
            said[turn.seat] = f"marriage {move.card.suit.marriage}"
        elif move.card is None and move.kind not in (Kind.GIVE, Kind.DISCARD):
            said[turn.seat] = str(move)
    return said


def _cards(trick: Trick) -> list[tuple[int, str]]:
    return [(seat, str(card)) for seat, card in trick.cards]
