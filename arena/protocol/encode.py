"""From the game to bytes on the wire.

Building a message afresh costs more than the rest of a decision. Serialised messages merge when they are joined,
so each part is serialised once, by the generated code, and a view is a join of parts.
"""

import struct
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import lru_cache

from arena.game.cards import Card, Suit
from arena.game.moves import TURNS, Move
from arena.game.rules import Rules
from arena.game.sheet import Sheet
from arena.game.view import DealResult, MatchResult, Phase, View
from arena.protocol.memo import Memo
from arena.protocol.v1 import game_pb2 as game
from arena.protocol.v1 import referee_pb2 as referee


@lru_cache(maxsize=8192)
def _head(field: int, length: int) -> bytes:
    """The tag and length that precede a nested message or a packed list, for fields numbered below 16."""
    head = [field << 3 | 2]
    while length > 0x7F:
        head.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*head, length])


def _nested(field: int, body: bytes) -> bytes:
    return _head(field, len(body)) + body


def move_message(move: Move) -> game.Move:
    return game.Move(kind=move.kind, card=move.card, amount=move.amount, to_seat=move.to)  # type: ignore[arg-type]


@lru_cache(maxsize=16)
def _rules(rules: Rules) -> game.Rules:
    return game.Rules(**asdict(rules))


@lru_cache(maxsize=2048)
def _sheet(sheet: Sheet) -> bytes:
    message = game.Sheet(rules=_rules(sheet.rules), deal=sheet.deal, dealer=sheet.dealer)
    for total, bombs in zip(sheet.totals, sheet.bombs, strict=True):
        message.seats.add(total=total, bombs=bombs)
    return _nested(game.View.SHEET_FIELD_NUMBER, message.SerializeToString())


@lru_cache(maxsize=8192)
def _state(seat: int, phase: Phase, declarer: int, contract: int, trump: Suit | None) -> bytes:
    view = game.View(seat=seat, phase=phase, declarer=declarer, contract=contract, trump=trump)  # type: ignore[arg-type]
    return view.SerializeToString()


_points = Memo(lambda points: game.View(points=points).SerializeToString()).__getitem__
_LEGAL = {move: game.View(legal=[move_message(move)]).SerializeToString() for move in TURNS[0]}
_HISTORY = {
    turn: game.View(history=[game.Turn(seat=turn.seat, move=move_message(move))]).SerializeToString()
    for turns in TURNS
    for move, turn in turns.items()
}
_legal, _history = _LEGAL.__getitem__, _HISTORY.__getitem__
# Hands are too many to remember. A card's number is below 128, so a packed list of cards is one byte a card.
_HAND = [b"", *(_head(game.View.HAND_FIELD_NUMBER, cards) for cards in range(1, 25))]


def _cards(field: str) -> Callable[[tuple[Card, ...]], bytes]:
    return Memo(lambda cards: game.View(**{field: cards}).SerializeToString()).__getitem__


_trick, _talon, _shown = map(_cards, ("trick", "talon", "shown"))
_FIXED = struct.Struct("<BQBQBQ").pack
_ID, _MATCH_ID, _SEED = (
    referee.Decision.DESCRIPTOR.fields_by_name[name].number << 3 | 1 for name in ("id", "match_id", "seed")
)
_VIEW, _DECISIONS = referee.Decision.VIEW_FIELD_NUMBER, referee.Frame.DECISIONS_FIELD_NUMBER


def encode_view(view: View) -> bytes:
    hand = view.hand
    return b"".join(
        [
            _sheet(view.sheet),
            _state(view.seat, view.phase, view.declarer, view.contract, view.trump),
            _HAND[len(hand)],
            bytes(hand),
            _trick(view.trick),
            _talon(view.talon),
            _shown(view.shown),
            _points(view.points),
            *map(_history, view.history),
            *map(_legal, view.legal),
        ]
    )


def encode_decision(decision_id: int, match_id: int, view: View) -> bytes:
    """A part for `encode_frame`, like the two below."""
    body = encode_view(view)
    body = _FIXED(_ID, decision_id, _MATCH_ID, match_id, _SEED, view.seed) + _head(_VIEW, len(body)) + body
    return _head(_DECISIONS, len(body)) + body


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
