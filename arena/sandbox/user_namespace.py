"""Runs a command as root, in a new user namespace that has one ordinary user and can have no namespace within it.

Usage: python -I -S user_namespace.py INSIDE_ID OUTSIDE_ID COMMAND... It uses only the standard library.

bwrap's own namespace has only the user who started it, and the kernel does not limit root's threads. In this one,
bwrap can still read the folders that it mounts, and the bot can then become the other user.
"""

import ctypes
import os
import signal
import stat
import sys

_CLONE_NEWUSER = 0x10000000  # linux/sched.h
_STDOUT = 1


def _write(path: str, text: str) -> None:
    with open(path, "w") as file:
        file.write(text)


def _enter_namespace(id_map: str) -> None:
    """Only a process that stays outside may give it two users."""
    has_entered, tell_entered = os.pipe()
    helper = os.fork()
    if helper == 0:
        os.close(tell_entered)
        os.read(has_entered, 1)
        for name in ("uid_map", "gid_map"):
            _write(f"/proc/{os.getppid()}/{name}", id_map)
        os._exit(0)
    if ctypes.CDLL(None, use_errno=True).unshare(_CLONE_NEWUSER) != 0:
        os.kill(helper, signal.SIGKILL)
        sys.exit(f"cannot make a user namespace: {os.strerror(ctypes.get_errno())}")
    os.close(tell_entered)
    _, status = os.waitpid(helper, 0)
    if status != 0:
        sys.exit(1)


def main() -> None:
    inside_id, outside_id, *command = sys.argv[1:]
    try:
        if stat.S_ISFIFO(os.fstat(_STDOUT).st_mode):
            os.fchown(_STDOUT, int(outside_id), -1)  # or the bot could not open /dev/stdout
        _enter_namespace(id_map=f"0 0 1\n{inside_id} {outside_id} 1\n")
        _write("/proc/sys/user/max_user_namespaces", "0")
    except OSError as error:
        sys.exit(f"cannot set up a user namespace: {error}")
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execvp(command[0], command)


if __name__ == "__main__":
    main()
