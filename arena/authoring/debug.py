"""Puts one stored decision to a bot again."""

import asyncio
import contextlib
import os
import runpy
import secrets
import site
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from arena.errors import ArenaError
from arena.game.moves import Move
from arena.game.record import FaultKind
from arena.game.view import Phase
from arena.launcher.environment import site_packages
from arena.launcher.program import Program
from arena.protocol.encode import encode_decision, encode_frame
from arena.protocol.limits import Limits
from arena.referee.launched import LaunchedLink
from arena.referee.link import Unavailable
from arena.referee.play import Failure, Question
from arena.referee.replies import check_reply
from arena.referee.stream import Stream
from arena.referee.venue import Venue, open_venue
from arena.text import indent
from arena.tournament.cases import Decision


@dataclass(frozen=True)
class Outcome:
    result: Move | Failure
    seconds: float = 0.0


class _Nobody:
    def answered(self, question: Question, move: Move, seconds: float) -> None: ...

    def failed(self, question: Question, failure: Failure) -> None: ...


def limit_for(decision: Decision, limits: Limits) -> float:
    return limits.claim if decision.view.phase is Phase.VOTE else limits.move


async def _ask(venue: Venue, stream: Stream, decision: Decision, limit_s: float, wait_s: float) -> Outcome:
    stream.send(encode_frame([encode_decision(decision.id, decision.match_id, decision.view)], limit_s))
    began = venue.clock.now()
    try:
        async with venue.clock.limit(wait_s):
            reply = await stream.inbox.get()
    except TimeoutError:
        return Outcome(Failure(FaultKind.TIMEOUT, f"gave no answer within {wait_s:g} s"), wait_s)
    verdict = check_reply(reply, [Question(decision.id, decision.match_id, decision.view, _Nobody())], ())
    return Outcome(verdict.failure or verdict.moves[0], venue.clock.now() - began)


def _script(program: Program) -> list[str] | None:
    """The arguments of a plain `python FILE ...`, which can run in this process."""
    words = [word for word in program.command[1:] if word not in ("-P", "-u")]
    return words if program.command[0] in ("python", "python3") and words and not words[0].startswith("-") else None


def debug(program: Program, decision: Decision, limits: Limits, show: Callable[[str], None]) -> Outcome:
    if not program.sandbox and (arguments := _script(program)):
        return _in_this_process(program, arguments, decision, limit_for(decision, limits))
    return asyncio.run(_launched(program, decision, limits, show))


async def _launched(program: Program, decision: Decision, limits: Limits, show: Callable[[str], None]) -> Outcome:
    async with open_venue(cores=1) as venue:
        link, limit_s = LaunchedLink(venue, program, limits.start, show, starts=1), limit_for(decision, limits)
        try:
            stream = await link.connect(idle=False)
        except Unavailable as error:
            raise ArenaError(f"the bot {error.reason}\n{indent(f'command: {program}')}") from None
        outcome = await _ask(venue, stream, decision, limit_s, limit_s)
        if isinstance(outcome.result, Failure):
            return Outcome(await link.drop(stream, outcome.result), outcome.seconds)
        stream.close()
        await link.close(1)
        return outcome


def _in_this_process(program: Program, arguments: list[str], decision: Decision, limit_s: float) -> Outcome:
    """The bot has the main thread and the terminal, and no time limit; the referee waits in another thread."""
    address: Future[str] = Future()
    outcome: Future[Outcome] = Future()
    token, bot_ended = secrets.token_hex(16), threading.Event()

    async def referee() -> None:
        async with open_venue(cores=1) as venue:

            async def ask(stream: Stream) -> None:
                outcome.set_result(await _ask(venue, stream, decision, limit_s, float("inf")))
                stream.close()

            asking = []
            venue.gate.expect(token, lambda stream: asking.append(asyncio.create_task(ask(stream))))
            address.set_result(venue.address)
            await asyncio.to_thread(bot_ended.wait)

    thread = threading.Thread(target=lambda: asyncio.run(referee()), daemon=True)
    thread.start()
    os.environ.update(program.environment(), ARENA_ADDRESS=address.result(30), ARENA_TOKEN=token)
    try:
        crash = _run_script(program, arguments)
        answer = outcome.result() if outcome.done() and not crash else None
        return answer or Outcome(Failure(FaultKind.CRASH, crash or "exited without answering"))
    finally:
        bot_ended.set()
        thread.join(2)


def _run_script(program: Program, arguments: list[str]) -> str | None:
    """Returns how it crashed, if it did."""
    script = os.path.normpath(os.path.join(program.directory, arguments[0]))
    if program.python_bin != os.path.dirname(sys.executable):
        sys.path.insert(0, str(site_packages(program)))
        site.addsitedir(sys.path[0])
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
