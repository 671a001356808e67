"""From bytes on the wire to the game.

Reading a message field by field is slow in Python, and the same moves, turns and score sheets recur. So frames are
parsed with a copy of the schema in which those fields stay bytes, and each distinct value is translated once.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Generic, TypeVar

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from arena.game.cards import DECK, Card, Suit
from arena.game.moves import TURNS, Kind, Move, Turn
from arena.game.rules import SWITCHES, Rules
from arena.game.sheet import Sheet
from arena.game.view import DealResult, End, MatchResult, Phase, View
from arena.protocol.v1 import game_pb2 as game
from arena.protocol.v1 import referee_pb2 as referee

T = TypeVar("T")
_PACKED_CARDS = {"View.hand", "View.talon", "View.shown", "View.trick"}  # one byte a card
_KEPT_AS_BYTES = {"View.sheet", "View.history", "View.legal", "Sheet.rules", *_PACKED_CARDS}


def _shallow_types(*names: str) -> list[Any]:
    pool = descriptor_pool.DescriptorPool()
    for module in (game, referee):
        file = descriptor_pb2.FileDescriptorProto.FromString(module.DESCRIPTOR.serialized_pb)
        for message in file.message_type:
            for field in message.field:
                if (name := f"{message.name}.{field.name}") in _KEPT_AS_BYTES:
                    field.type = field.TYPE_BYTES
                    field.ClearField("type_name")
                    if name in _PACKED_CARDS:
                        field.label = field.LABEL_OPTIONAL
        pool.Add(file)
    return [message_factory.GetMessageClass(pool.FindMessageTypeByName(f"{file.package}.{name}")) for name in names]


_PlayResponse, _Sheet = _shallow_types("PlayResponse", "Sheet")


class _Memo(dict[bytes, T], Generic[T]):
    def __init__(self, translate: Callable[[bytes], T]) -> None:
        self._translate = translate

    def __missing__(self, data: bytes) -> T:
        self[data] = value = self._translate(data)
        return value


_CARDS: list[Any] = [None, *DECK]
_SUITS = [None, *Suit]
_PHASES = {phase.value: phase for phase in Phase}
_MOVES = {(move.kind.value, move.card or 0, move.amount, move.to or 0): move for move in TURNS[0]}


def _move(message: game.Move) -> Move:
    known = _MOVES.get((message.kind, message.card, message.amount, message.to_seat))
    return known or Move(Kind.UNKNOWN, _CARDS[message.card], message.amount)


def _turn(message: game.Turn) -> Turn:
    move = _move(message.move)
    return TURNS[message.seat].get(move) or Turn(message.seat, move)


def _rules(message: game.Rules) -> Rules:
    return Rules(message.preset, **{name: getattr(message, name) for name in SWITCHES})


_legal = _Memo(lambda data: _move(game.Move.FromString(data))).__getitem__
_history = _Memo(lambda data: _turn(game.Turn.FromString(data))).__getitem__
_known_rules = _Memo(lambda data: _rules(game.Rules.FromString(data))).__getitem__
_card = _CARDS.__getitem__


@lru_cache(maxsize=2048)
def _sheet(data: bytes) -> Sheet:
    message = _Sheet.FromString(data)
    totals, bombs = zip(*[(seat.total, seat.bombs) for seat in message.seats], strict=True)
    return Sheet(_known_rules(message.rules), message.deal, message.dealer, totals, bombs)


@lru_cache(maxsize=4096)
def _few_cards(data: bytes) -> tuple[Card, ...]:
    return tuple(map(_card, data))


def decode_frame(data: bytes) -> Any:
    """The Frame of a PlayResponse. Pass its views and results to the functions below."""
    return _PlayResponse.FromString(data).frame


def decode_view(view: Any, seed: int = 0) -> View:
    return View(
        _sheet(view.sheet),
        view.seat,
        _PHASES.get(view.phase) or Phase.UNKNOWN,
        view.declarer,
        view.contract,
        _SUITS[view.trump],
        tuple(map(_card, view.hand)),
        _few_cards(view.talon),
        _few_cards(view.shown),
        _few_cards(view.trick),
        tuple(view.points[:]),  # a slice is read in one call; iteration goes item by item
        tuple(map(_legal, view.legal[:])),
        lambda: tuple(map(_history, view.history[:])),
        seed,
    )


def decode_deal_result(result: Any) -> DealResult:
    return DealResult(decode_view(result.view), tuple(result.scores))


def decode_match_result(result: Any) -> MatchResult:
    end = End[referee.End.Name(result.end).removeprefix("END_")]
    return MatchResult(result.seat, tuple(result.totals), tuple(result.places), end)
