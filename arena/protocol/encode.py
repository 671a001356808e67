"""From the game to bytes on the wire.

Building a message afresh costs more than the rest of a decision. Serialised messages merge when they are joined,
so each part is serialised once, by the generated code, and a view is a join of parts.
"""

import struct
from collections.abc import Iterable

from google.protobuf.message import Message

from arena.game.moves import KNOWN_MOVES, KNOWN_TURNS, Move, Turn
from arena.game.sheet import Sheet
from arena.game.view import DealResult, MatchResult, View
from arena.protocol.memo import Memo
from arena.protocol.v1 import game_pb2 as game
from arena.protocol.v1 import referee_pb2 as referee
from arena.protocol.wire import FIXED_64, heads, nested, tag, varint

_MOST_SHEETS = 2048


def move_message(move: Move) -> game.Move:
    return game.Move(kind=move.kind, card=move.card, amount=move.amount, to_seat=move.to)  # type: ignore[arg-type]


def _parts(message: type[Message], *fields: str) -> Memo[bytes]:
    """By their values, these fields of the message, serialised."""
    return Memo(lambda values: message(**dict(zip(fields, values, strict=True))).SerializeToString())


def _cards(field: str) -> Memo[bytes]:
    return Memo(lambda cards: game.View(**{field: cards}).SerializeToString())


def _legal_part(move: Move) -> bytes:
    return game.View(legal=[move_message(move)]).SerializeToString()


def _history_part(turn: Turn) -> bytes:
    message = game.Turn(seat=turn.seat, move=move_message(turn.move))
    return game.View(history=[message]).SerializeToString()


# The parts of a Sheet
_RULES = Memo(lambda rules: game.Sheet(rules=rules.to_json()).SerializeToString())
_DEAL = _parts(game.Sheet, "deal", "dealer")
_SEAT = Memo(lambda state: game.Sheet(seats=[state._asdict()]).SerializeToString())

# The parts of a View
_STATE = _parts(game.View, "seat", "phase", "declarer", "contract", "trump")
_TRICK = _cards("trick")
_TALON = _cards("talon")
_SHOWN = _cards("shown")
_LEGAL = [_legal_part(move) for move in KNOWN_MOVES]  # by the move's number
_HISTORY = [_history_part(turn) for turn in KNOWN_TURNS]  # by the turn's number
# Hands and points are too many to remember whole. A card's number is below 128, so it takes one byte.
_HAND_HEAD = heads(game.View.HAND_FIELD_NUMBER)
_POINTS_HEAD = heads(game.View.POINTS_FIELD_NUMBER)
_number = Memo(varint).__getitem__
# By the sheet's id, since hashing its value took 15 times as long as hashing an id. Each entry keeps its sheet alive,
# so that the id is not used again.
_SHEETS: dict[int, tuple[Sheet, bytes]] = {}

# The parts of a Decision
_ID_TAG = tag(referee.Decision.ID_FIELD_NUMBER, FIXED_64)
_MATCH_ID_TAG = tag(referee.Decision.MATCH_ID_FIELD_NUMBER, FIXED_64)
_SEED_TAG = tag(referee.Decision.SEED_FIELD_NUMBER, FIXED_64)
_three_tagged_numbers = struct.Struct("<BQBQBQ").pack
_VIEW_HEAD = heads(referee.Decision.VIEW_FIELD_NUMBER)
_DECISION_HEAD = heads(referee.Frame.DECISIONS_FIELD_NUMBER)


def _remember_sheet(sheet: Sheet) -> tuple[Sheet, bytes]:
    seats = b"".join([_SEAT[state] for state in sheet.seats])
    body = _RULES[sheet.rules] + _DEAL[sheet.deal, sheet.dealer] + seats
    if len(_SHEETS) >= _MOST_SHEETS:
        _SHEETS.clear()
    entry = (sheet, nested(game.View.SHEET_FIELD_NUMBER, body))
    _SHEETS[id(sheet)] = entry
    return entry


def encode_view(view: View) -> bytes:
    _, sheet = _SHEETS.get(id(view.sheet)) or _remember_sheet(view.sheet)
    points = b"".join(map(_number, view.points))
    parts = [
        sheet,
        _STATE[view.seat, view.phase, view.declarer, view.contract, view.trump],
        _HAND_HEAD[len(view.hand)],
        bytes(view.hand),
        _TRICK[view.trick],
        _TALON[view.talon],
        _SHOWN[view.shown],
        _POINTS_HEAD[len(points)],
        points,
    ]
    for turn in view.history:
        parts.append(_HISTORY[turn.number])
    for move in view.legal:
        parts.append(_LEGAL[move.number])
    return b"".join(parts)


def encode_decision(decision_id: int, match_id: int, view: View) -> bytes:
    """A part for `encode_frame`, like the two below."""
    body = encode_view(view)
    numbers = _three_tagged_numbers(_ID_TAG, decision_id, _MATCH_ID_TAG, match_id, _SEED_TAG, view.seed)
    head = numbers + _VIEW_HEAD[len(body)]
    return _DECISION_HEAD[len(head) + len(body)] + head + body


def encode_deal_result(match_id: int, result: DealResult) -> bytes:
    body = referee.DealResult(match_id=match_id, scores=result.scores).SerializeToString()
    body += nested(referee.DealResult.VIEW_FIELD_NUMBER, encode_view(result.view))
    return nested(referee.Frame.DEAL_RESULTS_FIELD_NUMBER, body)


def encode_match_result(match_id: int, result: MatchResult) -> bytes:
    message = referee.MatchResult(
        match_id=match_id, seat=result.seat, totals=result.totals, places=result.places, end=f"END_{result.end.name}"
    )
    return nested(referee.Frame.MATCH_RESULTS_FIELD_NUMBER, message.SerializeToString())


def encode_frame(parts: Iterable[bytes], limit_s: float) -> bytes:
    """A whole PlayResponse."""
    limit = referee.Frame(time_limit_ms=round(limit_s * 1000)).SerializeToString()
    return nested(referee.PlayResponse.FRAME_FIELD_NUMBER, b"".join([*parts, limit]))
