"""A bot that is ready to be started."""

import os
import shlex
import sys
from dataclasses import dataclass

# Bots think one to a core, so a pool of threads would only take time from the others.
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA", "RAYON")


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    directory: str
    python_bin: str = os.path.dirname(sys.executable)  # put first on PATH, so that `python` has the SDK

    def environment(self) -> dict[str, str]:
        defaults = {f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD} | {"VECLIB_MAXIMUM_THREADS": "1"}
        path = os.pathsep.join([self.python_bin, os.environ.get("PATH", os.defpath)])
        return defaults | dict(os.environ) | {"PATH": path, "PYTHONUNBUFFERED": "1"}

    def words(self) -> tuple[str, ...]:
        """The command as it is run. Outside a virtual environment, Arena's Python need not be called `python`."""
        if self.command[0] in ("python", "python3") and self.python_bin == os.path.dirname(sys.executable):
            return (sys.executable, *self.command[1:])
        return self.command

    def __str__(self) -> str:
        return f"{shlex.join(self.command)}  (in {self.directory})"
