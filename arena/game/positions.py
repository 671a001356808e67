"""`View.parse`: from the text of a position to the view that the game would give there.

The text is first made into a rough view. A deal that agrees with it is then sampled and played up to that point, so
that the rules themselves judge it, and work out the rest.
"""

from collections import Counter
from collections.abc import Callable
from random import Random
from typing import Any

from arena.game import position_text as text_of
from arena.game.cards import Card, spell
from arena.game.deal import IllegalMove
from arena.game.moves import BID, BOMB, CLAIM, OPENING_BID, PASS, REDEAL, Kind, Move, Turn
from arena.game.position_text import Heading, WrittenTurn, in_line
from arena.game.sampling import sample_or_refuse
from arena.game.sheet import Sheet
from arena.game.tricks import tricks_of
from arena.game.view import Phase, View, hand_sizes

_OPENING = BID[OPENING_BID]
_PASSES_ON = (Kind.GIVE, Kind.DISCARD)
_PLAYS = (Kind.PLAY, Kind.MARRY)
_VOTES = (Kind.AGREE, Kind.OBJECT)


class _Order:
    """Who is to move, and in which phase, as far as all can see. The choice on four nines is not seen by all."""

    def __init__(self, sheet: Sheet, opening: Turn) -> None:
        self._sheet = sheet
        self.turns = [opening]

    @property
    def highest(self) -> Turn:
        return next(turn for turn in reversed(self.turns) if turn.move.amount)

    def _made(self, *kinds: Kind) -> list[Turn]:
        return [turn for turn in self.turns if turn.move.kind in kinds]

    def _left_of(self, seat: int) -> int:
        return self._sheet.defenders(seat)[0]

    def next(self) -> tuple[Phase, int]:
        sheet = self._sheet
        last = self.turns[-1]
        declarer = self.highest.seat
        passed = [turn.seat for turn in self.turns if turn.move is PASS]
        if len(passed) < len(sheet.active) - 1:
            return Phase.AUCTION, next(seat for seat in sheet.defenders(last.seat) if seat not in passed)
        if last.move in (BOMB, REDEAL):
            return Phase.OVER, declarer
        if len(self._made(*_PASSES_ON)) < (sheet.layout.discards or len(sheet.active) - 1):
            return Phase.EXCHANGE, declarer
        if sheet.rules.final_raise and not self._made(Kind.CONTRACT):
            return Phase.FINAL_RAISE, declarer
        votes = self._made(*_VOTES)
        if any(turn.move is CLAIM for turn in self.turns) and len(votes) < len(sheet.active) - 1:
            return Phase.VOTE, sheet.defenders(declarer)[len(votes)]
        return self._next_in_tricks(declarer)

    def _next_in_tricks(self, declarer: int) -> tuple[Phase, int]:
        tricks = tricks_of(self.turns, len(self._sheet.active))
        if not tricks:
            return Phase.TRICKS, declarer
        last = tricks[-1]
        if last.winner is None:
            return Phase.TRICKS, self._left_of(last.cards[-1][0]) if last.cards else declarer
        tricks_in_a_deal = self._sheet.layout.hand_size + (0 if self._sheet.layout.discards else 1)
        return Phase.OVER if last.claimed or len(tricks) == tricks_in_a_deal else Phase.TRICKS, last.winner

    def add(self, seat: int | None, move: Move, viewer: int | None) -> None:
        phase, to_move = self.next()
        if move.kind in (Kind.KEEP, Kind.REDEAL):
            to_move = next(each for each in (seat, viewer, to_move) if each is not None)
        if phase is Phase.OVER:
            raise ValueError(f"the deal is over before '{move}'")
        if seat not in (None, to_move):
            raise ValueError(f"it is seat {to_move}'s turn at '{seat}: {move}'")
        if move.to is not None and move.to not in self._sheet.defenders(to_move):
            raise ValueError(f"'{move}' gives to a seat that is not a defender")
        self.turns.append(Turn(to_move, move))


def parse_view(text: str) -> View:
    lines = text_of.lines_of(text)
    if "hand" not in lines and "position" not in lines:
        raise ValueError("a position needs a line such as: hand 9S JC QD KD TH AH KH")
    with in_line("position"):
        heading = Heading(lines.get("position", ""))
    with in_line("moves"):
        written = text_of.turns_in(lines.get("moves", ""))
    has_opening = bool(written) and written[0][1] is _OPENING
    sheet = text_of.sheet_from(lines, heading, first_bidder=written[0][0] if has_opening else None)
    with in_line("moves"):
        order = _order_of(written[has_opening:], sheet, heading.seat)
    rough = _rough_view(lines, heading, sheet, order)
    _check_cards(rough)
    try:
        view = sample_or_refuse(rough, Random(0)).view(rough.seat, rough.seed)
    except IllegalMove as error:
        raise ValueError(f"moves: {str(error).partition(' here')[0]} at that point, with these cards") from None
    if (view.hand, view.talon, view.history) != (rough.hand, rough.talon, rough.history):
        raise ValueError(f"seat {view.seat} could not have seen just this; write ?? for a card that it did not see")
    _check_against_the_text(view, lines, heading)
    return view


def _order_of(written: list[WrittenTurn], sheet: Sheet, viewer: int | None) -> _Order:
    order = _Order(sheet, Turn(sheet.active[0], _OPENING))
    for seat, move in written:
        order.add(seat, move, viewer)
    return order


def _cards(lines: dict[str, str], label: str) -> tuple[Card, ...]:
    with in_line(label):
        return tuple(sorted(text_of.cards_in(lines.get(label, ""))))


def _rough_view(lines: dict[str, str], heading: Heading, sheet: Sheet, order: _Order) -> View:
    """It has all that sampling reads."""
    phase, to_move = order.next()
    seat = to_move if heading.seat is None else heading.seat
    if seat >= len(sheet.seats):
        raise ValueError(f"position: there is no seat {seat} of {len(sheet.seats)}; seats count from 0")
    with in_line("seed"):
        (seed,) = text_of.numbers_in(lines.get("seed", "0"))
    tricks = tricks_of(order.turns, len(sheet.active))
    is_open = bool(tricks) and tricks[-1].winner is None
    hand = _cards(lines, "hand")
    shown = _cards(lines, "shown")
    has_claimed = any(turn.move is CLAIM for turn in order.turns)
    return View(
        sheet=sheet,
        seat=seat,
        phase=Phase.FOUR_NINES if heading.phase is Phase.FOUR_NINES else phase,
        declarer=order.highest.seat,
        contract=order.highest.move.amount,
        trump=tricks[-1].trump if tricks else None,
        hand=hand,
        talon=_cards(lines, "talon"),
        shown=hand if has_claimed and seat == order.highest.seat else shown,
        trick=tuple(card for _, card in tricks[-1].cards) if is_open else (),
        points=(0,) * len(sheet.seats),
        legal=(),
        history=tuple(order.turns),
        seed=seed,
    )


def _check_cards(view: View) -> None:
    """The commonest slips, which sampling could refuse but not explain."""
    played = [move.card for _, move in view.history if move.kind in _PLAYS]
    if twice := [card for card, times in Counter([*view.hand, *played]).items() if times > 1]:
        raise ValueError(f"{twice[0]} is there twice, among the hand and the cards played")
    for _, move in view.history:
        if move.to == view.seat and move.card not in (*view.hand, *played):
            raise ValueError(f"after '{move}', seat {view.seat} must hold that card, or have played it")
        if move.kind in _PASSES_ON and move.to != view.seat and move.card in view.hand:
            raise ValueError(f"after '{move}', seat {view.seat} cannot hold that card")
    sizes = hand_sizes(view)
    if len(view.hand) != sizes[view.seat]:
        raise ValueError(f"hand: seat {view.seat} would hold {sizes[view.seat]} cards here, not {len(view.hand)}")
    talon_size = view.sheet.layout.talon_size
    sees_talon = view.phase is not Phase.AUCTION and (view.seat == view.declarer or view.rules.show_talon)
    if view.talon and not sees_talon:
        raise ValueError(f"talon: seat {view.seat} cannot have seen it")
    if sees_talon and len(set(view.talon)) != talon_size:
        raise ValueError(f"talon: seat {view.seat} has seen it, so give its {talon_size} cards")
    if any(turn.move is CLAIM for turn in view.history) and len(view.shown) != sizes[view.declarer]:
        raise ValueError(f"shown: after its claim, the declarer shows its {sizes[view.declarer]} cards")


def _check_against_the_text(view: View, lines: dict[str, str], heading: Heading) -> None:
    """The lines that follow from the others need not be written. Where they are, they must agree."""
    if heading.phase not in (None, view.phase):
        raise ValueError(f"position: after these moves the phase is {view.phase.name.lower().replace('_', ' ')}")
    contract = f"{view.contract} by seat {view.declarer}"
    derived: dict[str, tuple[Callable[[str], Any], Any, str]] = {
        "contract": (lambda text: text if "seat" in text else f"{text} by seat {view.declarer}", contract, contract),
        "trumps": (text_of.suit_in, view.trump, str(view.trump or "none")),
        "trick": (text_of.cards_in, view.trick, spell(view.trick) or "none"),
        "shown": (lambda text: set(text_of.cards_in(text)), set(view.shown), spell(view.shown) or "none"),
        "legal": (lambda text: set(text_of.moves_in(text)), set(view.legal), ", ".join(map(str, view.legal)) or "none"),
    }
    for label, (read, value, in_words) in derived.items():
        with in_line(label):
            if lines.get(label) and read(lines[label]) != value:
                raise ValueError(f"the hand and the moves give {in_words}")
