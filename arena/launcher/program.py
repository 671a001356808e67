"""A bot that is ready to be started."""

import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.launcher.sandbox import Sandbox

# Bots think one to a core, so a pool of threads would only take time from the others.
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA", "RAYON")


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    directory: str
    python_bin: str = os.path.dirname(sys.executable)  # put first on PATH, so that `python` has the SDK
    sandbox: Sandbox | None = None

    @property
    def has_own_environment(self) -> bool:
        return self.python_bin != os.path.dirname(sys.executable)

    @property
    def runs_python(self) -> bool:
        return self.command[0] in ("python", "python3")

    def environment(self) -> dict[str, str]:
        defaults = {f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD} | {"VECLIB_MAXIMUM_THREADS": "1"}
        path = os.pathsep.join([self.python_bin, os.environ.get("PATH", os.defpath)])
        return (
            defaults
            | (self.sandbox.inherited() if self.sandbox else dict(os.environ))
            | {"PATH": path, "PYTHONUNBUFFERED": "1"}
        )

    def words(self, readable: Sequence[str] = ()) -> Sequence[str]:
        """The command as it is run. In a sandbox, it can also read the folders in `readable`."""
        words = self.command
        if self.python_bin != os.path.dirname(sys.executable):
            readable = [*readable, os.path.dirname(self.python_bin)]
        elif words[0] in ("python", "python3"):  # outside a virtual environment, Arena's need not have that name
            words = (sys.executable, *words[1:])
        return self.sandbox.wrap(words, self.directory, readable) if self.sandbox else words

    def build_step(self, command: Sequence[str], writes_to: str) -> "Program":
        return replace(
            self, command=tuple(command), sandbox=self.sandbox and replace(self.sandbox, building_in=writes_to)
        )

    def __str__(self) -> str:
        return f"{shlex.join(self.command)}  (in {self.directory})"
