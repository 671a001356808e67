"""Starts Python bots as copies of a process that has already loaded the SDK. `template.py` is that process."""

import marshal
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import IO, Any

from arena.process.program import Program
from arena.process.script import Script, script_of
from arena.system import template
from arena.system.current import SYSTEM
from arena.system.pinning import share_own_cores_with
from arena.system.process_tags import GUARDED, MARK, name_with

_TEMPLATE = template.__file__
_ANSWER_BYTES = 65536
_NEW_COPY = 0
_POLL_S = 0.001


class TemplateDied(Exception):
    """Nobody can tell any more how its copies end. It is no bot's fault, so the referee dies of it."""


class _Template:
    def __init__(self, mark: str) -> None:
        self._lock = threading.Lock()
        self._line, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        like_a_bot = Program(("python",), directory=os.curdir).environment()
        with theirs, SYSTEM.steady_addresses():
            self._popen = subprocess.Popen(
                [sys.executable, "-P", _TEMPLATE, str(theirs.fileno())],
                env=like_a_bot | {MARK: mark},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,  # as a bot's is: Python looks at its streams when it starts
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
            )

    @cached_property
    def loaded_modules(self) -> set[str] | None:
        """Waits until it is ready. None if it could not get ready."""
        greeting = self._line.recv(_ANSWER_BYTES)
        return marshal.loads(greeting) if greeting else None

    def fork(self, descriptors: Sequence[int]) -> int:
        """The copy runs on the cores of this thread, as a child of this thread would."""
        share_own_cores_with(self._popen.pid)
        pid: int = self._ask(_NEW_COPY, descriptors)
        if pid < 0:
            raise OSError(-pid, os.strerror(-pid))
        return pid

    def exit_status(self, pid: int) -> int | None:
        status: int | None = self._ask(pid)
        return status

    def _ask(self, request: int, descriptors: Sequence[int] = ()) -> Any:
        try:
            with self._lock:
                socket.send_fds(self._line, [b"%d" % request], descriptors)
                return marshal.loads(self._line.recv(_ANSWER_BYTES))
        except (OSError, EOFError) as error:
            raise TemplateDied from error

    def close(self) -> None:
        self._line.close()
        with self._popen:
            self._popen.kill()


class Forked:
    """A copy of the template. It has the part of `subprocess.Popen` that `Process` uses."""

    def __init__(self, template: _Template, orders: Mapping[str, object]) -> None:
        self._template = template
        self._status: int | None = None
        self._lock = threading.Lock()
        their_input, our_input = os.pipe()
        our_output, their_output = os.pipe()
        self.stdin: IO[bytes] = os.fdopen(our_input, "wb", buffering=0)
        self.stdout: IO[bytes] = os.fdopen(our_output, "rb", buffering=0)
        try:
            self.pid = template.fork([their_input, their_output])
        finally:
            os.close(their_input)
            os.close(their_output)
        self.stdin.write(marshal.dumps(dict(orders)))

    def poll(self) -> int | None:
        with self._lock:
            if self._status is None:
                self._status = self._template.exit_status(self.pid)
            return self._status

    def wait(self, timeout: float | None = None) -> int:
        began = time.monotonic()
        while (status := self.poll()) is None:
            if timeout is not None and time.monotonic() - began > timeout:
                raise subprocess.TimeoutExpired(_TEMPLATE, timeout)
            time.sleep(_POLL_S)
        return status

    def kill(self) -> None:
        if self.poll() is None:
            SYSTEM.kill_tree(self)


class Forker:
    def __init__(self, mark: str) -> None:
        """The template begins to load at once. `kill_marked(mark)` finds it."""
        self._mark = mark
        self._template = _Template(mark) if _can_fork_here() else None
        self._scripts: dict[Program, Script] = {}

    def expect(self, programs: Iterable[Program]) -> None:
        """Only these will be started, until the next call. If none can be forked, the template's memory is freed."""
        scripts = {program: script_of(program) for program in set(programs) if _can_fork_here()}
        self._scripts = {program: script for program, script in scripts.items() if script}
        if not self._scripts:
            self.close()
        elif self._template is None:
            self._template = _Template(self._mark)

    def start(self, program: Program, variables: Mapping[str, str], *, mark: str) -> Forked | None:
        """None if the program must be launched in the plain way."""
        script = self._scripts.get(program)
        if script is None or self._template is None:
            return None
        loaded = self._template.loaded_modules
        if loaded is None or loaded & script.own_modules:  # the bot's own module must win
            return None
        orders = {
            "command": list(program.full_command()),
            "argv": list(script.argv),
            "import_path": script.import_path,
            "directory": program.directory,
            "variables": {**variables, MARK: mark},
            "process_name": name_with(mark),
            "guard": list(GUARDED),
        }
        return Forked(self._template, orders)

    def close(self) -> None:
        if self._template:
            self._template.close()
            self._template = None


def _can_fork_here() -> bool:
    """A relative PYTHONPATH means another folder to each bot."""
    python_path = os.environ.get("PYTHONPATH")
    folders = python_path.split(os.pathsep) if python_path else []
    return SYSTEM.can_fork and all(map(os.path.isabs, folders))
