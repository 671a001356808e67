import random

from arena.game.match import Match
from arena.sdk import Kind, Phase
from tests.support import random_move


def endings(rules, cards_left, count):
    """Random deals at 2, 3 and 4 seats, stopped in play. Marriages are held back, so that endings have many."""
    rng = random.Random(cards_left)
    for number in range(count):
        deal = Match.from_key(rules, 2 + number % 3, rng.randbytes(8)).deal
        left = cards_left - rng.randrange(3)
        while deal.phase is not Phase.TRICKS or sum(len(deal.hand(seat)) for seat in deal.sheet.active) > left:
            moves = [
                move for move in deal.legal(deal.waiting[0]) if move.kind not in (Kind.BOMB, Kind.REDEAL, Kind.CLAIM)
            ]
            plain = [move for move in moves if move.card and move.card.points not in (3, 4)]
            deal.apply(deal.waiting[0], random_move(rng, plain if plain and rng.random() < 0.8 else moves))
        yield deal


def branches(deal):
    (seat,) = deal.waiting
    for move in deal.legal(seat):
        if move.card:
            branch = deal.copy()
            branch.apply(seat, move)
            yield move, branch
