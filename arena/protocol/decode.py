"""From bytes on the wire to the game.

Reading a message field by field is slow in Python, and the same moves, turns and score sheets recur. So frames are
parsed with a copy of the schema in which those fields stay bytes, and each distinct value is translated once.
With the generated classes, the demo took 1.2 times as long, and a long run 1.4 times.
"""

from collections.abc import Callable
from copy import copy
from functools import lru_cache
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from arena.game.cards import DECK, Card, card_numbered, suit_numbered
from arena.game.moves import KNOWN_MOVES, Move, Turn, foreign_move
from arena.game.rules import SWITCHES, Rules
from arena.game.scoring import SeatState
from arena.game.sheet import Sheet
from arena.game.view import DealResult, End, MatchResult, Phase, View
from arena.protocol.memo import Memo
from arena.protocol.v1 import game_pb2 as game
from arena.protocol.v1 import referee_pb2 as referee

_PACKED_CARDS = {"View.hand", "View.talon", "View.shown", "View.trick"}
_KEPT_AS_BYTES = {"View.sheet", "View.history", "View.legal", "Sheet.rules", "Sheet.seats", *_PACKED_CARDS}


def _shallow_schema() -> descriptor_pool.DescriptorPool:
    pool = descriptor_pool.DescriptorPool()
    for module in (game, referee):
        file = descriptor_pb2.FileDescriptorProto.FromString(module.DESCRIPTOR.serialized_pb)
        for message in file.message_type:
            for field in message.field:
                name = f"{message.name}.{field.name}"
                if name in _KEPT_AS_BYTES:
                    field.type = field.TYPE_BYTES
                    field.ClearField("type_name")
                if name in _PACKED_CARDS:
                    field.label = field.LABEL_OPTIONAL
        pool.Add(file)
    return pool


_SCHEMA = _shallow_schema()


def _shallow(message: Any) -> Any:
    """The class that parses this type of message, but leaves its recurring fields as bytes."""
    return message_factory.GetMessageClass(_SCHEMA.FindMessageTypeByName(message.DESCRIPTOR.full_name))


_PlayResponse = _shallow(referee.PlayResponse)
_Sheet = _shallow(game.Sheet)

_PHASES = {phase.value: phase for phase in Phase}
_ENDS = {referee.END_TARGET: End.TARGET, referee.END_DEAL_LIMIT: End.DEAL_LIMIT, referee.END_FORFEIT: End.FORFEIT}
_MOVES = {(move.kind.value, move.card or 0, move.amount, move.to or 0): move for move in KNOWN_MOVES}
_TRUMPS = Memo(lambda number: suit_numbered(number) if number else None)


def _move(message: game.Move) -> Move:
    known = _MOVES.get((message.kind, message.card, message.amount, message.to_seat))
    if known:
        return known
    card = card_numbered(message.card) if message.card else None
    return foreign_move(message.SerializeToString(), card, message.amount)


def _turn(data: bytes) -> Turn:
    message = game.Turn.FromString(data)
    return Turn(message.seat, _move(message.move))


def _rules(data: bytes) -> Rules:
    """Unlike stored rules, these are not checked: a bot plays on under a newer referee's presets and values."""
    message = game.Rules.FromString(data)
    return Rules(message.preset, **{name: getattr(message, name) for name in SWITCHES})


def _seat_state(data: bytes) -> SeatState:
    message = game.SeatState.FromString(data)
    return SeatState(**{name: getattr(message, name) for name in SeatState._fields})


def _cards(data: bytes) -> tuple[Card, ...]:
    """From packed varints: seven bits to a byte, lowest first, where the top bit says that more follow."""
    cards = []
    number = shift = 0
    for byte in data:
        number |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            cards.append(card_numbered(number))
            number = shift = 0
    return tuple(cards)


# As functions for `map`, which then runs no Python code for a value that it has met before.
_known_move = Memo(lambda data: _move(game.Move.FromString(data))).__getitem__
_known_turn = Memo(_turn).__getitem__
_known_rules = Memo(_rules).__getitem__
_known_seat = Memo(_seat_state).__getitem__
_known_cards = Memo(_cards).__getitem__  # for a few cards; hands are too many to remember
_deck_card = {int(card): card for card in DECK}.__getitem__


@lru_cache(maxsize=1024)  # twice the matches that a referee plays at once
def _sheet(data: bytes) -> Sheet:
    message = _Sheet.FromString(data)
    seats = tuple(map(_known_seat, message.seats[:]))
    return Sheet(_known_rules(message.rules), message.deal, message.dealer, seats=seats)


def decode_frame(data: bytes) -> Any:
    """The Frame of a PlayResponse. Its views and results are translated by what follows."""
    return _PlayResponse.FromString(data).frame


# The fields that many decisions never need. Reading them all at once made a long run take 1.1 times as long.
_READ_WHEN_WANTED: dict[str, Callable[[Any], object]] = {
    "sheet": lambda message: _sheet(message.sheet),
    "declarer": lambda message: message.declarer,
    "contract": lambda message: message.contract,
    "talon": lambda message: _known_cards(message.talon),
    "shown": lambda message: _known_cards(message.shown),
    "points": lambda message: tuple(message.points[:]),
    "history": lambda message: tuple(map(_known_turn, message.history[:])),
}


class _WireView(View):
    """A View that keeps its message, and fills in each missing field when it is first wanted."""

    __slots__ = ("_message",)
    _message: Any
    __hash__ = View.__hash__

    def __getattr__(self, name: str) -> Any:
        if name not in _READ_WHEN_WANTED:
            raise AttributeError(f"'View' object has no attribute {name!r}", name=name, obj=self)
        value = _READ_WHEN_WANTED[name](self._message)
        setattr(self, name, value)
        return value

    def __eq__(self, other: object) -> bool:
        return copy(self) == other  # a copy is a plain View


def decode_view(message: Any, seed: int = 0) -> View:
    view = _WireView.__new__(_WireView)
    view._message = message
    view.seat = message.seat
    view.phase = _PHASES.get(message.phase) or Phase.UNKNOWN
    view.trump = _TRUMPS[message.trump]
    try:
        view.hand = tuple(map(_deck_card, message.hand))  # each card of the deck takes one byte
    except KeyError:
        view.hand = _cards(message.hand)
    view.trick = _known_cards(message.trick)
    view.legal = tuple(map(_known_move, message.legal[:]))  # a slice is read in one call, not item by item
    view.seed = seed
    view._rng = None
    view._note = ""
    return view


def decode_deal_result(result: Any) -> DealResult:
    return DealResult(decode_view(result.view), tuple(result.scores))


def decode_match_result(result: Any) -> MatchResult:
    return MatchResult(
        seat=result.seat,
        totals=tuple(result.totals),
        places=tuple(result.places),
        end=_ENDS.get(result.end, End.UNKNOWN),
    )
