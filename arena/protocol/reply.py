"""A bot's reply as bytes. It is joined from parts, as in `encode.py`."""

from collections.abc import Iterable, Mapping

from arena.game.notes import as_note
from arena.protocol.memo import Memo
from arena.protocol.v1.referee_pb2 import Answer, PlayRequest, Reply
from arena.protocol.wire import nested

_ID_BYTES = 8


def _answer_up_to_its_id(move_index: int) -> bytes:
    """Fields may come in any order, so the id goes last."""
    index = Answer(move_index=move_index).SerializeToString()
    any_id = Answer(decision_id=1).SerializeToString()
    return nested(Reply.ANSWERS_FIELD_NUMBER, index + any_id)[:-_ID_BYTES]


_UP_TO_ID = Memo(_answer_up_to_its_id)


def encode_answer(
    decision_id: int, move_index: int, note: str = "", values: Mapping[int, float] | None = None
) -> bytes:
    if note or values:
        answer = Answer(decision_id=decision_id, move_index=move_index, note=as_note(note), values=values)
        return nested(Reply.ANSWERS_FIELD_NUMBER, answer.SerializeToString())
    return _UP_TO_ID[move_index] + decision_id.to_bytes(_ID_BYTES, "little")


def encode_reply(answers: Iterable[bytes]) -> bytes:
    """A whole PlayRequest."""
    return nested(PlayRequest.REPLY_FIELD_NUMBER, b"".join(answers))
