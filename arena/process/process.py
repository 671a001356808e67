"""A launched process that cannot outlive its launcher."""

import contextlib
import subprocess
import time
from collections.abc import Mapping, Sequence
from math import inf

from arena.process.forker import Forked, Forker
from arena.process.output import Output
from arena.process.program import Program
from arena.sandbox.handover import Handover
from arena.sandbox.warden import Breach, Warden
from arena.system.current import SYSTEM
from arena.system.pinning import launching_on
from arena.system.process_tags import MARK, new_mark
from arena.system.signals import ATTENTIVE_S
from arena.system.usage import ProcessorMeter

_CPU_NOISE_S = 0.015  # a waiting runtime uses a little too
_LAST_OUTPUT_S = 0.1  # to read what a killed process left in its pipe
_FIND_CHILDREN_EVERY_S = 1.0


def _launch(
    program: Program, variables: Mapping[str, str], readable: Sequence[str], core: int | None
) -> subprocess.Popen[bytes]:
    with contextlib.closing(Handover()) as handover, launching_on(core), SYSTEM.steady_addresses():
        return SYSTEM.start_program(
            program.full_command(readable, handover),
            cwd=program.directory,
            env={**program.environment(), **variables},
            stderr=subprocess.STDOUT,
            pass_fds=handover.descriptors,
            bufsize=0,
        )


class Process:
    """Runs a program in its own process group, with both output streams drained into one capped buffer."""

    def __init__(
        self,
        program: Program,
        variables: Mapping[str, str],
        *,
        group_mark: str = "",
        readable: Sequence[str] = (),
        core: int | None = None,
        forker: Forker | None = None,
    ) -> None:
        """`kill_marked(group_mark)` finds it and all its children. In a sandbox it can also read `readable`."""
        sandbox = program.sandbox
        self._mark = group_mark + new_mark()
        forked = forker.start(program, variables, mark=self._mark) if forker else None
        self._popen: Forked | subprocess.Popen[bytes]
        self._popen = forked or _launch(program, {**variables, MARK: self._mark}, readable, core)
        assert self._popen.stdout is not None
        self._output = Output(self._popen.stdout, throttled=sandbox is not None)
        self._cpu_s = 0.0
        self._children_found_at = 0.0
        self._killed = False
        self.breach: Breach | None = None  # the limit that it was killed for
        self.meter = ProcessorMeter()
        self.warden = Warden(self.pid, sandbox, self.meter, on_breach=self._kill_for) if sandbox else None

    def _kill_for(self, breach: Breach) -> None:
        if not self.breach:
            self.breach = breach
            self._output.append(f"\n[arena] the bot {breach.reason}\n".encode())
            self._popen.kill()  # the whole sandbox dies with its parent

    def read_output(self) -> str:
        """The end of what was written since the last call."""
        return self._output.read()

    def last_lines(self) -> str:
        return self._output.last_lines()

    @property
    def pid(self) -> int:
        return self._popen.pid

    @property
    def status(self) -> int | None:
        status = self._popen.poll()
        if status is not None and self.warden:
            self.warden.dismiss()
        return status

    def wait(self, seconds: float = inf) -> int | None:
        give_up_at = time.monotonic() + seconds
        while self.status is None and (left_s := give_up_at - time.monotonic()) > 0:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._popen.wait(min(left_s, ATTENTIVE_S))
        return self.status

    def ending(self) -> str | None:
        """How the process ended, or None while it runs."""
        status = self.status
        if status is None:
            return None
        return self.breach.reason if self.breach else SYSTEM.ending_in_words(status)

    def used_cpu(self) -> bool:
        """Whether it or its children have computed since the last call."""
        before_s = self._cpu_s
        self._cpu_s = self.processor_s(exact=True)
        return self._cpu_s - before_s > _CPU_NOISE_S

    def processor_s(self, *, exact: bool = False) -> float:
        """What it and its children have used. Unless `exact`, a new child's time may show only in a later reading."""
        look_is_due = time.monotonic() > self._children_found_at + _FIND_CHILDREN_EVERY_S
        if (exact or look_is_due) and self.status is None:
            self._children_found_at = time.monotonic()
            self.meter.follow(list(SYSTEM.members(self.pid)))
        return self.meter.total_s()

    def kill(self, *, find_strays: bool = True) -> None:
        """Kill it and its children.

        Finding children that left the process group means a search of every process on the machine. Without
        `find_strays`, the caller must call `kill_marked` for the whole group later.
        """
        if self._killed:
            return
        self._killed = True
        if self.warden:
            self.warden.dismiss()
        SYSTEM.kill_tree(self._popen)
        if self._popen.stdin:
            self._popen.stdin.close()
        self._popen.wait()
        if find_strays:
            SYSTEM.kill_marked(self._mark)
        self._output.wait_for_end(_LAST_OUTPUT_S)
