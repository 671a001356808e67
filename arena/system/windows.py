"""Windows. A job object holds each tree of processes, and ends it when Arena's handle to the job closes."""

import asyncio
import ctypes
import errno
import io
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Coroutine, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import psutil
import win32con
import win32job

from arena.system.interface import Started, System
from arena.system.signals import ignoring_ctrl_c
from arena.system.sockets import LocalAddress, LoopbackAddress
from arena.text import is_device_name

assert sys.platform == "win32"  # for the type checker

_KILLED = 137  # as a shell reports SIGKILL
_FIRST_CRASH_STATUS = 0xC0000000
_CRASHES = {0xC0000005: "an access violation", 0xC00000FD: "a stack overflow", 0xC0000135: "a missing DLL"}
_PATIENCE_S = 5.0  # for killed processes, readers and virus scanners to let go of a file
_POLL_S = 0.005
_NOT_IN_A_NAME = re.compile(r'[<>:"\\|?*\0-\x1f]|[. ]$')


class _InAJob(subprocess.Popen[bytes]):
    def __init__(self, command: Sequence[str] | str, *, flags: int, **options: Any) -> None:
        create_job: Any = win32job.CreateJobObject  # its stub says that it returns nothing
        self._job = create_job(None, "")
        limits = win32job.QueryInformationJobObject(self._job, win32job.JobObjectExtendedLimitInformation)
        limits["BasicLimitInformation"]["LimitFlags"] = (
            win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION  # or a crash would wait for a click on a dialog
        )
        win32job.SetInformationJobObject(self._job, win32job.JobObjectExtendedLimitInformation, limits)
        flags |= subprocess.CREATE_NEW_PROCESS_GROUP | win32con.CREATE_SUSPENDED  # so that no child of it is missed
        super().__init__(command, stdout=subprocess.PIPE, creationflags=flags, **options)
        try:
            win32job.AssignProcessToJobObject(self._job, int(self._handle))  # type: ignore[attr-defined]
            psutil.Process(self.pid).resume()
        except BaseException:
            self.terminate()
            raise

    def kill(self) -> None:
        """With all its children. It waits until they are gone, since their folders cannot be removed before."""
        win32job.TerminateJobObject(self._job, _KILLED)
        give_up_at = time.monotonic() + _PATIENCE_S
        while self._process_count() and time.monotonic() < give_up_at:
            time.sleep(_POLL_S)

    def _process_count(self) -> int:
        account = win32job.QueryInformationJobObject(self._job, win32job.JobObjectBasicAccountingInformation)
        return int(account["ActiveProcesses"])


class Windows(System):
    name = "Windows"
    has_unix_sockets = False
    runs_scripts = False
    own_packages = re.compile("pywin32|pypiwin32|pywinpty|windows-curses")
    bot_variables = {"PYTHONUTF8": "1"}  # noqa: RUF012 (or a bot would crash on printing a letter such as ż)

    def prepare_command(self) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGBREAK, signal.default_int_handler)
        for stream in (sys.stdout, sys.stderr):
            # A console takes any letter. A file would get the legacy code page, and other line ends than elsewhere.
            if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")

    def prepare_for_many_bots(self) -> None:
        ctypes.windll.winmm.timeBeginPeriod(1)  # or no wait would be shorter than 16 ms, and the clock would lag

    def run_event_loop(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run(work)

    def become(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        with subprocess.Popen(command, env=environment) as process, ignoring_ctrl_c():  # it gets that too
            sys.exit(process.wait())

    @contextmanager
    def giving_way(self, *, unless: threading.Event) -> Iterator[None]:
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        yield

    def start_child(self, command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
        """Its hidden console is also that of its bots, so that Ctrl-Break misses them too."""
        return _InAJob(command, flags=subprocess.CREATE_NO_WINDOW, stdin=subprocess.PIPE, **options)

    def start_program(self, command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
        started = self.as_started(command, directory=options["cwd"], path=options["env"]["PATH"])
        return _InAJob(started, flags=0, stdin=subprocess.DEVNULL, **options)

    def kill_tree(self, leader: Started) -> None:
        assert isinstance(leader, _InAJob)
        leader.kill()

    def kill_marked(self, mark: str) -> None:
        """Nothing slips out of a job."""

    def ending_in_words(self, status: int) -> str:
        if status < _FIRST_CRASH_STATUS:
            return f"exited with status {status}"
        return f"crashed with {_CRASHES.get(status, f'the status {status:#X}')}"

    def split_command(self, line: str) -> list[str]:
        words = shlex.shlex(line, posix=True)
        words.whitespace_split = True
        words.commenters = words.escape = ""  # a backslash stands between folders
        return list(words)

    def join_command(self, words: Sequence[str]) -> str:
        return subprocess.list2cmdline(words)

    def as_started(self, command: Sequence[str], *, directory: str, path: str) -> Sequence[str] | str:
        """Windows itself would search Arena's own folder and PATH. Without `sh`, a shell's line goes to `cmd`."""
        program, *arguments = command
        if found := _find("python" if program == "python3" else program, directory=directory, path=path):
            return [found, *arguments]
        if program == "sh" and arguments[:1] == ["-c"]:
            return f'"{os.environ.get("COMSPEC", "cmd.exe")}" /d /s /c "{arguments[1]}"'
        raise FileNotFoundError(errno.ENOENT, f"{program} is not installed, or is not on the PATH")

    def programs_of(self, environment: Path) -> Path:
        return environment / "Scripts"

    def packages_of(self, environment: Path) -> Path:
        return environment / "Lib" / "site-packages"

    def local_address(self) -> LocalAddress:
        return LoopbackAddress()

    def can_name(self, name: str) -> bool:
        return not _NOT_IN_A_NAME.search(name) and not is_device_name(name)

    def replace_file(self, file: Path, *, by: Path) -> None:
        """It cannot be done while anybody has the file open."""
        give_up_at = time.monotonic() + _PATIENCE_S
        while time.monotonic() < give_up_at:
            with suppress(PermissionError):
                by.replace(file)
                return
            time.sleep(_POLL_S)
        by.replace(file)

    def link_to(self, original: Path, link: Path) -> None:
        """A copy, since only an administrator can make a link."""
        if original.is_dir():
            shutil.copytree(original, link, copy_function=shutil.copyfile)
        else:
            shutil.copyfile(original, link)

    def flush(self, path: Path) -> None:
        """NTFS keeps a journal of names by itself."""
        if path.is_file():
            with suppress(PermissionError), path.open("r+b") as file:  # only what can be written can be flushed
                os.fsync(file.fileno())

    def give_owner(self, path: Path, *, like: Path) -> None:
        """A new file has the permissions of its folder."""

    def keep_private(self, stream: IO[str]) -> None:
        """A new file has the permissions of its folder, and a user's own folders are private."""


def _find(program: str, *, directory: str, path: str) -> str | None:
    folders = [directory] if os.path.dirname(program) else path.split(os.pathsep)
    endings = os.environ.get("PATHEXT", ".EXE;.BAT;.CMD").split(os.pathsep)
    # Without an ending, a file beside npm.cmd or mvn.cmd is a script for other systems.
    names = [program + ending for ending in endings] + [program] * bool(os.path.splitext(program)[1])
    candidates = (os.path.abspath(os.path.join(folder, name)) for folder in folders if folder for name in names)
    return next(filter(os.path.isfile, candidates), None)
