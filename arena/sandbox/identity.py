"""The user and the machine that a sandboxed program finds when it looks. They are the same at every contest.

Outside the sandbox, that user is whoever runs Arena. If that is root, it is `nobody` instead.
"""

import os
import shutil
import stat
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from arena.system.current import SYSTEM

USER = "bot"
HOST = "sandbox"
HOME = "/tmp"
ID = 1000  # of the user, and of its group
_ADDR_NO_RANDOMIZE = 0x0040000  # see personality(2)
_NOBODY = 65534  # also the owner that the kernel shows for other users' files
_USER_NAMESPACE = os.path.join(os.path.dirname(__file__), "user_namespace.py")

VARIABLES = {"HOME": HOME, "USER": USER, "LOGNAME": USER, "SHELL": "/bin/sh"}
_TEXTS = {
    "/etc/passwd": f"{USER}:x:{ID}:{ID}:{USER}:{HOME}:/bin/sh\nnobody:x:{_NOBODY}:{_NOBODY}::/:/bin/false\n",
    "/etc/group": f"{USER}:x:{ID}:\nnogroup:x:{_NOBODY}:\n",
    "/etc/hostname": f"{HOST}\n",
    "/etc/hosts": f"127.0.0.1 localhost\n::1 localhost\n127.0.1.1 {HOST}\n",
    "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
}
FILES = {path: text.encode() for path, text in _TEXTS.items()}


@cache
def is_root() -> bool:
    """The root of a rootless container is an ordinary user to the kernel, so it does not count."""
    if not SYSTEM.has_sandbox or os.geteuid() != 0:
        return False
    inside, outside, *_ = Path("/proc/self/uid_map").read_text().split()
    return inside == outside == "0"


def as_the_user(bwrap: list[str], command: list[str]) -> list[str]:
    """`bwrap` is that program and its other options. The command runs with no capability, and can gain none."""
    options = [*bwrap, "--hostname", HOST, "--cap-drop", "ALL"]
    if not is_root():
        return [*options, "--unshare-user", "--disable-userns", "--uid", str(ID), "--gid", str(ID), *command]
    in_namespace = [sys.executable, "-I", "-S", _USER_NAMESPACE, str(ID), str(_NOBODY)]
    for_setpriv = ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add", "CAP_SETPCAP"]
    setpriv = shutil.which("setpriv", path=os.defpath) or "/usr/bin/setpriv"  # the bot's own programs lead the PATH
    drop = [setpriv, f"--reuid={ID}", f"--regid={ID}", "--clear-groups", "--inh-caps=-all", "--bounding-set=-all"]
    return [*in_namespace, *options, *for_setpriv, *drop, *_to_keep_addresses_steady(), *command]


def _to_keep_addresses_steady() -> list[str]:
    """Words to put before a command. The kernel forgets `steady_addresses` when a program gains capabilities."""
    is_steady = int(Path("/proc/thread-self/personality").read_text(), base=16) & _ADDR_NO_RANDOMIZE
    setarch = shutil.which("setarch", path=os.defpath)
    return [setarch, "--addr-no-randomize"] if is_steady and setarch else []


def let_read(folder: Path) -> None:
    """Lets the sandbox's user read a folder. It must lie within a private one, which keeps the other users out."""
    if not is_root():
        return
    for path in (folder.resolve(), *_all_in(folder)):
        mode = path.lstat().st_mode
        wanted = 0o555 if stat.S_ISDIR(mode) or mode & stat.S_IXUSR else 0o444
        if not stat.S_ISLNK(mode) and mode & wanted != wanted:
            path.chmod(stat.S_IMODE(mode) | wanted)


def hand_over(folder: Path) -> None:
    """Makes the sandbox's user the owner of all that is in a folder."""
    if is_root():
        os.chown(folder, _NOBODY, _NOBODY)
        for path in _all_in(folder):
            os.lchown(path, _NOBODY, _NOBODY)


def _all_in(folder: Path) -> Iterator[Path]:
    for parent, subfolders, files in os.walk(folder):
        yield from (Path(parent, name) for name in (*subfolders, *files))
