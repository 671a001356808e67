"""A bot that leans on the whole SDK. Whatever it finds amiss while it chooses becomes a forfeit."""

from arena import sdk
from arena.sdk import Bot, Card, End, Kind, Move, Phase, Rank, Suit


def check_knowledge(view):
    (hands,) = sdk.sample_hands(view, 1)
    assert hands[view.seat] == view.hand
    assert set(sdk.unseen_cards(view)) <= set(sdk.unplayed_cards(view)) <= set(sdk.DECK)
    assert not set(sdk.known_aside(view)) & set(view.hand)
    for seat in view.active:
        assert set(sdk.known_cards(view)[seat]) <= set(hands[seat]) <= set(sdk.possible_cards(view)[seat])
        assert not any(card.suit in sdk.known_voids(view)[seat] for card in hands[seat])


def playout(view, move):
    deal = sdk.sample_deal(view).copy()
    deal.apply(view.seat, move)
    while deal.waiting:
        seat = deal.waiting[0]
        deal.apply(seat, deal.legal(seat)[0])
    return deal.scores[view.seat]


def bid(view):
    worth = 60 + sum(suit.marriage for suit in sdk.marriages(view.hand))
    worth += sum(card.points for card in view.hand if card.rank is Rank.ACE)
    bids = [move for move in view.legal if move.kind is Kind.BID and move.amount <= worth]
    return bids[0] if bids else Move.parse("pass")


def follow(view):
    head = view.trick[sdk.trick_winner(view.trick, view.trump)]
    cards = sdk.legal_cards(view.hand, view.trick, view.trump, view.rules)
    winners = [card for card in cards if sdk.beats(card, head, view.trump)]
    return Move.play(min(winners or cards, key=lambda card: card.points))


class Veteran(Bot):
    max_decisions = 8
    quick_votes = True

    def __init__(self):
        self.results = []

    @classmethod
    def choose_many(cls, bots, views):
        assert len(views) <= cls.max_decisions
        return [bot.decide(view) for bot, view in zip(bots, views, strict=True)]

    def decide(self, view):
        assert len(self.results) == view.deal - 1
        assert view.totals[view.seat] == sum(result.scores[view.seat] for result in self.results)
        assert all(seat in view.active and move == Move.parse(str(move)) for seat, move in view.history)
        if view.phase is Phase.AUCTION:
            return bid(view)
        if view.phase is not Phase.TRICKS:
            return view.legal[0]
        if view.trick:
            return follow(view)
        check_knowledge(view)
        view.note("leading")
        leads = [move for move in view.legal if move.card]
        return max(leads, key=lambda move: playout(view, move))

    def deal_ended(self, result):
        self.results.append(result)

    def match_ended(self, result):
        assert result.end in End and len(result.totals) == len(result.places)
        print(f"match ended in place {result.places[result.seat]}", flush=True)


if __name__ == "__main__":
    assert Card.of(Rank.TEN, Suit.HEARTS) == Card.parse("TH")
    sdk.run(Veteran)
