"""How often Python looks for garbage that refers to itself. A short command and a service need opposite settings."""

import atexit
import gc

_USUAL = gc.get_threshold()
_SELDOM = 50_000  # new objects between two collections


def collect_seldom() -> None:
    """Collecting while SQLAlchemy and numpy load, and again at exit, would take a quarter of a short command."""
    gc.set_threshold(_SELDOM)
    atexit.register(gc.freeze)


def collect_as_usual() -> None:
    """For a service that has loaded its libraries. Each opening of a database leaves such garbage behind."""
    gc.freeze()  # a full collection waits until the objects that it scans have grown by a quarter
    gc.set_threshold(*_USUAL)
