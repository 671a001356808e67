"""Where compiled code is kept. numba would miss a change in an inlined function, so the place follows the source."""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

from arena.system.files import cache_folder

ENGINE = Path(__file__).parent
VARIABLE = "ARENA_ENGINE"  # the folder with the engine's compiled code, for a bot that uses it
COMPILING = "Compiling Arena's engine. This happens once, and takes about half a minute."
OWN_FOLDER = "compiled"  # if a bot's folder has one, its own compiled code goes there


@cache
def _stamp_of(source: Path) -> str:
    from importlib import metadata  # slow to import

    stamp = hashlib.sha256(f"{sys.version} {metadata.version('numba')}".encode())
    for folder in dict.fromkeys([ENGINE, source]):
        for file in sorted(folder.glob("*.py")):
            stamp.update(file.read_bytes())
    return stamp.hexdigest()[:24]


def place_for(source: Path) -> Path:
    """For the functions in this folder, which is the engine's or a bot's."""
    if source == ENGINE and (given := os.environ.get(VARIABLE)):
        return Path(given)
    if (source / OWN_FOLDER).is_dir():
        return source / OWN_FOLDER / _stamp_of(source)
    return cache_folder() / "engine" / _stamp_of(source)


def ready_mark() -> Path:
    """It is there once all of the engine is compiled."""
    return place_for(ENGINE) / "ready"
