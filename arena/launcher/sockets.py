"""Where a referee's unix socket goes."""

import re
import tempfile

_LONGEST_PARENT = 70  # bytes; a socket's whole path must fit 103 on macOS and 107 on Linux
_PLAIN_PATH = re.compile(r"[A-Za-z0-9/_.-]+")


def socket_folder() -> tempfile.TemporaryDirectory[str]:
    """A new private folder whose path is short, and plain enough to stand in a gRPC address."""
    parent = tempfile.gettempdir()
    if not _PLAIN_PATH.fullmatch(parent) or len(parent) > _LONGEST_PARENT:
        parent = "/tmp"
    return tempfile.TemporaryDirectory(prefix="arena-", dir=parent, ignore_cleanup_errors=True)
