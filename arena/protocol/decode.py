"""From bytes on the wire to the game.

Reading a message field by field is slow in Python, and the same moves, turns and score sheets recur. So frames are
parsed with a copy of the schema in which those fields stay bytes, and each distinct value is translated once.
"""

from functools import lru_cache
from operator import attrgetter
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from arena.game.cards import DECK, Suit
from arena.game.moves import TURNS, Kind, Move, Turn
from arena.game.rules import SWITCHES, Rules
from arena.game.sheet import Sheet
from arena.game.view import DealResult, End, MatchResult, Phase, View
from arena.protocol.memo import Memo
from arena.protocol.v1 import game_pb2 as game
from arena.protocol.v1 import referee_pb2 as referee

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


_legal = Memo(lambda data: _move(game.Move.FromString(data))).__getitem__
_history = Memo(lambda data: _turn(game.Turn.FromString(data))).__getitem__
_known_rules = Memo(lambda data: _rules(game.Rules.FromString(data))).__getitem__
_card = _CARDS.__getitem__
_few_cards = Memo(lambda data: tuple(map(_card, data))).__getitem__


@lru_cache(maxsize=2048)
def _sheet(data: bytes) -> Sheet:
    message = _Sheet.FromString(data)
    totals, bombs = zip(*[(seat.total, seat.bombs) for seat in message.seats], strict=True)
    return Sheet(_known_rules(message.rules), message.deal, message.dealer, totals, bombs)


def decode_frame(data: bytes) -> Any:
    """The Frame of a PlayResponse. Its views and results are translated by what follows."""
    return _PlayResponse.FromString(data).frame


class WireView(View):
    """A view that reads from its message on demand all but what nearly every decision needs."""

    __slots__ = ("_history", "_message", "_sheet")

    def __init__(self, message: Any, seed: int = 0) -> None:
        self.phase = _PHASES.get(message.phase) or Phase.UNKNOWN
        self.trump = _SUITS[message.trump]
        self.hand = tuple(map(_card, message.hand))
        self.trick = _few_cards(message.trick)
        self.legal = tuple(map(_legal, message.legal[:]))  # a slice is read in one call, not item by item
        self.seed, self._rng, self._message = seed, None, message
        self._sheet: Sheet | None = None
        self._history: tuple[Turn, ...] | None = None

    @property
    def sheet(self) -> Sheet:  # type: ignore[override]
        if self._sheet is None:
            self._sheet = _sheet(self._message.sheet)
        return self._sheet

    @property
    def history(self) -> tuple[Turn, ...]:  # type: ignore[override]
        if self._history is None:
            self._history = tuple(map(_history, self._message.history[:]))
        return self._history

    seat: Any = property(attrgetter("_message.seat"))
    declarer: Any = property(attrgetter("_message.declarer"))
    contract: Any = property(attrgetter("_message.contract"))
    talon: Any = property(lambda self: _few_cards(self._message.talon))
    shown: Any = property(lambda self: _few_cards(self._message.shown))
    points: Any = property(lambda self: tuple(self._message.points))


def decode_deal_result(result: Any) -> DealResult:
    return DealResult(WireView(result.view), tuple(result.scores))


def decode_match_result(result: Any) -> MatchResult:
    end = End[referee.End.Name(result.end).removeprefix("END_")]
    return MatchResult(result.seat, tuple(result.totals), tuple(result.places), end)
