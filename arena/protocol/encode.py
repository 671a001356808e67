"""From the game to bytes on the wire.

Building a message afresh costs more than the rest of a decision. Serialised messages merge when they are joined,
so each part is serialised once, by the generated code, and a view is a join of parts. Parts are found in short lists
where possible, since a referee with hundreds of matches finds a large memo gone from the processor's cache.
With the generated code alone, the demo took 1.3 times as long, and a long run 1.7 times.
"""

import struct
from collections.abc import Iterable
from functools import lru_cache

from arena.game.cards import DECK_POINTS, Suit
from arena.game.moves import HIGHEST_BID, KNOWN_MOVES, KNOWN_TURNS, Move, Turn
from arena.game.sheet import Sheet
from arena.game.view import DealResult, MatchResult, View
from arena.protocol.memo import Memo
from arena.protocol.v1 import game_pb2 as game
from arena.protocol.v1 import referee_pb2 as referee
from arena.protocol.wire import FIXED_64, LENGTH_PREFIXED, VARINT, heads, nested, tag

_MOST_POINTS = DECK_POINTS + sum(suit.marriage for suit in Suit)


def move_message(move: Move) -> game.Move:
    return game.Move(kind=move.kind, card=move.card, amount=move.amount, to_seat=move.to)  # type: ignore[arg-type]


def _legal_part(move: Move) -> bytes:
    return game.View(legal=[move_message(move)]).SerializeToString()


def _history_part(turn: Turn) -> bytes:
    message = game.Turn(seat=turn.seat, move=move_message(turn.move))
    return game.View(history=[message]).SerializeToString()


# The parts of a Sheet
_RULES = Memo(lambda rules: game.Sheet(rules=rules.to_json()).SerializeToString())
_DEAL = Memo(lambda numbers: game.Sheet(deal=numbers[0], dealer=numbers[1]).SerializeToString())
_SEAT = Memo(lambda state: game.Sheet(seats=[state._asdict()]).SerializeToString())

# The parts of a View
_CONTRACT = [game.View(contract=amount).SerializeToString() for amount in range(HIGHEST_BID + 1)]
_POINTS = [game.View(points=[points]).SerializeToString() for points in range(_MOST_POINTS + 1)]
_LEGAL = [_legal_part(move) for move in KNOWN_MOVES]  # by the move's number
_HISTORY = [_history_part(turn) for turn in KNOWN_TURNS]  # by the turn's number
# The tags of the fields whose numbers are all below 128, and so take one byte each.
_SEAT_TAG = tag(game.View.SEAT_FIELD_NUMBER, VARINT)
_PHASE_TAG = tag(game.View.PHASE_FIELD_NUMBER, VARINT)
_DECLARER_TAG = tag(game.View.DECLARER_FIELD_NUMBER, VARINT)
_TRUMP_TAG = tag(game.View.TRUMP_FIELD_NUMBER, VARINT)
_HAND_TAG = tag(game.View.HAND_FIELD_NUMBER, LENGTH_PREFIXED)
_TRICK_TAG = tag(game.View.TRICK_FIELD_NUMBER, LENGTH_PREFIXED)
_TALON_TAG = tag(game.View.TALON_FIELD_NUMBER, LENGTH_PREFIXED)
_SHOWN_TAG = tag(game.View.SHOWN_FIELD_NUMBER, LENGTH_PREFIXED)

# The parts of a Decision
_ID_TAG = tag(referee.Decision.ID_FIELD_NUMBER, FIXED_64)
_MATCH_ID_TAG = tag(referee.Decision.MATCH_ID_FIELD_NUMBER, FIXED_64)
_SEED_TAG = tag(referee.Decision.SEED_FIELD_NUMBER, FIXED_64)
_three_tagged_numbers = struct.Struct("<BQBQBQ").pack
_VIEW_HEAD = heads(referee.Decision.VIEW_FIELD_NUMBER)
_DECISION_HEAD = heads(referee.Frame.DECISIONS_FIELD_NUMBER)

_TIME_LIMIT = Memo(lambda seconds: referee.Frame(time_limit_ms=round(seconds * 1000)).SerializeToString())


@lru_cache(maxsize=1024)  # twice the matches that a referee plays at once
def _sheet_part(sheet: Sheet) -> bytes:
    seats = b"".join([_SEAT[state] for state in sheet.seats])
    return nested(game.View.SHEET_FIELD_NUMBER, _RULES[sheet.rules] + _DEAL[sheet.deal, sheet.dealer] + seats)


def encode_view(view: View) -> bytes:
    # fmt: off
    small_numbers = [
        _SEAT_TAG, view.seat,
        _PHASE_TAG, view.phase,
        _DECLARER_TAG, view.declarer,
        _TRUMP_TAG, view.trump or 0,
        _HAND_TAG, len(view.hand), *view.hand,
        _TRICK_TAG, len(view.trick), *view.trick,
        _TALON_TAG, len(view.talon), *view.talon,
    ]
    # fmt: on
    if view.shown:
        small_numbers += (_SHOWN_TAG, len(view.shown), *view.shown)
    parts = [_sheet_part(view.sheet), bytes(small_numbers), _CONTRACT[view.contract]]
    for points in view.points:
        parts.append(_POINTS[points])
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


WANTS_VALUES = referee.Frame(wants_values=True).SerializeToString()  # a part too


def encode_frame(parts: Iterable[bytes], limit_s: float) -> bytes:
    """A whole PlayResponse."""
    return nested(referee.PlayResponse.FRAME_FIELD_NUMBER, b"".join([*parts, _TIME_LIMIT[limit_s]]))
