"""Holds a running sandbox to its limits, and stops it between its turns."""

import contextlib
import os
import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass

from arena.sandbox.memory import MemoryGauge
from arena.sandbox.sandbox import Sandbox
from arena.system.current import SYSTEM
from arena.system.interface import Member
from arena.system.usage import ProcessorMeter

# Stopping takes each thread a moment, and a system call that is under way is finished first.
ALLOWANCE_PER_TURN_S = 0.005
ALLOWANCE_SAVED_S = 0.25  # the most that can be saved up, and what a bot starts with
_POLL_S = 0.2
_OWN_PROCESSES = 2  # bwrap, outside the sandbox and inside


@dataclass(frozen=True)
class Breach:
    reason: str  # completes "the bot ..."
    harms_others: bool = True


def _leads_a_group(pid: int) -> bool:
    try:
        return os.getpgid(pid) == pid
    except ProcessLookupError:
        return False


class Warden:
    def __init__(self, pid: int, sandbox: Sandbox, meter: ProcessorMeter, on_breach: Callable[[Breach], None]) -> None:
        """`pid` is bwrap's. `on_breach` must kill it, and may be called from any thread."""
        self._pid = pid
        self._sandbox = sandbox
        self._meter = meter
        self._memory = MemoryGauge(sandbox.cap_mb)
        self._on_breach = on_breach
        self._lock = threading.Lock()
        self._group: int | None = None
        self._stopped = False
        self._charged_up_to_s = 0.0  # a reading of the meter
        self._allowance_s = ALLOWANCE_SAVED_S
        self._dismissed = threading.Event()
        threading.Thread(target=self._patrol, daemon=True).start()

    def dismiss(self) -> None:
        """The sandbox has ended, so its ids may soon be somebody else's."""
        self._dismissed.set()

    def stop(self) -> None:
        # The meter is read after stopping and before resuming, so that a stalled referee costs the bot nothing.
        with self._lock:
            self._signal(signal.SIGSTOP)
            self._stopped = True
            self._charged_up_to_s = self._meter.watched_s()
            self._allowance_s = min(self._allowance_s + ALLOWANCE_PER_TURN_S, ALLOWANCE_SAVED_S)

    def resume(self) -> None:
        with self._lock:
            self._charge_time_while_stopped()
            self._stopped = False
            self._signal(signal.SIGCONT)

    def move_to(self, core: int) -> None:
        """While it is stopped, so that no new thread is missed."""
        if self._dismissed.is_set():
            return
        for member in SYSTEM.members(self._pid):
            for thread in member.threads:
                with contextlib.suppress(OSError):
                    os.sched_setaffinity(thread, [core])

    def _signal(self, number: int) -> None:
        if self._dismissed.is_set():
            return
        if self._group is None:
            tree = list(SYSTEM.members(self._pid))
            if len(tree) < _OWN_PROCESSES or not _leads_a_group(tree[1].pid):  # it is still starting
                return
            self._meter.follow(tree)
            self._group = tree[1].pid  # the inner bwrap leads the group that holds all of the bot
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._group, number)

    def _charge_time_while_stopped(self) -> None:
        if not self._stopped:
            return
        reading_s = self._meter.watched_s()
        self._allowance_s -= reading_s - self._charged_up_to_s
        self._charged_up_to_s = reading_s
        if self._allowance_s < 0:
            self._punish(Breach("was killed for computing outside its turns"))

    def _punish(self, breach: Breach) -> None:
        self._on_breach(breach)
        self._signal(signal.SIGKILL)  # at once: a crowded core is slow to pass bwrap's death on
        self.dismiss()

    def _patrol(self) -> None:
        while not self._dismissed.wait(_POLL_S):
            if breach := self._inspect():
                self._punish(breach)
                return
            with self._lock:
                self._charge_time_while_stopped()

    def _inspect(self) -> Breach | None:
        """The rlimits will not do: they name no offender, and those on memory count what is only reserved."""
        sandbox = self._sandbox
        tree: list[Member] = []
        threads = 0
        for member in SYSTEM.members(self._pid):  # checked on the way, since a runaway tree may have no end
            tree.append(member)
            threads += len(member.threads)
            if len(tree) - _OWN_PROCESSES > sandbox.max_processes:
                return Breach(f"was killed for having over {sandbox.max_processes} processes")
            if threads - _OWN_PROCESSES > sandbox.max_threads:
                return Breach(f"was killed for having over {sandbox.max_threads} threads")
        self._meter.follow(tree)
        if self._memory.is_over_cap(tree):
            return Breach(f"was killed for using over {sandbox.cap_mb} MB of memory", harms_others=False)
        return None
