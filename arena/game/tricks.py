"""Which cards may be played to a trick, which one takes it, and the tricks that a deal's turns make."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arena.game.cards import DECK, DECK_POINTS, SUIT_MASK, Card, Suit, cards_of, mask_of
from arena.game.layout import Layout
from arena.game.moves import AGREE, CLAIM, Kind, Turn
from arena.game.rules import Rules

_MARRY = Kind.MARRY  # quicker to read than the enum's member
_DISCARD = Kind.DISCARD
_TRICKS_WITH_TWO_TALONS = Layout.of(2, two_talons=True).hand_size


def _beaters(trump: Suit | None) -> dict[Card, int]:
    table: dict[Card, int] = defaultdict(int)  # nothing is known to beat a newer referee's card
    for head in DECK:
        higher = mask_of(card for card in DECK if card.suit is head.suit and card.rank > head.rank)
        table[head] = higher if head.suit is trump else higher | SUIT_MASK[trump]
    return table


# BEATERS[trump][card]: the cards that take the lead from `card` while it heads a trick. An unknown trump is none.
BEATERS: dict[Suit | None, dict[Card, int]] = defaultdict(lambda: _beaters(None))
BEATERS.update({trump: _beaters(trump) for trump in Suit})


def permitted(hand: int, led: int, trumps: int, must_play: int) -> int:
    """The cards of `hand` that may be played: the suit led, or else a trump, or else any. All four are masks.

    `must_play` holds the cards that would head the trick, if there is a duty to beat.
    """
    cards = (hand & led) or (hand & trumps) or hand
    return (cards & must_play) or cards


def beats(card: Card, head: Card, trump: Suit | None) -> bool:
    """Whether `card` takes the lead from `head`, the card that now heads the trick."""
    return card.bit & BEATERS[trump][head] != 0


def trick_winner(trick: Sequence[Card], trump: Suit | None) -> int:
    """The index in `trick` of the card that heads it."""
    if len(trick) == 1:
        return 0
    beaters = BEATERS[trump]
    best = 0
    for index in range(1, len(trick)):
        if trick[index].bit & beaters[trick[best]]:
            best = index
    return best


def legal_cards(hand: Iterable[Card], trick: Sequence[Card], trump: Suit | None, rules: Rules) -> tuple[Card, ...]:
    """The cards of `hand` that may be played to `trick`, the cards on the table in order."""
    if not trick:
        return cards_of(mask_of(hand))
    head = trick[trick_winner(trick, trump)]
    must_play = BEATERS[trump][head] if rules.must_beat else 0
    return cards_of(permitted(mask_of(hand), SUIT_MASK[trick[0].suit], SUIT_MASK[trump], must_play))


@dataclass(slots=True)
class Trick:
    """A trick, finished or still on the table. An agreed claim takes all the rest as one last trick."""

    turns: list[Turn]  # its cards in order, with any claim and votes between them
    trump: Suit | None
    marriage: Turn | None  # its lead, if that declared a marriage in `trump`
    winner: int | None  # a seat; None while it is unfinished
    points: int  # of its cards, without the marriage; in the last trick, also of any cards aside
    claimed: bool = False

    @property
    def cards(self) -> list[tuple[int, Card]]:
        """Each card with the seat that played it."""
        return [(turn.seat, turn.move.card) for turn in self.turns if turn.move.card]

    def rule_out(self, lacking: list[int], must_beat: bool) -> int:
        """Adds to each seat's mask in `lacking` the cards that it would have had to play instead, had it held them.

        Returns the mask of the trick's own cards, which no seat holds any more.
        """
        played = 0
        beaters = BEATERS[self.trump]
        led = 0
        to_beat = 0
        for turn in self.turns:
            card = turn.move.card
            if card is None:
                continue
            bit = card.bit
            played |= bit
            if not led:
                led = SUIT_MASK[card.suit]
                to_beat = beaters[card]
                continue
            owed = led  # the suit from which the seat had to choose
            if not bit & led:
                lacking[turn.seat] |= led
                owed = SUIT_MASK[self.trump]
                if not bit & owed:
                    lacking[turn.seat] |= owed
            if bit & to_beat:
                to_beat = beaters[card]
            elif must_beat:
                lacking[turn.seat] |= owed & to_beat
        return played


def tricks_of(turns: Sequence[Turn], players: int) -> list[Trick]:
    """The tricks in a record's turns or a view's history, when `players` seats hold cards.

    Bots that count cards run this at each decision, so it is one flat loop, and passes a trick's fields by position.
    """
    tricks = []
    trump = None
    beaters = BEATERS[trump]
    current: list[Turn] = []
    marriage = None
    cards = points = to_beat = heading = 0  # `heading` is the seat whose card heads the trick
    for turn in turns:
        move = turn.move
        card = move.card
        if card is None:
            if current or move is CLAIM:  # only its votes can follow a claim
                current.append(turn)
            continue
        if move.to is not None or move.kind is _DISCARD:  # it is not played
            continue
        current.append(turn)
        if not cards and move.kind is _MARRY:
            marriage = turn
            trump = card.suit
            beaters = BEATERS[trump]
        if not cards or card.bit & to_beat:
            heading = turn.seat
            to_beat = beaters[card]
        points += card.points
        cards += 1
        if cards == players:
            tricks.append(Trick(current, trump, marriage, heading, points))
            current = []
            marriage = None
            cards = points = 0
    if current:
        last = Trick(current, trump, marriage, winner=None, points=points)
        last.winner = _agreed_claimant(turns, players)
        if last.winner is not None:
            last.claimed = True
            last.points = DECK_POINTS - sum(trick.points for trick in tricks)
        tricks.append(last)
    elif len(tricks) == _TRICKS_WITH_TWO_TALONS and any(turn.move.kind is _DISCARD for turn in turns):
        tricks[-1].points += DECK_POINTS - sum(trick.points for trick in tricks)
    return tricks


def _agreed_claimant(turns: Sequence[Turn], players: int) -> int | None:
    """The declarer, if the last turns are its claim and every defender's consent."""
    if turns[-1].move is not AGREE:
        return None
    claim, *votes = turns[-players:]
    return claim.seat if all(vote.move is AGREE for vote in votes) else None
