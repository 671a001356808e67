"""Where a referee's unix socket goes."""

import os
import tempfile

_LONGEST_PARENT = 70  # bytes; a socket's whole path must fit 103 on macOS and 107 on Linux


def socket_folder() -> tempfile.TemporaryDirectory[str]:
    """A new private folder whose path is short, and plain enough to stand in a gRPC address."""
    parent = tempfile.gettempdir()
    plain = parent.isascii() and all(c.isalnum() or c in "/_-." for c in parent)
    usable = plain and len(os.fsencode(parent)) <= _LONGEST_PARENT
    return tempfile.TemporaryDirectory(prefix="arena-", dir=parent if usable else "/tmp", ignore_cleanup_errors=True)
