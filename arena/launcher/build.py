"""Runs a step of a bot's build."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.errors import ArenaError
from arena.launcher.process import Process
from arena.launcher.program import Program
from arena.text import duration

BUILD_S = 900.0
_LINES_SHOWN = 40


class BuildError(ArenaError):
    def __init__(self, reason: str, details: str) -> None:
        super().__init__(f"the bot {reason}\n{details}")
        self.reason, self.details = reason, details


def run_step(program: Program, what: str) -> None:
    process = Process(program, {})
    try:
        status, ending = process.wait(BUILD_S), process.ending()
    finally:
        process.kill()
    if status != 0:
        output = "\n".join(line[:300] for line in process.read_output().splitlines()[-_LINES_SHOWN:])
        reason = f"could not be built: {what} {ending or f'took over {duration(BUILD_S)}'}"
        raise BuildError(reason, f"command: {program}\n{output}")


@contextmanager
def once(folder: Path) -> Iterator[bool]:
    """Says whether `folder` is still to be made, and marks it as made if the block ends well. Others wait meanwhile."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f"{folder.name}.made").open("a+") as marker:
        fcntl.flock(marker, fcntl.LOCK_EX)
        needed = not (Path(marker.name).stat().st_size and folder.is_dir())
        if needed:
            marker.truncate(0)
        yield needed
        if needed:
            marker.write("yes\n")
