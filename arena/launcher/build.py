"""Runs a step of a bot's build."""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.errors import ArenaError
from arena.launcher.process import Process
from arena.launcher.program import Program
from arena.text import duration

log = logging.getLogger(__name__)

BUILD_S = 900.0
_LINES_SHOWN = 40
_LINE_WIDTH = 300  # characters


class BuildError(ArenaError):
    def __init__(self, reason: str, details: str) -> None:
        super().__init__(f"the bot {reason}\n{details}")
        self.reason = reason
        self.details = details


def run_step(program: Program, what: str) -> None:
    """`what` names the step in a message, such as "pip"."""
    process = Process(program, variables={})
    try:
        status = process.wait(BUILD_S)
        ending = process.ending() or f"took over {duration(BUILD_S)}"
    finally:
        process.kill()
    log.debug("building in %s: %s %s", program.directory, what, ending)
    if status != 0:
        last_lines = process.read_output().splitlines()[-_LINES_SHOWN:]
        output = "\n".join(line[:_LINE_WIDTH] for line in last_lines)
        raise BuildError(f"could not be built: {what} {ending}", details=f"command: {program}\n{output}")


@contextmanager
def once(folder: Path) -> Iterator[bool]:
    """Says whether `folder` is still to be made, and marks it as made if the block ends well. Others wait meanwhile."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    marker_path = folder.with_name(f"{folder.name}.made")
    with marker_path.open("a+") as marker:
        fcntl.flock(marker, fcntl.LOCK_EX)
        is_marked = marker_path.stat().st_size > 0
        if is_marked and folder.is_dir():
            yield False
            return
        marker.truncate(0)
        yield True
        marker.write("yes\n")
