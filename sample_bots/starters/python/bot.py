"""A Thousand bot. Edit `choose`, then run: arena bot check ."""

from arena.sdk import Bot, Kind, Move, Phase, Rank, View, beats, marriages, run, trick_winner


class MyBot(Bot):
    def choose(self, view: View) -> Move:
        """Return one of view.legal. print(view) shows the whole position, in the bot's log."""
        if view.phase is Phase.AUCTION:
            return bid(view)
        if view.phase is Phase.VOTE:
            return Move.parse("object")
        if view.phase in (Phase.EXCHANGE, Phase.TRICKS):
            return max(view.legal, key=lambda move: appeal(move, view))
        return view.legal[0]  # keep four nines, and leave the contract as it was bid


def bid(view: View) -> Move:
    """Count 20 points for the talon and 20 for each ace, add the marriages, and bid up to that."""
    aces = [card for card in view.hand if card.rank is Rank.ACE]
    marriage_points = sum(suit.marriage for suit in marriages(view.hand))
    worth = 20 + 20 * len(aces) + marriage_points
    # The first legal move is to pass, and the second is the lowest bid.
    if len(view.legal) > 1 and view.legal[1].amount <= worth:
        return view.legal[1]
    return view.legal[0]


def appeal(move: Move, view: View) -> int:
    """Marry, cash aces, take a trick when you can, and otherwise part with the cheapest card."""
    card = move.card
    if card is None:  # a bomb or a claim
        return -100
    if move.kind is Kind.MARRY:
        return card.suit.marriage
    cost = card.points
    if card.suit in marriages(view.hand):  # a future trump
        cost += 20
    if move.kind in (Kind.GIVE, Kind.DISCARD):
        return -cost
    if not view.trick:
        return 200 if card.rank is Rank.ACE else -cost
    winning_card = view.trick[trick_winner(view.trick, view.trump)]
    return 50 - cost if beats(card, winning_card, view.trump) else -cost


if __name__ == "__main__":
    run(MyBot)
