"""Puts a stored decision to a bot that has the terminal and no clock, so that a debugger can stop in it."""

import subprocess
from concurrent.futures import wait
from dataclasses import dataclass, replace

from arena.authoring.debug import Outcome, limit_for, waiting_referee
from arena.competition.cases import Decision
from arena.errors import InputError
from arena.game.record import FaultKind
from arena.process.program import Program
from arena.progress import AwaitingDebugger, Report
from arena.protocol.limits import Limits
from arena.referee.play import Failure
from arena.system.current import SYSTEM
from arena.system.signals import ATTENTIVE_S, ignoring_ctrl_c


@dataclass(frozen=True)
class Attachment:
    under: tuple[str, ...] = ()  # a debugger's command, which the bot's own follows
    started_elsewhere: bool = False  # the author starts the bot, as from an IDE


def debug_attached(
    program: Program, decision: Decision, limits: Limits, attachment: Attachment, report: Report
) -> Outcome:
    """The bot is told of the usual limit, so that one which thinks until then behaves as it did."""
    with waiting_referee(decision, limit_for(decision, limits)) as referee:
        if attachment.started_elsewhere:
            report(
                AwaitingDebugger(variables=referee.variables, command=_command(program), directory=program.directory)
            )
            while not wait([referee.first_outcome], timeout=ATTENTIVE_S).done:
                pass
            return referee.first_outcome.result()
        status = _run_in_the_foreground(program, attachment.under, referee.variables)
        if referee.outcomes:
            return referee.outcomes[-1]
    return Outcome(Failure(FaultKind.CRASH, f"ended with status {status} and no answer"))


def _command(program: Program, under: tuple[str, ...] = ()) -> list[str]:
    """The debugger goes inside the bridge of a bot that dials TCP, so that it gets the bot and not the bridge."""
    own = replace(program, dials_tcp=False).full_command()
    return list(replace(program, command=(*under, *own)).full_command())


def _run_in_the_foreground(program: Program, under: tuple[str, ...], variables: dict[str, str]) -> int:
    command = _command(program, under)
    try:
        environment = program.environment() | variables
        started = SYSTEM.as_started(command, directory=program.directory, path=environment["PATH"])
        process = subprocess.Popen(started, cwd=program.directory, env=environment)
    except OSError as error:
        raise InputError(f"cannot start {SYSTEM.join_command(command)}: {error.strerror}") from None
    try:
        with ignoring_ctrl_c():  # it is for the debugger
            return process.wait()
    finally:
        process.kill()
        process.wait()
