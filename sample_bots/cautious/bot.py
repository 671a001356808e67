"""Never bids, bombs every doubtful contract, and spends its lowest cards first."""

from arena.sdk import Bot, Kind, Move, Phase, Rank, View, marriages, run

PASS, BOMB, REDEAL, OBJECT = map(Move.parse, ["pass", "bomb", "redeal", "object"])


class Cautious(Bot):
    def choose(self, view: View) -> Move:
        if len(view.legal) == 1:
            return view.legal[0]
        if view.phase is Phase.TRICKS:
            return lowest(view) if view.trick else lead(view)
        if view.phase is Phase.EXCHANGE:
            return BOMB if BOMB in view.legal and sure_points(view) < view.contract else lowest(view)
        for way_out in (PASS, REDEAL, OBJECT):
            if way_out in view.legal:
                return way_out
        return view.legal[0]  # the contract stays as it was bid


def sure_points(view: View) -> int:
    """An ace's trick is worth about 20, and one marriage is safe."""
    aces = sum(card.rank is Rank.ACE for card in view.hand)
    return 20 * aces + max((suit.marriage + 20 for suit in marriages(view.hand)), default=0)


def lowest(view: View) -> Move:
    """The weakest card, sparing marriages."""
    married = marriages(view.hand)

    def worth(move: Move) -> int:
        if move.card is None:
            return 100
        return move.card.rank + 10 * (move.card.suit in married and Rank.QUEEN <= move.card.rank <= Rank.KING)

    return min(view.legal, key=worth)


def lead(view: View) -> Move:
    """Cash aces, then marry; with neither, give the lead away cheaply."""
    for move in view.legal:
        if move.card and move.card.rank is Rank.ACE:
            return move
    weddings = [move for move in view.legal if move.kind is Kind.MARRY]
    return weddings[-2] if weddings else lowest(view)  # the last two are the dearest queen and king


if __name__ == "__main__":
    run(Cautious)
