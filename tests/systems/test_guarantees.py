"""What Arena promises of processes, faults and folders holds on whichever system runs the tests."""

import asyncio
import ctypes
import os
import signal
import subprocess
import sys

import grpc
import psutil
import pytest

from arena.protocol import PLAY_METHOD, VERSION
from arena.protocol.v1.referee_pb2 import Hello, PlayRequest
from arena.referee.links.door import MAX_CALLS
from arena.referee.links.host import open_host
from tests.support import arena, export, running, stored, wait_for
from tests.systems.bots import WITH_A_CHILD, write_bot

FAULTS = {
    "timeout": "time.sleep(600)",
    "crash": "os._exit(3)",
    "illegal": "return None",
    "protocol": "raise SystemExit",
}
CLOSES_ITS_STREAM = "import atexit; atexit.register(time.sleep, 600)"


def is_wine():
    return sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")


@pytest.fixture
def pids(tmp_path, monkeypatch):
    """Gives the ids of the bots that have started, and of their children."""
    (tmp_path / "pids").mkdir()
    monkeypatch.setenv("PIDS", str(tmp_path / "pids"))
    return lambda: [int(path.name) for path in (tmp_path / "pids").iterdir()]


def any_alive(ids):
    def is_alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return any(map(is_alive, ids))


def test_each_kind_of_fault_forfeits_and_leaves_no_process(home, pids):
    bots = ["--bot", "greedy"]
    for kind, body in FAULTS.items():
        before = WITH_A_CHILD + (CLOSES_ITS_STREAM if kind == "protocol" else "")
        bots += ["--bot", write_bot(home, f"{kind}.py", body=body, before=before)]
    arena("tournament", "run", *bots, "--challenger", "greedy", "--seats", 2, "--rounds", 1, "--out", home / "cup")
    matches = export(home / "cup")
    assert {(match["seats"][match["fault"]["seat"]], match["fault"]["kind"]) for match in matches} == {
        (kind, kind) for kind in FAULTS
    }
    assert len(pids()) >= 8 and not any_alive(pids())


def long_run(home, **options):
    bot = write_bot(home, "mine.py", before=WITH_A_CHILD)
    flags = ("--rounds", 10_000, "--rule", "deal_limit=2", "--out", home / "cup")
    return running("tournament", "run", "--bot", bot, "--bot", "greedy", *flags, **options)


def test_a_folder_has_one_run_and_no_process_outlives_one_that_is_killed(home, pids):
    with long_run(home) as run:
        wait_for(lambda: stored(home / "cup"), seconds=120)
        assert "another run is writing" in arena("tournament", "resume", home / "cup", status=2).stderr
        family = [child.pid for child in psutil.Process(run.pid).children(recursive=True)]
        run.kill()
    wait_for(lambda: not any_alive([*family, *pids()]))
    assert not any(match["fault"] for match in export(home / "cup"))


@pytest.mark.skipif(not is_wine(), reason="it is about Wine")
def test_wine_cannot_send_ctrl_break():
    sleeping = [sys.executable, "-c", "import time; time.sleep(60)"]
    with subprocess.Popen(sleeping, creationflags=subprocess.CREATE_NEW_PROCESS_GROUP) as sleeper:
        with pytest.raises((OSError, SystemError)):
            sleeper.send_signal(signal.CTRL_BREAK_EVENT)
        sleeper.kill()


@pytest.mark.skipif(
    is_wine(), reason="see test_wine_cannot_send_ctrl_break; test_crossing.py sends Ctrl-C from outside"
)
def test_an_interrupted_run_stops_cleanly(home, pids):
    on_windows = sys.platform == "win32"
    apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if on_windows else {"start_new_session": True}
    with long_run(home, **apart) as run:
        wait_for(lambda: stored(home / "cup"), seconds=120)
        if on_windows:
            run.send_signal(signal.CTRL_BREAK_EVENT)  # Ctrl-C cannot be sent to one group alone
        else:
            os.killpg(run.pid, signal.SIGINT)
        messages = run.communicate(timeout=60)[1]
    assert run.returncode == 130 and "What is stored is safe" in messages and "Traceback" not in messages
    wait_for(lambda: not any_alive(pids()))
    assert not any(match["fault"] for match in export(home / "cup"))


def test_only_its_token_opens_a_bots_door():
    async def say_hello(address, token):
        channel = grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
        call = channel.stream_stream(PLAY_METHOD)()
        await call.write(PlayRequest(hello=Hello(protocol_version=VERSION, token=token)).SerializeToString())
        return channel, call

    async def try_both():
        async with open_host(cores=1) as host:
            door, other_door = await host.server.open_door(), await host.server.open_door()
            address = door.variables["ARENA_ADDRESS"]
            for _ in range(1 if door.address.is_private else MAX_CALLS + 1):
                channel, call = await say_hello(address, other_door.variables["ARENA_TOKEN"])
                assert await call.code() is grpc.StatusCode.UNAUTHENTICATED
                await channel.close()
            assert not door.arrival.done() and door.abuse is None
            channel, _call = await say_hello(address, door.variables["ARENA_TOKEN"])
            await asyncio.wait_for(door.arrival, 30)
            await channel.close()

    asyncio.run(try_both())
