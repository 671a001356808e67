"""How others learn that a ladder's run is alive, and what its machine has. A run that hangs still holds the lock."""

import json
import shutil
import time
from contextlib import suppress
from typing import NamedTuple

from arena.store.folder import Folder
from arena.system.cores import cores
from arena.system.files import write_whole

_EVERY_S = 5.0
SILENT_S = 120.0  # after which a run counts as hanging
_TOOLS = {
    "JavaScript": ("node", "npm"),
    "Go": ("go",),
    "C++": ("g++", "make"),
    "Rust": ("cargo",),
    "Java": ("javac", "mvn"),
}


class Machine(NamedTuple):
    """As the run finds it. The site's service may have another PATH."""

    jobs: int
    languages: list[str]


def _languages() -> list[str]:
    return ["Python", *(language for language, tools in _TOOLS.items() if all(map(shutil.which, tools)))]


class Pulse:
    def __init__(self, folder: Folder, *, jobs: int) -> None:
        self._file = folder.pulse
        self._jobs = jobs
        self._due_at = 0.0
        self.beat()

    def beat(self) -> None:
        if time.monotonic() >= self._due_at:
            self._due_at = time.monotonic() + _EVERY_S
            with suppress(OSError):  # a full disk is told where it matters
                write_whole(self._file, json.dumps(Machine(self._jobs, _languages())).encode())


def is_alive(folder: Folder) -> bool:
    with suppress(OSError):
        return folder.running() and time.time() - folder.pulse.stat().st_mtime < SILENT_S
    return False


def machine_of(folder: Folder) -> Machine:
    """That of its last run, or else this one."""
    with suppress(OSError, ValueError, TypeError):
        return Machine(*json.loads(folder.pulse.read_bytes()))
    return Machine(cores(), _languages())
