"""How large a frame is, and what a reply to it means."""

import pytest

from arena.protocol import MAX_REQUEST_BYTES
from arena.referee.players.frame_sizer import FrameSizer
from arena.referee.players.replies import check_reply
from tests.referee.fakes import question, reply


def sizes(seconds_a_decision):
    """Of the first full frames, under a limit of one second."""
    sizer = FrameSizer(move_limit_s=1.0)
    seen = []
    for _ in range(5):
        seen.append(sizer.size)
        sizer.record(asked=sizer.size, answered=sizer.size, seconds=sizer.size * seconds_a_decision)
    return seen


def test_frames_grow_fourfold_until_they_take_a_quarter_of_the_limit():
    assert sizes(0.0) == [1, 4, 16, 64, 256]
    assert sizes(1 / 128) == [1, 4, 16, 32, 32]
    assert sizes(0.9) == [1, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("asked", "answered", "seconds", "size"),
    [
        pytest.param(2, 2, 0.01, 64, id="small and quick"),
        pytest.param(8, 8, 0.5, 4, id="slow"),
        pytest.param(64, 2, 0.01, 8, id="cut short"),
    ],
)
def test_a_frame_shrinks_only_if_it_was_slow_or_cut_short(asked, answered, seconds, size):
    sizer = FrameSizer(move_limit_s=1.0)
    sizer.size = 64
    sizer.record(asked=asked, answered=answered, seconds=seconds)
    assert sizer.size == size


@pytest.mark.parametrize(
    ("message", "kind", "detail", "good_moves", "culprit"),
    [
        pytest.param(None, "crash", "lost its connection", 0, None, id="the stream's end"),
        pytest.param(bytes(MAX_REQUEST_BYTES + 1), "protocol", "over the limit", 0, None, id="huge"),
        pytest.param(b"\xff\xfe", "protocol", "other than a PlayRequest", 0, None, id="garbage"),
        pytest.param(reply(), "protocol", "without answering", 0, 1, id="empty"),
        pytest.param(reply(1, move_index=99), "illegal", "chose none of", 0, 1, id="illegal"),
        pytest.param(reply(1, 1), "protocol", "twice", 1, 1, id="twice in one reply"),
        pytest.param(reply(9), "protocol", "twice", 0, 9, id="again from the last reply"),
        pytest.param(reply(2, 1), "protocol", "other than the one that was due", 0, 1, id="out of order"),
        pytest.param(reply(1, 2, 3), "protocol", "other than the one that was due", 2, 2, id="one too many"),
    ],
)
def test_a_bad_reply_names_its_fault_and_if_it_can_its_decision(message, kind, detail, good_moves, culprit):
    checked = check_reply(message, frame=[question(1), question(2)], last_answered=[question(9)])
    assert checked.failure.kind == kind
    assert detail in checked.failure.detail
    assert len(checked.moves) == good_moves
    assert (checked.culprit.id if checked.culprit else None) == culprit
