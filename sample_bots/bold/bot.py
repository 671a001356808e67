"""Bids on hope of the talon, never bombs, and attacks with its longest suit."""

from arena.sdk import Bot, Card, Kind, Move, Phase, Rank, View, marriages, run

HOPE = 45  # the points that it expects of the talon and of luck


class Bold(Bot):
    def choose(self, view: View) -> Move:
        if len(view.legal) == 1:
            return view.legal[0]
        if view.phase is Phase.TRICKS:
            return max(view.legal, key=lambda move: force(move, view))
        if view.phase is Phase.AUCTION or view.phase is Phase.FINAL_RAISE:
            dream = promise(view.hand) + (HOPE if view.phase is Phase.AUCTION else 0)
            return view.legal[1] if view.legal[1].amount <= dream else view.legal[0]
        if view.phase is Phase.EXCHANGE:
            # Shed short suits, so that it can trump them.
            return min(view.legal, key=lambda move: strength(move.card, view) if move.card else 1000)
        if view.phase is Phase.VOTE:
            return Move.parse("object")
        return view.legal[0]  # plays on with four nines


def promise(hand: tuple[Card, ...]) -> int:
    return 20 * sum(card.rank is Rank.ACE for card in hand) + sum(suit.marriage for suit in marriages(hand))


def strength(card: Card, view: View) -> int:
    return card.points + 3 * [other.suit for other in view.hand].count(card.suit)


def force(move: Move, view: View) -> int:
    """Marry if it can; else lead the strongest card, and follow with the highest of the suit."""
    if move.card is None:
        return -100
    if move.kind is Kind.MARRY:
        return move.card.suit.marriage
    if not view.trick:
        return strength(move.card, view) + 10 * (move.card.rank is Rank.ACE)
    return move.card.rank if move.card.suit in (view.trick[0].suit, view.trump) else -move.card.rank


if __name__ == "__main__":
    run(Bold)
