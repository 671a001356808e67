"""Never bids, bombs every doubtful contract, and spends its lowest cards first."""

from arena.sdk import Bot, Kind, Move, Phase, Rank, View, marriages, run

PASS = Move.parse("pass")
BOMB = Move.parse("bomb")
REDEAL = Move.parse("redeal")
OBJECT = Move.parse("object")
ACE = Rank.ACE  # in a loop, a global is much quicker to read than an enum's member
MARRY = Kind.MARRY
TRICK = 20  # about the points in a trick


class Cautious(Bot):
    skip_forced_moves = True
    quick_votes = True

    def choose(self, view: View) -> Move:
        if len(view.legal) == 1:
            return view.legal[0]
        if view.phase is Phase.TRICKS:
            return lowest(view) if view.trick else lead(view)
        if view.phase is Phase.EXCHANGE:
            if BOMB in view.legal and sure_points(view) < view.contract:
                return BOMB
            return lowest(view)
        for way_out in (PASS, REDEAL, OBJECT):
            if way_out in view.legal:
                return way_out
        return view.legal[0]  # the contract stays as it was bid


def sure_points(view: View) -> int:
    """Each ace takes a trick, and one marriage is safe, with a trick of its own."""
    aces = [card.rank for card in view.hand].count(ACE)
    best_marriage = max((suit.marriage + TRICK for suit in marriages(view.hand)), default=0)
    return TRICK * aces + best_marriage


def lowest(view: View) -> Move:
    """The weakest card, sparing marriages."""
    married = marriages(view.hand)

    def worth(move: Move) -> int:
        card = move.card
        if card is None:  # a bomb or a claim
            return 100
        if married and card.suit in married and card.rank in (Rank.QUEEN, Rank.KING):
            return card.rank + 10
        return card.rank

    return min(view.legal, key=worth)


def lead(view: View) -> Move:
    """Cash aces, then marry; with neither, give the lead away cheaply."""
    for move in view.legal:
        if move.card and move.card.rank is ACE:
            return move
    declarations = [move for move in view.legal if move.kind is MARRY]
    if declarations:
        return declarations[-2]  # the last two are the dearest queen and king
    return lowest(view)


if __name__ == "__main__":
    run(Cautious)
