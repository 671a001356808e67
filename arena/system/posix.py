"""What Linux and macOS do alike."""

import os
import resource
import shlex
import signal
import stat
import subprocess
import threading
import time
from collections.abc import Coroutine, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import psutil

from arena.system.interface import PROCESS_GONE, Started, System
from arena.system.process_tags import GUARDED, MARK
from arena.system.sockets import LocalAddress, UnixAddress

_OPEN_FILES_WANTED = 4096
_KILL_ROUNDS = 5

# Short turns slow a move on the same core by a sixth at most, where steady work would double its time.
# A low priority would not do: Linux often shares a core out by session, whatever the priorities.
_TURN_S = 0.002
_PAUSE_S = 0.012


def _kill_process(pid: int) -> None:
    with suppress(OSError):
        os.kill(pid, signal.SIGKILL)


class Posix(System):
    def prepare_command(self) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup keeps its promise
            signal.signal(signal.SIGHUP, signal.default_int_handler)

    def prepare_for_many_bots(self) -> None:
        """Each bot takes three descriptors, and macOS starts a process with 256."""
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        allowed = _OPEN_FILES_WANTED if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES_WANTED)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))

    def run_event_loop(self, work: Coroutine[Any, Any, None]) -> None:
        import uvloop  # with asyncio's own loop, a short tournament takes a sixth more processor time

        uvloop.run(work)

    def become(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        with self.steady_addresses():
            os.execve(command[0], list(command), environment)

    @contextmanager
    def giving_way(self, *, unless: threading.Event) -> Iterator[None]:
        def pause(*_signal: object) -> None:
            if not unless.is_set():
                time.sleep(_PAUSE_S)
            signal.setitimer(signal.ITIMER_REAL, _TURN_S)

        signal.signal(signal.SIGALRM, pause)
        signal.setitimer(signal.ITIMER_REAL, _TURN_S)
        try:
            yield
        finally:
            signal.signal(signal.SIGALRM, signal.SIG_IGN)

    def start_child(self, command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True, **options)

    def start_program(self, command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
        return self.start_child([*GUARDED, *command], **options)

    def kill_tree(self, leader: Started) -> None:
        if leader.poll() is None:  # it still leads to its descendants in other groups
            for member in list(self.members(leader.pid)):
                _kill_process(member.pid)
        with suppress(OSError):  # macOS refuses a group that has only zombies
            os.killpg(leader.pid, signal.SIGKILL)

    def kill_marked(self, mark: str) -> None:
        for _ in range(_KILL_ROUNDS):  # again, for a child that was forked during the search
            found = False
            for pid in psutil.pids():
                with suppress(*PROCESS_GONE):
                    if self._has_mark(pid, mark):
                        os.kill(pid, signal.SIGKILL)
                        found = True
            if not found:
                return

    def _has_mark(self, pid: int, mark: str) -> bool:
        return psutil.Process(pid).environ().get(MARK, "").startswith(mark)

    def ending_in_words(self, status: int) -> str:
        if status >= 0:
            return f"exited with status {status}"
        with suppress(ValueError):
            return f"was killed by {signal.Signals(-status).name}"
        return f"was killed by signal {-status}"

    def split_command(self, line: str) -> list[str]:
        return shlex.split(line)

    def join_command(self, words: Sequence[str]) -> str:
        return shlex.join(words)

    def programs_of(self, environment: Path) -> Path:
        return environment / "bin"

    def packages_of(self, environment: Path) -> Path:
        return next(environment.glob("lib/python*/site-packages"))

    def local_address(self) -> LocalAddress:
        return UnixAddress()

    def link_to(self, original: Path, link: Path) -> None:
        link.symlink_to(original)

    def flush(self, path: Path) -> None:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            self._flush(descriptor)
        finally:
            os.close(descriptor)

    def _flush(self, descriptor: int) -> None:
        os.fsync(descriptor)

    def give_owner(self, path: Path, *, like: Path) -> None:
        os.chown(path, like.stat().st_uid, -1)

    def keep_private(self, stream: IO[str]) -> None:
        with suppress(OSError):  # no descriptor, or a disk without modes
            if stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
                os.fchmod(stream.fileno(), 0o600)
