"""How no process outlives Arena on Linux and macOS: a watcher in its group, and a mark.

A mark in a process's environment is inherited by its children, so those that leave its process group are found.

A mark is made of parts, each of which narrows the one before: a referee's, its heat's, a bot's.
"""

import secrets

MARK = "ARENA_PROCESS"
FORKED = "~"  # begins the name of a forked process
_PART_LENGTH = 7  # so that two parts fit a process's name, which has 15 characters

# The wrapper leaves a watcher in the new process group, reading a pipe that only Arena holds. However Arena
# dies, the pipe closes and the watcher kills the group. It works on macOS too, unlike PR_SET_PDEATHSIG.
_GUARD = 'exec 3<&0 </dev/null; ( (trap "" TERM INT HUP; read _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-'
GUARDED = ("/bin/sh", "-c", _GUARD, "sh")  # the command follows


def new_mark() -> str:
    return secrets.token_hex(_PART_LENGTH)[:_PART_LENGTH]


def name_with(mark: str) -> str:
    """For a forked process. Others see only the environment of its template, but they do see its name."""
    return FORKED + mark[-2 * _PART_LENGTH :]


def is_name_with(name: str, mark: str) -> bool:
    return name.startswith(FORKED) and mark[-_PART_LENGTH:] in name
