"""Checks a bot's reply against the frame that it answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from google.protobuf.message import DecodeError

from arena.game.moves import Move
from arena.game.notes import as_note
from arena.game.record import FaultKind
from arena.protocol import MAX_REQUEST_BYTES
from arena.protocol.v1.referee_pb2 import Answer, PlayRequest
from arena.referee.play import Failure, Question

_BYTES_QUOTED = 60
_LARGEST_VALUE = 1e6  # points


@dataclass(slots=True, kw_only=True)
class CheckedReply:
    moves: Sequence[Move] = ()  # for the frame's first decisions
    failure: Failure | None = None
    culprit: Question | None = None  # the decision that caused the failure, if the reply shows which


def no_reply(limit_s: float) -> Failure:
    return Failure(FaultKind.TIMEOUT, f"gave no answer within {limit_s:g} s")


def check_reply(message: bytes | None, frame: Sequence[Question], last_answered: Sequence[Question]) -> CheckedReply:
    """`message` is None if the stream ended. `last_answered` are the decisions of the reply before this one."""
    request = _parse(message)
    if isinstance(request, Failure):
        return CheckedReply(failure=request)
    answers = request.reply.answers[: len(frame) + 1]  # one answer too many is enough to show the fault
    if frame and not answers:
        failure = _protocol_failure("replied without answering the frame's first decision")
        return CheckedReply(failure=failure, culprit=frame[0])
    moves: list[Move] = []
    for question, answer in zip(frame, answers, strict=False):
        if answer.decision_id != question.id:
            break
        question.note = as_note(answer.note) if answer.note else ""
        legal = question.view.legal
        if question.values is not None:
            question.values = _values_in(answer, legal)
        try:
            moves.append(legal[answer.move_index])
        except IndexError:
            detail = f"chose none of the {len(legal)} legal moves"
            failure = Failure(FaultKind.ILLEGAL, detail, answer=f"index {answer.move_index}")
            return CheckedReply(moves=moves, failure=failure, culprit=question)
    if len(moves) == len(answers):
        return CheckedReply(moves=moves)
    return _check_stray_answer(answers[len(moves)], moves, frame, last_answered)


def _values_in(answer: Answer, legal: Sequence[Move]) -> dict[Move, float]:
    """They decide nothing, so one that makes no sense is only left out."""
    given = ((move, answer.values[index]) for index, move in enumerate(legal) if index in answer.values)
    return {move: value for move, value in given if abs(value) <= _LARGEST_VALUE}


def check_unasked(message: bytes | None, last_answered: Sequence[Question]) -> CheckedReply:
    """A message that came while no frame was open is always a failure."""
    reply = check_reply(message, frame=(), last_answered=last_answered)
    return reply if reply.failure else CheckedReply(failure=_protocol_failure("replied twice"))


def _parse(message: bytes | None) -> PlayRequest | Failure:
    if message is None:
        return Failure(FaultKind.CRASH, "lost its connection")
    if len(message) > MAX_REQUEST_BYTES:
        return _protocol_failure("sent a message over the limit of 1 MiB", answer=f"{len(message):,} bytes")
    try:
        request = PlayRequest.FromString(message)
    except DecodeError:
        request = PlayRequest()
    if not request.HasField("reply"):
        quoted = repr(message[:_BYTES_QUOTED])
        return _protocol_failure("sent something other than a PlayRequest with a Reply", answer=quoted)
    return request


def _check_stray_answer(
    stray: Answer, moves: Sequence[Move], frame: Sequence[Question], last_answered: Sequence[Question]
) -> CheckedReply:
    """`stray` follows the good answers, which gave `moves`, and is not for the decision that was due."""
    quoted = f"index {stray.move_index} for decision {stray.decision_id}"
    answered, unanswered = frame[: len(moves)], frame[len(moves) :]
    for question in (*answered, *last_answered):
        if question.id == stray.decision_id:
            failure = _protocol_failure("answered a decision twice", answer=quoted)
            return CheckedReply(moves=moves, failure=failure, culprit=question)
    culprit = None
    if unanswered:
        culprit = unanswered[0]
    elif answered:
        culprit = answered[-1]
    failure = _protocol_failure("answered a decision other than the one that was due", answer=quoted)
    return CheckedReply(moves=moves, failure=failure, culprit=culprit)


def _protocol_failure(detail: str, answer: str = "") -> Failure:
    return Failure(FaultKind.PROTOCOL, detail, answer=answer)
