"""Hands bytes to bwrap, which reads a filter or a file's contents only from a descriptor."""

import os
import tempfile

_LOWEST_DESCRIPTOR = 10  # the shell that starts bwrap uses those below


class Handover:
    """Close it when bwrap has been started with its `descriptors`."""

    def __init__(self) -> None:
        self.descriptors: list[int] = []

    def add(self, data: bytes) -> str:
        """The argument that stands for `data` in bwrap's command."""
        import fcntl  # only here, since Windows has none

        with tempfile.TemporaryFile() as file:
            file.write(data)
            file.seek(0)
            descriptor = fcntl.fcntl(file, fcntl.F_DUPFD_CLOEXEC, _LOWEST_DESCRIPTOR)
        self.descriptors.append(descriptor)
        return str(descriptor)

    def close(self) -> None:
        while self.descriptors:
            os.close(self.descriptors.pop())
