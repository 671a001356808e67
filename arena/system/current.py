"""The system that Arena runs on."""

import os
import sys

from arena.system.interface import System

AS_ON_MACOS = "ARENA_AS_ON_MACOS"  # a variable, so that Linux can test macOS's way


def _current() -> System:
    if sys.platform == "win32":
        from arena.system.windows import Windows

        return Windows()
    if sys.platform == "linux" and not os.environ.get(AS_ON_MACOS):
        from arena.system.linux import Linux

        return Linux()
    from arena.system.macos import MacOS

    return MacOS()


SYSTEM = _current()
