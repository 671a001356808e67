"""Puts one stored decision to a bot again."""

import asyncio
import contextlib
import math
import os
import runpy
import site
import sys
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field

from arena.build.environment import site_packages
from arena.competition.cases import Decision
from arena.errors import ArenaError
from arena.game.moves import Move
from arena.game.record import FaultKind
from arena.game.view import Phase
from arena.process.program import Program
from arena.progress import Report
from arena.protocol.encode import encode_decision, encode_frame
from arena.protocol.limits import Limits
from arena.referee.links.door import DebuggersDoor
from arena.referee.links.host import BotHost, open_host
from arena.referee.links.link import Unavailable
from arena.referee.links.output_reporter import OutputReporter
from arena.referee.links.stream import Stream
from arena.referee.play import Failure, Question
from arena.referee.players.replies import check_reply, no_reply
from arena.referee.session import lone_session
from arena.text import indent

_FAREWELL_S = 1.0  # for a launched bot to exit by itself
_REFEREE_START_S = 30.0
_REFEREE_STOP_S = 2.0


@dataclass(frozen=True)
class Outcome:
    result: Move | Failure
    seconds: float = 0.0
    note: str = ""


class _NoMatch:
    """The asker of a decision whose answer goes to no match."""

    def answered(self, question: Question, move: Move, seconds: float) -> None: ...

    def failed(self, question: Question, failure: Failure) -> None: ...


def limit_for(decision: Decision, limits: Limits) -> float:
    return limits.claim if decision.view.phase is Phase.VOTE else limits.move


def debug(program: Program, decision: Decision, limits: Limits, report: Report) -> Outcome:
    """A plain Python bot runs in this process, so that `breakpoint()` works. Any other is launched."""
    arguments = _script_arguments(program)
    if arguments and not program.sandbox:
        return _ask_in_this_process(program, arguments, decision, limit_for(decision, limits))
    return asyncio.run(_ask_launched(program, decision, limits, report))


def _script_arguments(program: Program) -> list[str] | None:
    """The file and its arguments, if the command is a plain `python FILE ...`."""
    if not program.runs_python:
        return None
    arguments = [word for word in program.command[1:] if word not in ("-P", "-u")]
    if not arguments or arguments[0].startswith("-"):
        return None
    return arguments


async def _ask(host: BotHost, stream: Stream, decision: Decision, *, limit_s: float, wait_s: float) -> Outcome:
    """The bot is told of `limit_s`, and given `wait_s`."""
    encoded = encode_decision(decision.id, decision.match_id, decision.view)
    stream.send(encode_frame([encoded], limit_s))
    began = host.clock.now()
    try:
        async with host.clock.limit(wait_s):
            message = await stream.inbox.get()
    except TimeoutError:
        return Outcome(no_reply(wait_s), seconds=wait_s)
    question = Question(id=decision.id, match_id=decision.match_id, view=decision.view, asker=_NoMatch())
    reply = check_reply(message, [question], last_answered=())
    return Outcome(reply.failure or reply.moves[0], seconds=host.clock.now() - began, note=question.note)


async def _ask_launched(program: Program, decision: Decision, limits: Limits, report: Report) -> Outcome:
    limit_s = limit_for(decision, limits)
    async with lone_session(program, limits, OutputReporter(report), max_starts=1) as session:
        link = session.link
        try:
            stream = await link.connect()
        except Unavailable as error:
            command = indent(f"command: {program}")
            raise ArenaError(f"the bot {error.reason}\n{command}") from None
        async with link.core:
            outcome = await _ask(session.host, stream, decision, limit_s=limit_s, wait_s=limit_s)
        if isinstance(outcome.result, Failure):
            failure = await link.drop(stream, outcome.result)
            return Outcome(failure, outcome.seconds)
        stream.close()
        await link.close(wait_s=_FAREWELL_S)
        return outcome


@dataclass
class WaitingReferee:
    variables: dict[str, str]  # with which a bot finds it
    outcomes: list[Outcome] = field(default_factory=list)  # a debugger may run the bot several times
    first_outcome: Future[Outcome] = field(default_factory=Future)


@contextlib.contextmanager
def waiting_referee(decision: Decision, limit_s: float) -> Iterator[WaitingReferee]:
    """In another thread, it puts the decision to each bot that dials in, and waits for as long as that takes."""
    ready: Future[WaitingReferee] = Future()
    is_over = threading.Event()

    async def answer_calls(host: BotHost, door: DebuggersDoor, referee: WaitingReferee) -> None:
        while True:
            stream = await door.arrival
            door.expect_another()
            outcome = await _ask(host, stream, decision, limit_s=limit_s, wait_s=math.inf)
            referee.outcomes.append(outcome)
            if not referee.first_outcome.done():
                referee.first_outcome.set_result(outcome)
            stream.close()

    async def serve() -> None:
        async with open_host(cores=1) as host:
            door = DebuggersDoor()
            await host.server.open_door(door)
            referee = WaitingReferee(door.variables)
            answering = asyncio.create_task(answer_calls(host, door, referee))
            ready.set_result(referee)
            await asyncio.to_thread(is_over.wait)
            answering.cancel()

    thread = threading.Thread(target=lambda: asyncio.run(serve()), daemon=True)
    thread.start()
    try:
        yield ready.result(_REFEREE_START_S)
    finally:
        is_over.set()
        thread.join(_REFEREE_STOP_S)


def _ask_in_this_process(program: Program, arguments: list[str], decision: Decision, limit_s: float) -> Outcome:
    """The bot has the main thread and the terminal, and no time limit."""
    with waiting_referee(decision, limit_s) as referee:
        os.environ.update(program.environment() | referee.variables)
        crash = _run_script(program, arguments)
        if referee.outcomes and not crash:
            return referee.outcomes[-1]
        return Outcome(Failure(FaultKind.CRASH, crash or "exited without answering"))


def _run_script(program: Program, arguments: list[str]) -> str | None:
    """Returns how it crashed, if it did."""
    script = os.path.normpath(os.path.join(program.directory, arguments[0]))
    if program.has_own_environment:
        packages = str(site_packages(program))
        sys.path.insert(0, packages)
        site.addsitedir(packages)
    if "-P" not in program.command:
        sys.path.insert(0, os.path.dirname(script))
    sys.argv = arguments
    try:
        with contextlib.chdir(program.directory):
            runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        return f"exited with {stop.code!r}" if stop.code else None
    except (Exception, KeyboardInterrupt) as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename != script:  # Arena's own frames are only noise
            trace = trace.tb_next
        traceback.print_exception(type(error), error, trace)
        if isinstance(error, KeyboardInterrupt):
            raise
        return f"raised {type(error).__name__}"
    return None
