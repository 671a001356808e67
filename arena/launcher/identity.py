"""The user and the machine that a sandboxed program finds when it looks. They are the same at every contest."""

from contextlib import suppress
from pathlib import Path

USER = "bot"
HOST = "sandbox"
HOME = "/tmp"
ID = 1000  # of the user, and of its group
_NOBODY = 65534  # the owner that the kernel shows for other users' files

OPTIONS = ("--uid", str(ID), "--gid", str(ID), "--hostname", HOST)
VARIABLES = {"HOME": HOME, "USER": USER, "LOGNAME": USER, "SHELL": "/bin/sh"}

_FILES = {
    "/etc/passwd": f"{USER}:x:{ID}:{ID}:{USER}:{HOME}:/bin/sh\nnobody:x:{_NOBODY}:{_NOBODY}::/:/bin/false\n",
    "/etc/group": f"{USER}:x:{ID}:\nnogroup:x:{_NOBODY}:\n",
    "/etc/hostname": f"{HOST}\n",
    "/etc/hosts": f"127.0.0.1 localhost\n::1 localhost\n127.0.1.1 {HOST}\n",
    "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
}


def files(*, online: bool) -> dict[str, bytes]:
    """By path. With the network, names are looked up as on the real machine, which may be how it finds a registry."""
    contents = {path: text.encode() for path, text in _FILES.items()}
    if online:
        with suppress(OSError):
            contents["/etc/hosts"] += Path("/etc/hosts").read_bytes()
        contents["/etc/nsswitch.conf"] = b"passwd: files\ngroup: files\nhosts: files dns\n"
        with suppress(OSError):
            contents["/etc/nsswitch.conf"] = Path("/etc/nsswitch.conf").read_bytes()
    return contents
