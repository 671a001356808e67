"""What draws on a match's grace, on a fake connection and a fake clock."""

import asyncio
import functools
from dataclasses import replace

import pytest

from tests.referee.fakes import LIMITS, Rig, question, settle

GRACE_S = 5.0
OVERTIME_S = 0.05


def with_rig(scenario, *, remote):
    async def run():
        rig = Rig(replace(LIMITS, grace=GRACE_S), remote=remote)
        rig.link.returns_in_grace = remote
        await scenario(rig)
        assert not rig.serving.done()

    def test():
        asyncio.run(run())

    return test


remote = functools.partial(with_rig, remote=True)
launched = functools.partial(with_rig, remote=False)


async def leave(rig):
    rig.link.reachable.clear()
    await rig.hang_up()


async def overrun(rig, limit_s=LIMITS.move):
    rig.link.reachable.clear()
    await rig.pass_time(limit_s + OVERTIME_S)


async def come_back(rig, after_s):
    await rig.pass_time(after_s)
    rig.link.reachable.set()
    await settle()


async def answer_everything(rig):
    while unanswered := [number for number in rig.asked if number not in rig.moves]:
        await rig.answer(*unanswered)


@remote
async def test_a_short_outage_costs_nothing_but_is_counted_from_when_the_frame_was_sent(rig):
    await rig.open_frame(1, 2)
    await rig.pass_time(0.5)
    await leave(rig)
    await rig.pass_time(1)
    await rig.ask(3)
    await come_back(rig, after_s=2)
    await answer_everything(rig)
    assert rig.forfeits == {}
    assert [rig.grace[number] for number in (1, 2, 3)] == pytest.approx([3.5, 3.5, 2])


@remote
async def test_outages_add_up_within_a_match_and_not_between_matches(rig):
    for number, match_id in [(1, 100), (2, 200), (3, 100)]:
        rig.player.ask(replace(question(number, asker=rig), match_id=match_id))
        await settle()
        await leave(rig)
        await come_back(rig, after_s=3)
        if not rig.forfeits:
            await rig.answer(number)
    assert list(rig.forfeits) == [3]
    assert "used up its grace of 5 s for this match" in rig.forfeits[3].detail


@remote
async def test_an_overrun_and_the_time_away_after_it_draw_on_the_same_grace(rig):
    await rig.open_frame(1, 2)
    await overrun(rig)
    await come_back(rig, after_s=GRACE_S - 0.5)
    assert len(rig.forfeits) == 1


@remote
async def test_leaving_between_frames_is_not_free(rig):
    await rig.ask(1)
    await rig.answer(1)
    await leave(rig)
    await rig.ask(2)
    await come_back(rig, after_s=GRACE_S + 1)
    assert list(rig.forfeits) == [2]


@remote
async def test_silence_on_a_claim_is_free_but_staying_away_after_it_is_not(rig):
    await rig.ask(1, vote=True)
    await overrun(rig, LIMITS.claim)
    await rig.ask(2)
    await come_back(rig, after_s=GRACE_S + 1)
    assert rig.grace[1] == 0
    assert list(rig.forfeits) == [2]


@remote
async def test_a_long_outage_costs_one_of_300_matches_and_doing_it_again_costs_more(rig):
    await rig.ask(*range(300))
    lost = []
    for _ in range(4):
        await rig.answer(*rig.asked[:1])
        await leave(rig)
        await come_back(rig, after_s=2 * GRACE_S)
        lost.append(len(rig.forfeits))
    assert lost == [1, 3, 7, 15]


@launched
async def test_a_launched_bot_draws_for_its_overrun_and_not_for_its_restart(rig):
    await rig.open_frame(1, 2)
    await overrun(rig)
    await come_back(rig, after_s=2 * GRACE_S)
    await answer_everything(rig)
    assert rig.forfeits == {}
    assert [rig.grace[1], rig.grace[2]] == [LIMITS.move] * 2
