"""A position for every kind of decision, found by seeded play."""

from collections.abc import Callable, Iterator
from itertools import count
from random import Random

from arena.game.match import Match
from arena.game.moves import BOMB, CLAIM, PASS, Kind, Move
from arena.game.rules import Rules
from arena.game.view import Phase, View

ONLINE, CLASSIC = Rules.of("online"), Rules.of("classic")
KINDS: dict[str, tuple[Rules, int, Callable[[View], bool]]] = {
    "a bid": (ONLINE, 4, lambda view: view.phase is Phase.AUCTION),
    "a forced pass": (CLASSIC, 3, lambda view: view.legal == (PASS,)),
    "a gift or a bomb": (ONLINE, 4, lambda view: BOMB in view.legal),
    "the second gift": (
        ONLINE,
        3,
        lambda view: view.history[-1].move.kind is Kind.GIVE and view.phase is Phase.EXCHANGE,
    ),
    "four nines": (CLASSIC, 4, lambda view: view.phase is Phase.FOUR_NINES),
    "a final raise": (CLASSIC, 4, lambda view: view.phase is Phase.FINAL_RAISE),
    "the first lead": (ONLINE, 4, lambda view: view.phase is Phase.TRICKS and not view.trick),
    "a marriage": (ONLINE, 4, lambda view: any(move.kind is Kind.MARRY for move in view.legal)),
    "following with trumps": (ONLINE, 3, lambda view: bool(view.trick and view.trump) and len(view.legal) > 1),
    "a claim in mid-trick": (ONLINE, 4, lambda view: CLAIM in view.legal and bool(view.trick)),
    "a vote on a claim": (ONLINE, 4, lambda view: view.phase is Phase.VOTE),
    "the last card": (CLASSIC, 4, lambda view: len(view.hand) == 1),
    "a gift at two seats": (CLASSIC, 2, lambda view: view.phase is Phase.EXCHANGE),
    "a card at two seats": (ONLINE, 2, lambda view: len(view.trick) == 1),
}


def plausible_move(view: View, rng: Random) -> Move:
    """Random, but with low bids and few claims, so that deals get played out."""
    if view.phase in (Phase.AUCTION, Phase.FINAL_RAISE):
        return rng.choice(view.legal[:2])
    return rng.choices(view.legal, [0.1 if move is CLAIM else 1 for move in view.legal])[0]


def positions(kind: str) -> Iterator[tuple[Match, int]]:
    """Endless matches, each stopped where a seat has this kind of decision."""
    rules, seats, wanted = KINDS[kind]
    for number in count():
        rng, match = Random(number), Match.from_key(rules, seats, f"{kind} {number}".encode())
        while match.waiting and len(match.deals) == 1:
            view = match.view(match.waiting[0])
            if wanted(view):
                yield match, view.seat
                break
            match.apply(view.seat, plausible_move(view, rng))
