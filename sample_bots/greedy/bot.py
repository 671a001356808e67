"""Grabs the points in front of it: every marriage at once, every trick it can take."""

from arena.sdk import Bot, Kind, Move, Phase, Rank, View, beats, marriages, run, trick_winner


class Greedy(Bot):
    def choose(self, view: View) -> Move:
        if len(view.legal) == 1:
            return view.legal[0]
        if view.phase is Phase.TRICKS:
            return follow(view) if view.trick else lead(view)
        if view.phase is Phase.AUCTION:
            # Passing comes first in the list, then the bids from the lowest.
            worth = sum(card.points for card in view.hand) + sum(suit.marriage for suit in marriages(view.hand))
            return view.legal[1] if view.legal[1].amount <= worth else view.legal[0]
        if view.phase is Phase.EXCHANGE:
            married = marriages(view.hand)
            gifts = [(move.card.points + 50 * (move.card.suit in married), move) for move in view.legal if move.card]
            return min(gifts, key=lambda gift: gift[0])[1]
        if view.phase is Phase.VOTE:
            return Move.parse("object")
        return view.legal[0]  # keeps four nines, and never raises


def lead(view: View) -> Move:
    weddings = [move for move in view.legal if move.kind is Kind.MARRY and move.card and move.card.rank is Rank.QUEEN]
    return weddings[-1] if weddings else max(view.legal, key=lambda move: move.card.points if move.card else -1)


def follow(view: View) -> Move:
    head = view.trick[trick_winner(view.trick, view.trump)]

    def gain(move: Move) -> int:
        if move.card is None:  # a claim
            return -100
        return move.card.points + 1 if beats(move.card, head, view.trump) else -move.card.points

    return max(view.legal, key=gain)


if __name__ == "__main__":
    run(Greedy)
