"""What the card table shows, worked out from one seat's view. The drawing in static/table.js knows no rules."""

from typing import Any

from arena.game.cards import Card, spell
from arena.game.moves import Kind, Move
from arena.game.tricks import trick_winner
from arena.game.view import Phase, View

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
    Kind.KEEP: "keeps four nines",
    Kind.REDEAL: "asks for a redeal",
    Kind.CONTRACT: "plays for {amount}",
    Kind.PLAY: "plays {card}",
    Kind.MARRY: "marries with {card} for {marriage}",
    Kind.CLAIM: "claims the rest",
    Kind.AGREE: "agrees",
    Kind.OBJECT: "objects",
}


def _face(card: Card | None) -> str:
    return str(card)[0].replace("T", "10") + _SIGNS[str(card)[1]] if card else "a card"


def in_words(move: Move, names: tuple[str, ...]) -> str:
    marriage = move.card and move.card.suit.marriage
    return _WORDS[move.kind].format(
        amount=move.amount, card=_face(move.card), to=names[move.to or 0], marriage=marriage
    )


def scene_of(view: View) -> dict[str, Any]:
    """Cards are their names, split by spaces; ?? is a card face down."""
    size, talon = (11, 2) if view.seats == 2 else (7, 3)
    held = [size * (seat in view.active) for seat in range(view.seats)]
    held[view.declarer] += talon * (view.phase is not Phase.AUCTION)
    said, trump = [""] * view.seats, None
    trick: list[tuple[int, Card]] = []
    last: dict[str, Any] | None = None
    for seat, move in view.history:
        if move.kind is Kind.GIVE:
            held[seat] -= 1
            held[move.to] += 1
        elif move.card:
            held[seat] -= 1
            said = said if trick else [""] * view.seats
            trick.append((seat, move.card))
            if move.kind is Kind.MARRY:
                trump, said[seat] = move.card.suit, f"marriage {move.card.suit.marriage}"
            if len(trick) == len(view.active):
                last, trick = (
                    {"cards": _cards(trick), "winner": trick[trick_winner([c for _, c in trick], trump)][0]},
                    [],
                )
        else:
            said[seat] = str(move)
    hands = [spell(["??"] * cards) for cards in held]
    hands[view.declarer] = spell(view.shown) or hands[view.declarer]
    hands[view.seat] = spell(view.hand)
    before_play = not last and not trick
    return {
        "phase": _PHASES[view.phase],
        "bidding": view.phase is Phase.AUCTION,
        "declarer": view.declarer,
        "contract": view.contract,
        "trump": str(view.trump or ""),
        "hands": hands,
        "talon": spell(view.talon or ["??"] * talon) if before_play else "",
        "trick": _cards(trick),
        "last": last,
        "said": said,
        "points": view.points,
    }


def deal_heading(view: View) -> dict[str, Any]:
    """The part of a scene that holds for a whole deal."""
    return {"deal": view.deal, "dealer": view.dealer, "active": view.active, "totals": view.totals}


def _cards(trick: list[tuple[int, Card]]) -> list[tuple[int, str]]:
    return [(seat, str(card)) for seat, card in trick]
