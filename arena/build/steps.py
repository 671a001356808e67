"""Runs a step of a bot's build."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError, InputError
from arena.intake.tree import refusing_unreadable
from arena.process.process import Process
from arena.process.program import Program
from arena.sandbox.build_space import BuildSpace
from arena.sandbox.registries import read_registries
from arena.system import bridge
from arena.system.current import SYSTEM
from arena.system.files import remove
from arena.system.locks import locked
from arena.text import duration

log = logging.getLogger(__name__)

BUILD_S = 900.0
_NOT_FOUND = (127, 9009)  # the statuses of `sh` and of `cmd`, when they lack a program
_MADE = f"on {SYSTEM.name}\n"  # what another system has made is made again
_POLL_S = 0.05
_LINES_SHOWN = 40
_LINE_WIDTH = 300  # characters
_NOT_INSTALLED = "That program is not installed on this machine, or is not on the PATH that Arena was started with."
_NO_NETWORK = (
    "Builds have no network here, so they cannot download packages. If this one needs some, "
    "put them among the bot's files, or ask the organiser to install them or to set build_network = true."
)


class BuildError(ArenaError):
    def __init__(self, reason: str, details: str, *, network_was_down: bool = False) -> None:
        super().__init__(f"the bot {reason}\n{details}")
        self.reason = reason
        self.details = details
        self.network_was_down = network_was_down  # so the bot may well be sound


def run_step(program: Program, what: str) -> list[str]:
    """Returns the log of a sandboxed step's connections. `what` names the step in a message, such as "pip"."""
    if program.sandbox and program.sandbox.is_online:
        return _run_online(program, what)
    if program.sandbox:
        _run_in_sandbox(program, what)
    else:
        _run_plainly(program, what)
    return []


def _run_plainly(program: Program, what: str) -> None:
    try:
        process = Process(program, variables={})
    except FileNotFoundError as error:
        raise BuildError(f"could not be built: {what} could not be started", details=str(error.strerror)) from None
    try:
        process.wait(BUILD_S)
        _check_ending(process, program, what)
    finally:
        process.kill()


def _run_online(program: Program, what: str) -> list[str]:
    from arena.sandbox.network_filter import NetworkFilter  # slow to import, and most runs build nothing

    with NetworkFilter(read_registries()) as network:
        try:
            _run_in_sandbox(program, what, sockets=network.folder)
        except BuildError as error:
            details = "\n".join([error.details, *network.log])
            raise BuildError(error.reason, details, network_was_down=network.network_was_down) from None
        return network.log


def _run_in_sandbox(program: Program, what: str, sockets: str | None = None) -> None:
    assert program.sandbox is not None
    with closing(BuildSpace(program.sandbox)) as space:
        command = space.gated(replace(program, sandbox=None).full_command())
        step = replace(program, command=bridge.command_for(sockets, command) if sockets else command)
        process = Process(step, variables={}, readable=[sockets] if sockets else [])
        try:
            with refusing_unreadable(Path(program.directory)):
                space.fill(process.pid, is_running=lambda: process.status is None)
                deadline = time.monotonic() + BUILD_S
                while process.wait(_POLL_S) is None and time.monotonic() < deadline:
                    space.check()
                space.check()
                _check_ending(process, program, what)
                space.keep()
        except InputError as error:
            reason = f"could not be built: {what} wrote more than Arena can keep"
            raise BuildError(reason, details=f"command: {program}\nits folder: {error}") from None
        finally:
            process.kill()


def _check_ending(process: Process, program: Program, what: str) -> None:
    """Kills what is left of the step, and raises if it failed."""
    status = process.status
    ending = process.ending() or f"took over {duration(BUILD_S)}"
    process.kill()
    log.debug("building in %s: %s %s", program.directory, what, ending)
    if status != 0:
        last_lines = process.read_output().splitlines()[-_LINES_SHOWN:]
        output = "\n".join(line[:_LINE_WIDTH] for line in last_lines)
        if status in _NOT_FOUND:
            output += f"\n{_NOT_INSTALLED}"
        elif program.sandbox and not program.sandbox.build_network:
            output += f"\n{_NO_NETWORK}"
        raise BuildError(f"could not be built: {what} {ending}", details=f"command: {program}\n{output}")


def marker_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.made")


@contextmanager
def once(folder: Path) -> Iterator[bool]:
    """Says whether `folder` is still to be made, and marks it as made if the block ends well. Others wait meanwhile.

    What an unfinished attempt left there is removed.
    """
    folder.parent.mkdir(parents=True, exist_ok=True)
    marker_path = marker_of(folder)
    with locked(marker_path) as marker:
        marker.seek(0)
        is_marked = marker.read() == _MADE
        if is_marked and folder.is_dir():
            yield False
            return
        marker.truncate(0)
        remove(folder)
        try:
            yield True
        except BaseException:
            remove(folder)
            raise
        marker.write(_MADE)
