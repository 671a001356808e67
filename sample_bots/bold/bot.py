"""Bids on hope of the talon, never bombs, and attacks with its longest suit."""

from arena.sdk import Bot, Card, Kind, Move, Phase, Rank, View, marriages, run

HOPE = 45  # the points that it expects of the talon and of luck
ACE_TRICK = 20  # the points that it expects of an ace


class Bold(Bot):
    skip_forced_moves = True

    def choose(self, view: View) -> Move:
        if len(view.legal) == 1:
            return view.legal[0]
        if view.phase is Phase.TRICKS:
            return max(view.legal, key=lambda move: force(move, view))
        if view.phase is Phase.AUCTION:
            return step_up(view, limit=hand_value(view.hand) + HOPE)
        if view.phase is Phase.FINAL_RAISE:
            return step_up(view, limit=hand_value(view.hand))
        if view.phase is Phase.EXCHANGE:
            # Shed short suits, so that it can trump them.
            gifts = {move.card: move for move in view.legal if move.card}
            weakest = min(gifts, key=lambda card: strength(card, view))
            return gifts[weakest]
        if view.phase is Phase.VOTE:
            return Move.parse("object")
        return view.legal[0]  # plays on with four nines


def step_up(view: View, limit: int) -> Move:
    """The first legal move passes or keeps the contract, and the second is the least step up."""
    stay, step = view.legal[:2]
    return step if step.amount <= limit else stay


def hand_value(hand: tuple[Card, ...]) -> int:
    aces = [card.rank for card in hand].count(Rank.ACE)
    return ACE_TRICK * aces + sum(suit.marriage for suit in marriages(hand))


def strength(card: Card, view: View) -> int:
    suit_length = [other.suit for other in view.hand].count(card.suit)
    return card.points + 3 * suit_length


def force(move: Move, view: View) -> int:
    """Marry if it can; else lead the strongest card, and follow with the highest of the suit."""
    card = move.card
    if card is None:  # a claim
        return -100
    if move.kind is Kind.MARRY:
        return card.suit.marriage
    if not view.trick:
        ace_bonus = 10 if card.rank is Rank.ACE else 0
        return strength(card, view) + ace_bonus
    may_win = card.suit in (view.trick[0].suit, view.trump)
    return card.rank if may_win else -card.rank


if __name__ == "__main__":
    run(Bold)
