"""Bids on hope of the talon, never bombs, and attacks with its longest suit."""

from arena.sdk import Bot, Card, Kind, Move, Phase, Rank, Suit, View, marriages, run

ACE = Rank.ACE  # in a loop, a global is much quicker to read than an enum's member
MARRY = Kind.MARRY
HOPE = 45  # the points that it expects of the talon and of luck
ACE_TRICK = 20  # the points that it expects of an ace


class Bold(Bot):
    skip_forced_moves = True
    quick_votes = True

    def choose(self, view: View) -> Move:
        if len(view.legal) == 1:
            return view.legal[0]
        if view.phase is Phase.TRICKS:
            return follow(view) if view.trick else lead(view)
        if view.phase is Phase.AUCTION:
            return step_up(view, limit=hand_value(view.hand) + HOPE)
        if view.phase is Phase.FINAL_RAISE:
            return step_up(view, limit=hand_value(view.hand))
        if view.phase is Phase.EXCHANGE:
            return give(view)
        if view.phase is Phase.VOTE:
            return Move.parse("object")
        return view.legal[0]  # plays on with four nines


def step_up(view: View, limit: int) -> Move:
    """The first legal move passes or keeps the contract, and the second is the least step up."""
    stay, step = view.legal[:2]
    return step if step.amount <= limit else stay


def hand_value(hand: tuple[Card, ...]) -> int:
    aces = [card.rank for card in hand].count(ACE)
    return ACE_TRICK * aces + sum(suit.marriage for suit in marriages(hand))


def strength(card: Card, suits_held: list[Suit]) -> int:
    return card.points + 3 * suits_held.count(card.suit)


def give(view: View) -> Move:
    """Shed short suits, so that it can trump them."""
    suits_held = [card.suit for card in view.hand]
    gifts = {move.card: move for move in view.legal if move.card}
    cards = list(gifts)
    if view.legal[0].kind is Kind.DISCARD:
        married = marriages(view.hand)
        cards = [card for card in cards if card.suit not in married or card.rank not in (Rank.QUEEN, Rank.KING)]
    weakest = min(cards, key=lambda card: strength(card, suits_held))
    return gifts[weakest]


def lead(view: View) -> Move:
    """Marry if it can, or else lead the strongest card."""
    suits_held = [card.suit for card in view.hand]

    def force(move: Move) -> int:
        card = move.card
        if card is None:  # a claim
            return -100
        if move.kind is MARRY:
            return card.suit.marriage
        ace_bonus = 10 if card.rank is ACE else 0
        return strength(card, suits_held) + ace_bonus

    return max(view.legal, key=force)


def follow(view: View) -> Move:
    """The highest card of a suit that may win, or else the lowest."""
    may_win = (view.trick[0].suit, view.trump)

    def force(move: Move) -> int:
        card = move.card
        if card is None:  # a claim
            return -100
        return card.rank if card.suit in may_win else -card.rank

    return max(view.legal, key=force)


if __name__ == "__main__":
    run(Bold)
