"""A bot that is ready to be started."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.engine.cache import VARIABLE as ENGINE_VARIABLE
from arena.sandbox.handover import Handover
from arena.sandbox.sandbox import Sandbox
from arena.system import bridge, hash_seed
from arena.system.current import SYSTEM

# Bots think one to a core, so a pool of threads would only take time from the others.
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "NUMEXPR_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "RAYON_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    directory: str
    python_bin: str = os.path.dirname(sys.executable)  # put first on PATH, so that `python` has the SDK
    sandbox: Sandbox | None = None
    dials_tcp: bool = False  # its gRPC library cannot dial a unix socket
    engine: str = ""  # the folder with the engine's compiled code, if the bot uses that

    @property
    def has_own_environment(self) -> bool:
        return self.python_bin != os.path.dirname(sys.executable)

    @property
    def runs_python(self) -> bool:
        return self.command[0] in ("python", "python3")

    def environment(self) -> dict[str, str]:
        inherited = self.sandbox.inherited() if self.sandbox else dict(os.environ)
        path = os.pathsep.join([self.python_bin, os.environ.get("PATH", os.defpath)])
        own = {**hash_seed.VARIABLES, **SYSTEM.bot_variables, "PATH": path, "PYTHONUNBUFFERED": "1"}
        if self.engine:
            own[ENGINE_VARIABLE] = self.engine
        return _ONE_THREAD | inherited | own

    def full_command(self, readable: Sequence[str] = (), handover: Handover | None = None) -> Sequence[str]:
        """The command as it is run. In a sandbox, it can also read the folders in `readable`."""
        command = self.command
        if self.engine:
            readable = [*readable, self.engine]
        if self.has_own_environment:
            readable = [*readable, os.path.dirname(self.python_bin)]
        elif self.runs_python:  # outside a virtual environment, Arena's own Python need not have that name
            command = (sys.executable, *command[1:])
        if self.dials_tcp and SYSTEM.has_unix_sockets:
            command = bridge.command_for(bridge.TO_THE_REFEREE, command)
        if self.sandbox:
            assert handover is not None
            return self.sandbox.wrap(command, self.directory, readable, handover)
        return command

    def build_step(self, command: Sequence[str], writes_to: str) -> "Program":
        sandbox = replace(self.sandbox, building_in=os.path.realpath(writes_to)) if self.sandbox else None
        return replace(self, command=tuple(command), sandbox=sandbox, dials_tcp=False)

    def __str__(self) -> str:
        """A sandboxed bot's author may read this, and has no use for the server's paths."""
        return SYSTEM.join_command(self.command) + ("" if self.sandbox else f"  (in {self.directory})")
