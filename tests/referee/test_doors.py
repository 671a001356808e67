"""What a launched bot can make the referee hold, and the ways in that it has."""

import asyncio
import os
import shutil
import subprocess
import sys

import psutil
import pytest

from arena.build.prepare import prepare
from arena.errors import InputError
from arena.game.rules import Rules
from arena.intake.source import parse_bot
from arena.referee.links.door import MAX_CONNECTIONS
from arena.referee.links.host import open_host
from arena.referee.links.launched import LaunchedLink
from arena.referee.links.link import Unavailable
from arena.referee.links.observer import BotObserver
from arena.referee.worker.messages import Logged
from arena.sandbox.sandbox import Sandbox
from tests.support import ROOT, bad, play_heat, require

ONE_DEAL = Rules.of(deal_limit=1)
TCP_BOT = """
import os
from arena.sdk import Bot, run

class First(Bot):
    def choose(self, view):
        return view.legal[0]

print("dials", os.environ["ARENA_ADDRESS"])
run(First)
"""
FORK = """
import asyncio, os
from arena.referee.links.host import open_host

async def main():
    async with open_host(cores=1) as host:
        await host.server.open_door()
        if (child := os.fork()) == 0:
            os._exit(len(os.listdir("/proc/self/task")))
        threads = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        print(threads, os.environ.get("GRPC_ENABLE_FORK_SUPPORT"))

asyncio.run(main())
"""


def printed(events):
    return "".join(event.text for event in events if isinstance(event, Logged))


def sandbox():
    require(shutil.which("bwrap"), "bubblewrap")
    return Sandbox()


async def fail_to_start(bot):
    """Why it failed, and the most descriptors and megabytes that this process held beyond what it began with."""
    this = psutil.Process()
    async with open_host(cores=1) as host:
        files_before, memory_before = this.num_fds(), this.memory_info().rss
        link = LaunchedLink(host, prepare(parse_bot(bot)[0]), start_s=30, observer=BotObserver(), max_starts=1)
        starting = asyncio.create_task(link.connect())
        files = memory = 0
        while not starting.done():
            files = max(files, this.num_fds() - files_before)
            memory = max(memory, this.memory_info().rss - memory_before)
            await asyncio.sleep(0.005)
    with pytest.raises(Unavailable) as failure:
        starting.result()
    return failure.value, files, memory / 2**20


def test_a_hoard_of_connections_is_not_held_and_is_named():
    failure, files, _ = asyncio.run(fail_to_start(bad("hoarder")))
    assert failure.reason == f"opened {MAX_CONNECTIONS} or more connections to the referee before it was ready to play"
    assert files < 40


def test_huge_messages_without_a_token_are_not_held():
    failure, _, megabytes = asyncio.run(fail_to_start(bad("bloater")))
    assert "RESOURCE_EXHAUSTED" in failure.output
    assert megabytes < 100


def test_looking_for_a_hoard_does_not_make_one():
    async def look_often():
        async with open_host(cores=1) as host:
            door = await host.server.open_door()
            for _ in range(3 * MAX_CONNECTIONS):
                await door.check_crowding()
                await asyncio.sleep(0.02)
        return door

    door = asyncio.run(look_often())
    assert door.abuse is None
    assert not os.path.exists(door.address.folders[0])


@pytest.mark.parametrize(
    ("bot", "detail"),
    [("pesterer", "more than 32 calls"), pytest.param("shouter", "over the limit of 1 MiB", marks=pytest.mark.long)],
)
def test_abuse_after_the_hello_is_that_bots_fault(bot, detail):
    (played,), _ = play_heat({"bad": bad(bot), "good": "greedy"}, 1, ONE_DEAL, move=10)
    fault = played.record.fault
    assert (fault.seat, fault.kind) == (0, "protocol")
    assert detail in fault.detail


@pytest.mark.parametrize("sandboxed", [pytest.param(False, marks=pytest.mark.long), True])
def test_a_bot_can_dial_tcp(tmp_path, sandboxed):
    (tmp_path / "bot.py").write_text(TCP_BOT)
    (tmp_path / "bot.toml").write_text('connect = "TCP"')
    program = prepare(parse_bot(str(tmp_path))[0], sandbox=sandbox() if sandboxed else None)
    (played,), events = play_heat({"tcp": program, "good": "greedy"}, 1, ONE_DEAL, move=10)
    assert played.record.fault is None
    assert "dials 127.0.0.1:" in printed(events)


def test_an_unknown_way_to_connect_is_refused(tmp_path):
    (tmp_path / "bot.toml").write_text('run = "./bot"\nconnect = "pipe"')
    with pytest.raises(InputError, match='connect: expected "unix" or "tcp"'):
        prepare(parse_bot(str(tmp_path))[0])


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
def test_grpc_does_not_run_in_a_forked_child_and_the_environment_is_as_it_was():
    environment = {name: value for name, value in os.environ.items() if name != "GRPC_ENABLE_FORK_SUPPORT"}
    assert subprocess.check_output([sys.executable, "-c", FORK], env=environment, text=True) == "1 None\n"


@pytest.mark.long
def test_a_sandboxed_bot_keeps_nothing_from_an_overrun_and_cannot_overrun_for_ever(tmp_path):
    source = parse_bot(str(ROOT / "tests" / "bad_bots" / "overrunner.py"))[0]
    bots = {"bad": prepare(source, tmp_path / "workshop", sandbox()), "good": "greedy"}
    played, events = play_heat(bots, 4, ONE_DEAL, cores=4, move=0.5, grace=1.2)
    assert "wrote a note" in printed(events)
    assert "found a note" not in printed(events)
    forfeits = [each for each in played if each.record.fault]
    assert forfeits
    for each in forfeits:
        assert each.record.fault.seat == 0
        assert "used up its grace of 1.2 s" in each.record.fault.detail
        assert each.times[0].grace > 1.2
    assert max(each.times[0].grace for each in played) <= 2.5  # three overruns spend it; doubling allows two more
