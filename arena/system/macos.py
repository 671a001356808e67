"""macOS, and any other Unix but Linux. Its system libraries do not survive a fork, and it cannot pin a process."""

import fcntl
import os
import re

from arena.system.posix import Posix


class MacOS(Posix):
    name = "macOS"
    own_packages = re.compile("pyobjc.*")

    def _flush(self, descriptor: int) -> None:
        """Its fsync(2) only hands the data to the drive, which may keep it in a cache."""
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)  # type: ignore[attr-defined]
        except (AttributeError, OSError):  # a network disk may not know it
            os.fsync(descriptor)
