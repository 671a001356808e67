"""A plain player, which finishes the deal that a forfeit cut short. Published rankings depend on its every choice."""

from arena.game.cards import Card, marriages
from arena.game.deal import Deal
from arena.game.moves import Kind, Move
from arena.game.tricks import beats, trick_winner
from arena.game.view import Phase, View

_NEVER_CHOSEN = (Kind.BOMB, Kind.CLAIM, Kind.REDEAL, Kind.AGREE)


def play_out(deal: Deal) -> None:
    """Make every seat's moves until the deal is scored."""
    while deal.waiting:
        seat = deal.waiting[0]
        deal.apply(seat, plain_move(deal.view(seat)))


def plain_move(view: View) -> Move:
    moves = [move for move in view.legal if move.kind not in _NEVER_CHOSEN]
    if view.phase is Phase.AUCTION:
        return _bid(view, moves)
    card_moves = {move: move.card for move in moves if move.card}
    if not card_moves:
        return moves[0]  # it never raises its contract
    if view.phase is Phase.EXCHANGE:
        return _give_away(view, card_moves)
    return _follow(view, card_moves) if view.trick else _lead(card_moves)


def _bid(view: View, moves: list[Move]) -> Move:
    """It bids up to what its cards and marriages are worth."""
    worth = sum(card.points for card in view.hand) + sum(suit.marriage for suit in marriages(view.hand))
    passing, *bids = moves
    return bids[0] if bids and bids[0].amount <= worth else passing


def _give_away(view: View, cards: dict[Move, Card]) -> Move:
    married = marriages(view.hand)
    return min(cards, key=lambda move: (cards[move].suit in married, cards[move].points))


def _lead(cards: dict[Move, Card]) -> Move:
    """Its dearest marriage, or else its highest card."""
    if declarations := [move for move in cards if move.kind is Kind.MARRY]:
        return max(declarations, key=lambda move: (cards[move].suit, -cards[move].points))
    return max(cards, key=lambda move: cards[move].points)


def _follow(view: View, cards: dict[Move, Card]) -> Move:
    """It takes the trick with its highest card if it can, and otherwise gives up its lowest."""
    head = view.trick[trick_winner(view.trick, view.trump)]
    if takers := [move for move in cards if beats(cards[move], head, view.trump)]:
        return max(takers, key=lambda move: cards[move].points)
    return min(cards, key=lambda move: cards[move].points)
