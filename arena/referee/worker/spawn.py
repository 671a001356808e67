"""Starts a referee's process. It imports little, so that a command can start its referees before it loads the rest."""

import logging
import subprocess
import sys
import tempfile
from typing import IO, NamedTuple

from arena.system.process_tags import new_mark

log = logging.getLogger(__name__)


class Spawned(NamedTuple):
    """For a `RefereeProcess` to take over. Left alone, it ends when this process does."""

    popen: subprocess.Popen[bytes]
    process_mark: str
    stderr: IO[bytes]


def spawn_referee() -> Spawned:
    process_mark = new_mark()
    stderr = tempfile.TemporaryFile()  # noqa: SIM115 (its `RefereeProcess` closes it)
    command = [sys.executable, "-P", "-m", "arena.referee.worker", process_mark]
    if logging.getLogger("arena").isEnabledFor(logging.DEBUG):
        command.append("--verbose")
    # Its own session keeps a terminal's Ctrl-C from reaching it or its bots, which would look like crashes.
    popen = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr, start_new_session=True
    )
    log.debug("started a referee as process %d", popen.pid)
    return Spawned(popen, process_mark, stderr)
