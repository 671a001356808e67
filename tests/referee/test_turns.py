"""A sandboxed bot computes only in its own turns, on one core, and within its limits."""

import asyncio
import os
import shutil
import signal
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

import psutil
import pytest

from arena.build.prepare import prepare
from arena.game.record import FaultKind
from arena.intake.source import parse_one_bot
from arena.process.process import Process
from arena.process.program import Program
from arena.referee.links import turns
from arena.referee.links.host import open_host
from arena.referee.links.launched import LaunchedLink
from arena.referee.links.link import Unavailable
from arena.referee.links.observer import BotObserver
from arena.referee.worker.messages import Withdrawn
from arena.sandbox.sandbox import Sandbox
from tests.support import ROOT, finish_heat, play_heat, require, start_heat

THINKER = """
import threading, time
from arena.sdk import Bot, run

def collect_garbage():
    while True:
        time.sleep(0.05)

class Thinker(Bot):
    def choose(self, view):
        began = time.thread_time()
        while time.thread_time() - began < 0.005:
            pass
        return view.legal[0]

threading.stack_size(256 * 1024)
for _ in range(100):
    threading.Thread(target=collect_garbage, daemon=True).start()
run(Thinker)
"""


@pytest.fixture(autouse=True)
def bubblewrap():
    require(shutil.which("bwrap"), "bubblewrap")


def sandboxed(path):
    return prepare(parse_one_bot(str(path)), sandbox=Sandbox())


def hostile(name):
    return sandboxed(ROOT / "tests" / "bad_bots" / f"{name}.py")


@pytest.fixture
def thinker(tmp_path):
    """Honest, with as many background threads as a large JVM."""
    (tmp_path / "thinker.py").write_text(THINKER)
    return sandboxed(tmp_path / "thinker.py")


@asynccontextmanager
async def connected(program, cores=1):
    """The host, a link to the bot, and the processes of its sandbox."""
    async with open_host(cores=cores) as host:
        link = LaunchedLink(host, program, start_s=30, observer=BotObserver())
        await link.connect()
        try:
            yield host, link, psutil.Process(link._process.pid).children(recursive=True)
        finally:
            await link.close(wait_s=0)


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.01)


def all_stopped(processes):
    return all(process.status() == psutil.STATUS_STOPPED for process in processes)


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("name", ["spinner", "waker"])
def test_a_bot_that_would_compute_out_of_turn_takes_nothing_from_its_rival(thinker, name):
    [played], _ = play_heat({"thinker": thinker, name: hostile(name)}, 1, cores=2)
    assert played.record.fault is None
    honest, greedy = played.times
    assert honest.processor >= 0.005 * honest.decisions
    # The clock stands still while the referee is crowded out, so the two differ a little.
    assert 0 < greedy.processor < 2 * greedy.seconds + 0.25


def test_every_process_stays_stopped_between_turns_and_moves_with_its_turn():
    async def scenario():
        async with connected(hostile("spinner"), cores=2) as (host, link, processes):
            await until(lambda: all_stopped(processes))
            await host.cores.take(preferred=link.core.core)
            async with link.core:
                await until(lambda: not all_stopped(processes))
                threads = [thread.id for process in processes for thread in process.threads()]
                assert {frozenset(os.sched_getaffinity(thread)) for thread in threads} == {frozenset([link.core.core])}
            await until(lambda: all_stopped(processes))

    asyncio.run(scenario())


def test_a_bot_cannot_wake_itself_and_is_withdrawn_if_it_runs_all_the_same():
    async def scenario():
        async with connected(hostile("waker")) as (_, link, processes):
            await until(lambda: all_stopped(processes))
            before_s = link._process.meter.watched_s()
            await asyncio.sleep(0.1)  # a hundred of its timer's periods
            assert link._process.meter.watched_s() - before_s < 0.005
            processes[-1].resume()
            await until(lambda: all(map(gone, processes)))
            with pytest.raises(Unavailable, match="computing outside its turns"):
                await link.connect()

    asyncio.run(scenario())


def test_a_waiting_bot_breathes(monkeypatch):
    monkeypatch.setattr(turns, "BREATHE_EVERY_S", 0.1)

    async def scenario():
        async with connected(hostile("waker")) as (_, link, processes):
            await until(lambda: all_stopped(processes))
            await until(lambda: not all_stopped(processes))
            await until(lambda: all_stopped(processes))
            assert link._process.breach is None

    asyncio.run(scenario())


def test_processor_time_ends_a_turn_when_the_referee_is_crowded_out(monkeypatch):
    async def scenario():
        async with connected(hostile("waker")) as (host, link, _):
            frozen_at = host.clock.now()
            monkeypatch.setattr(host.clock, "now", lambda: frozen_at)
            monkeypatch.setattr(turns, "waited_for_core_s", time.monotonic)
            with pytest.raises(TimeoutError):
                async with link.core, host.clock.limit(0.1, used_s=link.computed_s):
                    await asyncio.sleep(20)
            assert link.computed_s() >= 0.1

    asyncio.run(scenario())


@pytest.mark.parametrize(("name", "limit"), [("forker", "32 processes"), ("threader", "256 threads")])
def test_a_bot_past_a_limit_is_withdrawn_by_name(name, limit):
    played, events = play_heat({name: hostile(name), "greedy": "greedy"}, 3)
    withdrawn = [(event.bot, event.reason) for event in events if isinstance(event, Withdrawn)]
    assert withdrawn == [(name, f"was killed for having over {limit}")]
    assert {each.record.fault.seat for each in played} == {0}
    assert FaultKind.WITHDRAWN in {each.record.fault.kind for each in played}


def stopped_bots_of(referee):
    """Waits until both have started, and returns all their processes."""

    def sandboxes_seen_stopped():
        with suppress(psutil.NoSuchProcess):  # the referee ends its template, which these bots do not need
            seen.update(each.ppid() for each in inner_bwraps() if all_stopped([each]))
        return len(seen) == 2

    def inner_bwraps():
        return [inner for outer in referee.children() for inner in outer.children() if inner.name() == "bwrap"]

    seen = set()
    asyncio.run(until(sandboxes_seen_stopped))
    return referee.children(recursive=True)


def test_stopped_bots_die_with_a_killed_referee(thinker):
    heat, _ = start_heat({"thinker": thinker, "waker": hostile("waker")}, 20)
    referee = psutil.Process(heat.child.pid)
    processes = stopped_bots_of(referee)
    referee.kill()
    asyncio.run(until(lambda: all(map(gone, processes))))
    assert list(heat.events())[-1].error


@pytest.mark.long
def test_a_stopped_referee_costs_nobody(thinker):
    heat, _ = start_heat({"thinker": thinker, "waker": hostile("waker")}, 4, move=1.0)
    referee = psutil.Process(heat.child.pid)
    stopped_bots_of(referee)
    for _ in range(6):
        referee.send_signal(signal.SIGSTOP)
        time.sleep(1.2)
        referee.send_signal(signal.SIGCONT)
        time.sleep(0.05)
    played, _ = finish_heat(heat)
    assert [each.record.fault for each in played] == [None] * 4


def test_the_sandbox_refuses_a_user_namespace_and_keeps_a_bot_on_its_core(tmp_path):
    script = """
import ctypes, os
os.sched_setaffinity(0, range(os.cpu_count()))
print(ctypes.CDLL(None).unshare(0x10000000), os.sched_getaffinity(0))
"""
    core = max(os.sched_getaffinity(0))
    process = Process(Program(("python", "-c", script), str(tmp_path), sandbox=Sandbox()), {}, core=core)
    process.wait(30)
    process.kill()
    assert process.read_output() == f"-1 {{{core}}}\n"


def test_an_unsandboxed_bots_processor_time_is_recorded_too(thinker):
    played, _ = play_heat({"thinker": replace(thinker, sandbox=None), "greedy": "greedy"}, 2)
    thinking = [each.times[0] for each in played]
    assert sum(each.processor for each in thinking) >= 0.005 * sum(each.decisions for each in thinking)
    assert all(each.times[1].processor > 0 for each in played)
