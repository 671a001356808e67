"""The order in which bots get a core."""

import asyncio

from arena.referee.links.core_queue import AT_ONCE, CoreQueue
from tests.referee.fakes import settle


async def take_turns(queue, name, urgency, served, turns=1):
    for _ in range(turns):
        await queue.acquire(lambda: urgency)
        served.append(name)
        await asyncio.sleep(0)
        queue.release()


async def order_of(urgencies, turns):
    queue, served = CoreQueue(1), []
    await queue.acquire()
    bots = [take_turns(queue, name, urgency, served, turns) for name, urgency in urgencies.items()]
    playing = asyncio.gather(*bots)
    await settle()
    queue.release()
    await playing
    return served


def test_the_fullest_frame_goes_first_and_equals_in_the_order_of_their_coming():
    served = asyncio.run(order_of({"few": 2, "many": 9, "as many": 9, "starting": AT_ONCE}, turns=1))
    assert served == ["starting", "many", "as many", "few"]


def test_a_bot_with_little_to_do_is_not_passed_over_for_ever():
    served = asyncio.run(order_of({"busy": AT_ONCE, "also busy": AT_ONCE, "idle": 0}, turns=50))
    assert 2 < served.index("idle") <= 10


def test_no_core_is_lost_to_a_bot_that_is_cancelled_before_or_as_it_is_called():
    async def scenario():
        queue, served = CoreQueue(1), []
        await queue.acquire()
        early, late, last = (asyncio.create_task(take_turns(queue, name, 1, served)) for name in "abc")
        await settle()
        early.cancel()
        queue.release()
        asyncio.get_running_loop().call_soon(late.cancel)
        await last
        return served

    assert asyncio.run(scenario()) == ["c"]
