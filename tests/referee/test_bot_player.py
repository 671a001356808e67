"""BotPlayer's states, on a fake connection and a fake clock."""

import asyncio

import pytest

from arena.game.moves import OBJECT
from arena.game.view import End, MatchResult
from arena.referee.players.backlog import MAX_RESULTS
from tests.referee.fakes import LIMITS, Rig, reply, settle

RESULT = MatchResult(seat=0, totals=(1000, 0), places=(1, 2), end=End.TARGET)
OVERTIME_S = 0.05


def with_rig(scenario):
    """Makes a test of a coroutine that takes a Rig."""

    async def run():
        rig = Rig()
        await scenario(rig)
        if rig.serving.done():
            rig.serving.result()

    def test():
        asyncio.run(run())

    return test


@with_rig
async def test_a_bot_is_started_only_when_it_has_a_decision(rig):
    await settle()
    assert rig.link.calls == []
    await rig.ask(1)
    assert rig.asked == [1]


@with_rig
async def test_a_frames_time_is_shared_among_its_answers(rig):
    await rig.open_frame(1, 2)
    await rig.pass_time(0.2)
    await rig.answer(1, 2)
    assert [rig.seconds[1], rig.seconds[2]] == pytest.approx([0.1, 0.1])


@with_rig
async def test_what_a_reply_leaves_out_is_asked_first_in_the_next_frame(rig):
    await rig.open_frame(1, 2, 3)
    await rig.ask(4)
    await rig.answer(1)
    assert rig.asked == [2, 3, 4]
    assert list(rig.moves) == [1]


@with_rig
async def test_a_decision_is_forfeited_only_once_its_limit_has_passed(rig):
    await rig.ask(1)
    await rig.pass_time(LIMITS.move - OVERTIME_S)
    assert rig.forfeits == {}
    await rig.pass_time(2 * OVERTIME_S)
    assert rig.forfeits[1].detail == "gave no answer within 1 s"


@with_rig
async def test_a_frame_that_was_only_too_large_costs_nothing(rig):
    await rig.open_frame(1, 2, 3)
    await rig.pass_time(LIMITS.move + OVERTIME_S)
    for number in (2, 3, 1):
        assert rig.asked == [number]
        await rig.answer(number)
    assert sorted(rig.moves) == [1, 2, 3]
    assert rig.forfeits == {}


@with_rig
async def test_a_crash_is_pinned_to_the_decision_that_crashes_again(rig):
    await rig.open_frame(1, 2, 3)
    await rig.hang_up()
    await rig.answer(2)
    await rig.hang_up()
    await rig.answer(1)
    assert list(rig.forfeits) == [3]
    assert sorted(rig.moves) == [1, 2]


@with_rig
async def test_a_crash_that_does_not_recur_costs_the_oldest_decision(rig):
    await rig.open_frame(1, 2, 3)
    await rig.hang_up()
    for number in (2, 3, 1):
        await rig.answer(number)
    assert list(rig.forfeits) == [1]
    assert sorted(rig.moves) == [2, 3]


@with_rig
async def test_the_answers_before_a_wrong_one_count_and_the_rest_are_asked_again(rig):
    await rig.open_frame(1, 2, 3)
    await rig.answer(1, 77)
    assert list(rig.moves) == [1]
    assert list(rig.forfeits) == [2]
    assert rig.asked == [3]
    assert len(rig.link.calls) == 2


@with_rig
async def test_a_second_answer_costs_the_match_that_it_names(rig):
    await rig.ask(1, 2)
    await rig.answer(1)
    await rig.answer(1)
    assert rig.forfeits[1].detail == "answered a decision twice"
    await rig.answer(2)
    assert sorted(rig.moves) == [1, 2]


@with_rig
async def test_a_failure_with_no_decision_open_is_heard_but_costs_nothing(rig):
    await rig.ask(1)
    await rig.answer(1)
    await rig.send(reply())
    assert [failure.detail for failure in rig.failures] == ["replied twice"]
    assert rig.forfeits == {}
    assert rig.link.unused_streams == 0


@with_rig
async def test_a_vote_goes_alone_with_its_own_limit_and_silence_objects(rig):
    await rig.open_frame(1)
    await rig.ask(2)
    await rig.ask(3, vote=True)
    await rig.answer(1)
    assert rig.asked == [3]
    assert rig.frame.time_limit_ms == LIMITS.claim * 1000
    await rig.pass_time(LIMITS.claim + OVERTIME_S)
    assert rig.moves[3] == OBJECT
    assert rig.forfeits == {}
    assert rig.asked == [2]


@with_rig
async def test_a_quick_vote_shares_a_frame_and_gets_its_own_time_after_an_overrun(rig):
    rig.link.quick_votes = True
    await rig.open_frame(1)
    await rig.ask(2, vote=True)
    await rig.ask(3)
    await rig.answer(1)
    assert rig.asked == [2, 3]
    assert rig.frame.time_limit_ms == LIMITS.move * 1000
    await rig.pass_time(LIMITS.move + OVERTIME_S)
    await rig.answer(3)
    assert rig.asked == [2]
    assert rig.frame.time_limit_ms == LIMITS.claim * 1000
    await rig.answer(2)
    assert sorted(rig.moves) == [1, 2, 3]
    assert rig.forfeits == {}


@with_rig
async def test_a_vote_that_is_asked_again_still_goes_alone(rig):
    await rig.open_frame(1)
    await rig.ask(2, vote=True)
    await rig.ask(3)
    await rig.answer(1)
    await rig.answer(1)  # a fault in another match, while the vote is open
    assert rig.asked == [2]
    await rig.pass_time(LIMITS.claim + OVERTIME_S)
    assert rig.asked == [3]


@with_rig
async def test_a_bot_that_comes_back_is_excused_twice_on_one_decision(rig):
    rig.link.returns_in_grace = True
    await rig.ask(1)
    for _ in range(2):
        await rig.hang_up()
        assert rig.asked == [1]
        assert rig.forfeits == {}
    await rig.hang_up()
    assert rig.forfeits[1].kind == "crash"


@with_rig
async def test_a_withdrawn_bot_forfeits_what_waits_and_what_comes_later(rig):
    await rig.ask(1, 2)
    rig.link.can_connect = False
    await rig.hang_up()
    await rig.ask(3)
    kinds = {number: failure.kind for number, failure in rig.forfeits.items()}
    assert kinds == {1: "crash", 2: "withdrawn", 3: "withdrawn"}
    assert rig.serving.done()


@with_rig
async def test_a_restarted_bot_hears_only_of_matches_that_it_was_asked_in(rig):
    await rig.ask(1, 2)
    await rig.hang_up()
    await rig.answer(2)
    for match_id in (101, 102):
        rig.player.tell(match_id, RESULT)
    await settle()
    assert [result.match_id for result in rig.frame.match_results] == [102]


@with_rig
async def test_too_many_results_for_one_frame_all_come_before_the_next_decision(rig):
    for match_id in range(MAX_RESULTS + 1):
        rig.player.tell(match_id, RESULT)
    await rig.ask(1)
    assert (len(rig.frame.match_results), rig.asked) == (MAX_RESULTS, [])
    await rig.answer()
    assert (len(rig.frame.match_results), rig.asked) == (1, [1])


@with_rig
async def test_a_player_leaves_only_after_its_last_result_is_taken(rig):
    await rig.ask(1)
    await rig.answer(1)
    rig.player.tell(101, RESULT)
    rig.player.leave()
    await settle()
    assert not rig.serving.done()
    await rig.answer()
    assert rig.serving.done()


@with_rig
async def test_a_withdrawn_bot_has_no_more_forced_moves_made_for_it(rig):
    rig.player.skips_forced_moves = True
    rig.link.can_connect = False
    await rig.ask(1)
    assert rig.forfeits[1].kind == "withdrawn"
    assert not rig.player.skips_forced_moves
