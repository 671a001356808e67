"""Grabs the points in front of it: every marriage at once, every trick it can take."""

from arena.sdk import Bot, Kind, Move, Phase, View, beats, marriages, run, trick_winner


class Greedy(Bot):
    skip_forced_moves = True
    quick_votes = True

    def choose(self, view: View) -> Move:
        if len(view.legal) == 1:
            return view.legal[0]
        if view.phase is Phase.TRICKS:
            return follow(view) if view.trick else lead(view)
        if view.phase is Phase.AUCTION:
            return bid(view)
        if view.phase is Phase.EXCHANGE:
            return give(view)
        if view.phase is Phase.VOTE:
            return Move.parse("object")
        return view.legal[0]  # keeps four nines, and never raises


def bid(view: View) -> Move:
    card_points = sum(card.points for card in view.hand)
    marriage_points = sum(suit.marriage for suit in marriages(view.hand))
    passing, lowest_bid = view.legal[:2]
    return lowest_bid if lowest_bid.amount <= card_points + marriage_points else passing


def give(view: View) -> Move:
    """The cheapest card, and from a suit with a marriage only if it must."""
    married = marriages(view.hand)
    gifts = {move.card: move for move in view.legal if move.card}
    unmarried = [card for card in gifts if card.suit not in married]
    cheapest = min(unmarried or gifts, key=lambda card: card.points)
    return gifts[cheapest]


def lead(view: View) -> Move:
    if marriages(view.hand):
        declarations = [move for move in view.legal if move.kind is Kind.MARRY]
        if declarations:
            return declarations[-2]  # the last two are the dearest queen and king
    return max(view.legal, key=lambda move: move.card.points if move.card else -1)


def follow(view: View) -> Move:
    winning_card = view.trick[trick_winner(view.trick, view.trump)]

    def gain(move: Move) -> int:
        if move.card is None:  # a claim
            return -100
        if beats(move.card, winning_card, view.trump):
            return move.card.points + 1  # so that taking with a nine is better than losing one
        return -move.card.points

    return max(view.legal, key=gain)


if __name__ == "__main__":
    run(Greedy)
