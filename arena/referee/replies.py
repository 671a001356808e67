"""Checks a bot's reply against the frame that it answers."""

from collections.abc import Sequence
from typing import NamedTuple

from google.protobuf.message import DecodeError

from arena.game.moves import Move
from arena.game.record import FaultKind
from arena.protocol import MAX_REQUEST_BYTES
from arena.protocol.v1.referee_pb2 import PlayRequest
from arena.referee.play import Failure, Question


class Verdict(NamedTuple):
    moves: Sequence[Move] = ()  # for the frame's first decisions
    failure: Failure | None = None
    culprit: Question | None = None  # the decision that caused the failure, if the reply shows which


def _broken(detail: str, answer: str = "") -> Failure:
    return Failure(FaultKind.PROTOCOL, detail, answer)


def check_reply(data: bytes | None, frame: Sequence[Question], earlier: Sequence[Question]) -> Verdict:
    """`data` is None if the stream ended; `earlier` are the decisions that the last reply answered."""
    if data is None:
        return Verdict(failure=Failure(FaultKind.CRASH, "lost its connection"))
    if len(data) > MAX_REQUEST_BYTES:
        return Verdict(failure=_broken("sent a message over the limit of 1 MiB", f"{len(data):,} bytes"))
    try:
        request = PlayRequest.FromString(data)
    except DecodeError:
        request = PlayRequest()
    if not request.HasField("reply"):
        return Verdict(failure=_broken("sent something other than a PlayRequest with a Reply", repr(data[:60])))
    answers = request.reply.answers[: len(frame) + 1]
    if frame and not answers:
        return Verdict((), _broken("replied without answering the frame's first decision"), frame[0])
    moves: list[Move] = []
    for question, answer in zip(frame, answers, strict=False):
        if answer.decision_id != question.id:
            break
        try:
            moves.append(question.view.legal[answer.move_index])
        except IndexError:
            detail = f"chose none of the {len(question.view.legal)} legal moves"
            return Verdict(moves, Failure(FaultKind.ILLEGAL, detail, f"index {answer.move_index}"), question)
    if len(moves) == len(answers):
        return Verdict(moves)
    stray = answers[len(moves)]
    quoted = f"index {stray.move_index} for decision {stray.decision_id}"
    for question in (*frame[: len(moves)], *earlier):
        if question.id == stray.decision_id:
            return Verdict(moves, _broken("answered a decision twice", quoted), question)
    culprit = frame[min(len(moves), len(frame) - 1)] if frame else None
    return Verdict(moves, _broken("answered a decision other than the one that was due", quoted), culprit)
