"""From the game to bytes on the wire.

Building a message afresh costs more than the rest of a decision. Serialised messages merge when they are joined,
so each part is serialised once, by the generated code, and a view is a join of parts.
"""

import struct
from collections.abc import Iterable
from dataclasses import asdict
from functools import lru_cache, partial

from google.protobuf.message import Message

from arena.game.moves import Move
from arena.game.sheet import Sheet
from arena.game.view import DealResult, MatchResult, View
from arena.protocol.memo import Memo
from arena.protocol.v1 import game_pb2 as game
from arena.protocol.v1 import referee_pb2 as referee


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)


def _head(field: int, length: int) -> bytes:
    """The tag and length that precede a nested message or a packed list."""
    return _varint(field << 3 | 2) + _varint(length)


def _heads(field: int) -> Memo[bytes]:
    return Memo(partial(_head, field))


def _nested(field: int, body: bytes) -> bytes:
    return _head(field, len(body)) + body


def move_message(move: Move) -> game.Move:
    return game.Move(kind=move.kind, card=move.card, amount=move.amount, to_seat=move.to)  # type: ignore[arg-type]


def _parts(message: type[Message], *fields: str) -> Memo[bytes]:
    """By their values, these fields of the message, serialised."""
    return Memo(lambda values: message(**dict(zip(fields, values, strict=True))).SerializeToString())


def _cards(field: str) -> Memo[bytes]:
    return Memo(lambda cards: game.View(**{field: cards}).SerializeToString())


_RULES = Memo(lambda rules: game.Sheet(rules=asdict(rules)).SerializeToString())
_DEAL = _parts(game.Sheet, "deal", "dealer")
_SEATS = Memo(lambda seat: game.Sheet(seats=[game.SeatState(total=seat[0], bombs=seat[1])]).SerializeToString())
_STATE = _parts(game.View, "seat", "phase", "declarer", "contract", "trump")
_TRICK, _TALON, _SHOWN = map(_cards, ("trick", "talon", "shown"))
_legal = Memo(lambda move: game.View(legal=[move_message(move)]).SerializeToString()).__getitem__
_turn = Memo(
    lambda turn: game.View(history=[game.Turn(seat=turn.seat, move=move_message(turn.move))]).SerializeToString()
).__getitem__
# Hands and points are too many to remember whole. A card's number is below 128, so it takes one byte.
_HAND, _POINTS = _heads(game.View.HAND_FIELD_NUMBER), _heads(game.View.POINTS_FIELD_NUMBER)
_number = Memo(_varint).__getitem__
_FIXED = struct.Struct("<BQBQBQ").pack
_ID, _MATCH_ID, _SEED = (
    referee.Decision.DESCRIPTOR.fields_by_name[name].number << 3 | 1 for name in ("id", "match_id", "seed")
)
_VIEW, _DECISION = _heads(referee.Decision.VIEW_FIELD_NUMBER), _heads(referee.Frame.DECISIONS_FIELD_NUMBER)


@lru_cache(maxsize=1024)
def _sheet(sheet: Sheet) -> bytes:
    seats = b"".join(map(_SEATS.__getitem__, zip(sheet.totals, sheet.bombs, strict=True)))
    return _nested(game.View.SHEET_FIELD_NUMBER, _RULES[sheet.rules] + _DEAL[sheet.deal, sheet.dealer] + seats)


def encode_view(view: View) -> bytes:
    hand, points = view.hand, b"".join(map(_number, view.points))
    return b"".join(
        [
            _sheet(view.sheet),
            _STATE[view.seat, view.phase, view.declarer, view.contract, view.trump],
            _HAND[len(hand)],
            bytes(hand),
            _TRICK[view.trick],
            _TALON[view.talon],
            _SHOWN[view.shown],
            _POINTS[len(points)],
            points,
            *map(_turn, view.history),
            *map(_legal, view.legal),
        ]
    )


def encode_decision(decision_id: int, match_id: int, view: View) -> bytes:
    """A part for `encode_frame`, like the two below."""
    body = encode_view(view)
    head = _FIXED(_ID, decision_id, _MATCH_ID, match_id, _SEED, view.seed) + _VIEW[len(body)]
    return _DECISION[len(head) + len(body)] + head + body


def encode_deal_result(match_id: int, result: DealResult) -> bytes:
    body = referee.DealResult(match_id=match_id, scores=result.scores).SerializeToString()
    body += _nested(referee.DealResult.VIEW_FIELD_NUMBER, encode_view(result.view))
    return _nested(referee.Frame.DEAL_RESULTS_FIELD_NUMBER, body)


def encode_match_result(match_id: int, result: MatchResult) -> bytes:
    message = referee.MatchResult(
        match_id=match_id, seat=result.seat, totals=result.totals, places=result.places, end=f"END_{result.end.name}"
    )
    return _nested(referee.Frame.MATCH_RESULTS_FIELD_NUMBER, message.SerializeToString())


def encode_frame(parts: Iterable[bytes], limit_s: float) -> bytes:
    """A whole PlayResponse."""
    limit = referee.Frame(time_limit_ms=round(limit_s * 1000)).SerializeToString()
    return _nested(referee.PlayResponse.FRAME_FIELD_NUMBER, b"".join([*parts, limit]))
