import os
import threading

import psutil

from arena.build.prepare import prepare
from arena.game.rules import Rules
from arena.intake.source import from_sample
from arena.pairing.schedule import RoundRobin
from arena.protocol.limits import Limits
from arena.referee.worker.messages import Heat
from arena.referee.worker.process import RefereeProcess, play_once
from tests.support import wait_for


def test_a_referee_that_is_stopped_while_its_orders_are_stuck_does_not_play_them():
    """A referee that is slow to load has not read its orders, so its input cannot be closed."""
    programs = {name: prepare(from_sample(name)) for name in ("greedy", "bold")}
    pairings = RoundRobin(list(programs), 2).pairings(5000)
    more_than_a_pipe_holds = [pairing.fixture("test", fresh=True) for pairing in pairings]
    others = set(psutil.Process(os.getpid()).children())
    referee = RefereeProcess()
    (process,) = set(psutil.Process(os.getpid()).children()) - others
    process.suspend()
    referee.begin(Heat(Rules(), Limits(), programs))
    events = []

    def carry():
        referee.add(more_than_a_pipe_holds)
        events.extend(play_once(referee))

    carrier = threading.Thread(target=carry, daemon=True)
    carrier.start()
    try:
        referee.stop()
        wait_for(lambda: not carrier.is_alive(), 20)
    finally:
        if process.is_running():
            process.kill()
    (ended,) = events
    assert "status -9" in ended.error
