"""Counts cards and voids, values its hand, and bombs and claims only when it is sound."""

from collections.abc import Sequence

from arena.sdk import (
    Bot,
    Card,
    Kind,
    Move,
    Phase,
    Rank,
    Suit,
    View,
    beats,
    marriages,
    possible_cards,
    run,
    trick_winner,
    unplayed_cards,
)

PASS = Move.parse("pass")
BOMB = Move.parse("bomb")
KEEP = Move.parse("keep")
REDEAL = Move.parse("redeal")
CLAIM = Move.parse("claim")
AGREE = Move.parse("agree")
OBJECT = Move.parse("object")
ACE = Rank.ACE  # in a loop, a global is much quicker to read than an enum's member
MARRY = Kind.MARRY
KING_AND_QUEEN = (Rank.KING, Rank.QUEEN)

# All in points.
TALON = 25  # what the talon adds to a hand's value, on average
RAISE_MARGIN = 15  # kept in hand at the final raise
FREE_BOMB_SHORTFALL = 15  # it bombs a contract that is further out of reach than this
PAID_BOMB_SHORTFALL = 25
LOCKED_DARING = 10  # how much further it bids when defence would gain it nothing
BARREL_DARING = (20, 30, 60)  # the same on the barrel, by the tries that it has used
BARREL_RAISE_DARING = 70  # and at the final raise, where a contract that does not win would gain nothing
EXTRA_TRUMP = 10  # for each card beside a marriage
# By the number of players: what the others add to a trick, and what a hand picks up by luck.
ADDED_TO_TRICK = {2: 3, 3: 7}
LUCK = {2: 20, 3: 5}
LAST_BOLT = 2  # with this many, the next one is paid for

Highest = dict[Suit | None, Card]  # of each suit, the highest card that a rival may hold


class Counter(Bot):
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
            return exchange(view)
        if view.phase is Phase.FINAL_RAISE:
            return final_raise(view)
        if view.phase is Phase.FOUR_NINES:
            return four_nines(view)
        return vote(view)


def hand_value(view: View) -> int:
    """The points that the hand should make as declarer: its runs from the ace down, and its marriages."""
    winners: list[Card] = []
    for card in reversed(view.hand):  # each suit from its highest card
        continues_run = winners and card == winners[-1] - 1
        if card.rank is ACE or continues_run:
            winners.append(card)
    players = len(view.active)
    points = LUCK[players]
    for card in winners:
        points += card.points + ADDED_TO_TRICK[players]

    # A marriage needs the lead, and the second needs the lead to come back.
    if winners or view.rules.first_lead_marriage:
        for order, suit in enumerate(reversed(marriages(view.hand)), start=1):
            extra_trumps = [card.suit for card in view.hand].count(suit) - 2
            points += suit.marriage // order + EXTRA_TRUMP * extra_trumps
    return points


def bid(view: View) -> Move:
    lowest_bid = view.legal[1]
    limit = hand_value(view) + TALON
    if view.sheet.is_locked(view.seat):
        limit += LOCKED_DARING
    if view.sheet.is_on_barrel(view.seat):
        # Only a contract that wins the match is of any use.
        winning_bid = least_to_win(view)
        if winning_bid and winning_bid.amount <= limit + BARREL_DARING[view.barrel_tries[view.seat]]:
            return lowest_bid if view.rules.final_raise else winning_bid
    return lowest_bid if lowest_bid.amount <= limit else PASS


def least_to_win(view: View) -> Move | None:
    """The lowest legal bid or contract that would win the match."""
    points_to_win = view.rules.target - view.totals[view.seat]
    return next((move for move in view.legal if move.amount >= points_to_win), None)


def should_bomb(view: View) -> bool:
    scores = view.sheet.bomb_scores(view.seat)
    if scores[view.seat] < 0:  # a third bomb under rospisat, which is about as dear as failing
        return False
    is_free = max(scores) == 0
    shortfall = view.contract - hand_value(view)
    return shortfall > (FREE_BOMB_SHORTFALL if is_free else PAID_BOMB_SHORTFALL)


def exchange(view: View) -> Move:
    """Bomb, or else give or discard the card that it will miss least."""
    if BOMB in view.legal and should_bomb(view):
        return BOMB
    married = marriages(view.hand)

    def loss(card: Card) -> int:
        points = card.points
        if card.suit in married:  # a future trump
            points += 12
        if in_marriage(card, married):
            points += 40
        return points

    gifts = {move.card: move for move in view.legal if move.card}
    return gifts[min(gifts, key=loss)]


def final_raise(view: View) -> Move:
    limit = hand_value(view) - RAISE_MARGIN
    if view.sheet.is_on_barrel(view.seat):
        limit += BARREL_RAISE_DARING
    if view.rules.lock or view.rules.barrel:
        winning_contract = least_to_win(view)
        if winning_contract and winning_contract.amount <= limit:
            return winning_contract
    if 0 < view.rules.barrel < view.rules.target:
        limit = min(limit, view.rules.barrel - view.totals[view.seat])  # the total would stop there
    within_reach = [move for move in view.legal if move.amount <= limit]
    return within_reach[-1] if within_reach else view.legal[0]


def four_nines(view: View) -> Move:
    if view.seat == view.declarer and hand_value(view) >= view.contract:
        return KEEP
    return REDEAL


def vote(view: View) -> Move:
    defenders_cards = [card for card in (*view.hand, *unplayed_cards(view)) if card not in view.shown]
    if not view.trick and takes_all(view.shown, defenders_cards, view.trump):
        return AGREE
    return OBJECT


def lead(view: View) -> Move:
    possible = possible_cards(view)
    rivals = [highest_by_suit(possible[seat]) for seat in view.active if seat != view.seat]
    married = marriages(view.hand)
    if CLAIM in view.legal and not married and len(view.hand) > 2:
        rivals_cards = [card for highest in rivals for card in highest.values()]
        if takes_all(view.hand, rivals_cards, view.trump):
            return CLAIM

    free_cards = [card for card in view.hand if not in_marriage(card, married)] if married else view.hand
    winners = [card for card in free_cards if is_safe(card, rivals, card.suit, view.trump)]
    if winners:
        trumps = [card for card in winners if card.suit is view.trump]
        if trumps and len(view.hand) == 2 and view.sheet.layout.discards:
            # The cards aside go with the last trick, so a sure trump waits for that.
            return play_cheapest([card for card in view.hand if card is not trumps[-1]], view)
        return Move.play(max(trumps or winners, key=lambda card: card.points))
    declarations = [move for move in view.legal if move.kind is MARRY]
    if declarations:
        return declarations[-2]  # the queen of the dearest marriage
    return play_cheapest(view.hand, view)


def follow(view: View) -> Move:
    cards = [move.card for move in view.legal if move.card]
    winning_card = view.trick[trick_winner(view.trick, view.trump)]
    winners = [card for card in cards if beats(card, winning_card, view.trump)]
    players = len(view.active)
    plays_last = len(view.trick) == players - 1
    if winners and len(cards) > 1 and not plays_last:
        next_seat = view.active[(view.active.index(view.seat) + 1) % players]
        rivals = [highest_by_suit(possible_cards(view)[next_seat])]
        safe_winners = [card for card in winners if is_safe(card, rivals, view.trick[0].suit, view.trump)]
        if not safe_winners and fears_bolt(view):
            return Move.play(winners[-1])  # the highest has the best chance
        winners = safe_winners
    return play_cheapest(winners or cards, view)


def fears_bolt(view: View) -> bool:
    """Whether it must still take a trick to escape the penalty for a third bolt."""
    has_taken_nothing = view.points[view.seat] == 0
    return has_taken_nothing and view.bolts[view.seat] == LAST_BOLT and not view.sheet.is_on_barrel(view.seat)


def play_cheapest(cards: Sequence[Card], view: View) -> Move:
    if len(cards) == 1:
        return Move.play(cards[0])
    married = marriages(view.hand)

    def loss(card: Card) -> int:
        points = card.points
        if card.suit is view.trump:
            points += 8
        if in_marriage(card, married):
            points += 20
        return points

    return Move.play(min(cards, key=loss))


def in_marriage(card: Card, married: list[Suit]) -> bool:
    return card.suit in married and card.rank in KING_AND_QUEEN


def takes_all(hand: Sequence[Card], others: Sequence[Card], trump: Suit | None) -> bool:
    """Whether the seat on lead wins every trick, however the other cards lie."""
    return not any(beats(other, card, trump) for card in hand for other in others)


def highest_by_suit(cards: Sequence[Card]) -> Highest:
    return {card.suit: card for card in cards}  # cards are in order, so the last of a suit is the highest


def is_safe(card: Card, rivals: list[Highest], led: Suit, trump: Suit | None) -> bool:
    """Whether no rival is likely to beat the card: with a higher one, or by trumping a suit it has run out of."""
    for highest in rivals:
        answer = highest.get(led) or highest.get(trump)
        if answer and beats(answer, card, trump):
            return False
    return True


if __name__ == "__main__":
    run(Counter)
