"""All that Arena asks of an operating system. `current.py` has the one that it runs on."""

import os
import re
import subprocess
import threading
from abc import ABC, abstractmethod
from collections.abc import Coroutine, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Protocol

import psutil

from arena.system.sockets import LocalAddress

# psutil 7.2 can raise SystemError on macOS, for a process that it may not look into.
PROCESS_GONE = (psutil.Error, OSError, SystemError)


@dataclass(frozen=True, kw_only=True)
class Member:
    """One process of a tree."""

    pid: int
    threads: list[int]
    page_faults: int
    reaped_s: float  # the processor time of the children that it has waited for


class Started(Protocol):
    """A process that leads a tree of its own."""

    pid: int

    def poll(self) -> int | None: ...


class System(ABC):
    """A method that has a body here does its job plainly, or is one that a system may go without."""

    name: str
    has_sandbox = False
    can_fork = False  # a Python that has loaded the SDK
    has_unix_sockets = True
    runs_scripts = True  # by their run bit and their #! line
    own_packages = re.compile("(?!)")  # those Python packages that can be installed on no other system
    bot_variables: Mapping[str, str] = {}

    # This process

    @abstractmethod
    def prepare_command(self) -> None:
        """For Arena's first process. From here on, every way to ask it to stop raises KeyboardInterrupt."""

    @abstractmethod
    def prepare_for_many_bots(self) -> None: ...

    @abstractmethod
    def run_event_loop(self, work: Coroutine[Any, Any, None]) -> None: ...

    @abstractmethod
    def become(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        """Runs the command in this process's place, and never returns."""

    @abstractmethod
    def giving_way(self, *, unless: threading.Event) -> AbstractContextManager[None]:
        """The main thread's work meanwhile takes little time from bots that are on the clock."""

    # Other processes

    @abstractmethod
    def start_child(self, command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
        """With pipes to its input and from its output. Ctrl-C, which would look like a crash, misses it."""

    @abstractmethod
    def start_program(self, command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
        """Likewise, but it gets no input. It and its children end when this process does, however that ends."""

    @abstractmethod
    def kill_tree(self, leader: Started) -> None:
        """Of a process that one of those two has started. It may have ended, and left children."""

    @abstractmethod
    def kill_marked(self, mark: str) -> None:
        """Kill what was started under `mark`, and has slipped out of its tree."""

    @abstractmethod
    def ending_in_words(self, status: int) -> str:
        """Of a process with this exit status."""

    def steady_addresses(self) -> AbstractContextManager[None]:
        """What this thread launches meanwhile has None at the same address each time, if the system can see to that."""
        return nullcontext()

    def members(self, root: int) -> Iterator[Member]:
        """The process and its descendants, parents first."""
        with suppress(*PROCESS_GONE):
            parent = psutil.Process(root)
            for process in [parent, *parent.children(recursive=True)]:
                yield Member(pid=process.pid, threads=[], page_faults=0, reaped_s=0.0)

    def processor_s(self, pid: int) -> float:
        """Of all the process's threads, also those that have ended."""
        times = psutil.Process(pid).cpu_times()
        return float(times.user + times.system)

    # Cores

    def usable_cores(self) -> list[int]:
        return list(range(os.cpu_count() or 1))

    def processor_quota(self) -> float | None:
        """In cores, if this process may not keep all that it sees busy."""
        return None

    def pin_to_cores(self, chosen: Sequence[int]) -> None:  # noqa: B027
        """Keep this process and its future children on these cores, where the system allows that."""

    # Commands

    @abstractmethod
    def split_command(self, line: str) -> list[str]:
        """It raises ValueError for a quote that is not closed."""

    @abstractmethod
    def join_command(self, words: Sequence[str]) -> str:
        """As the user would type it."""

    def as_started(self, command: Sequence[str], *, directory: str, path: str) -> Sequence[str] | str:
        """What `subprocess` needs, to find the program as a shell would in that directory and with that PATH."""
        return command

    @abstractmethod
    def programs_of(self, environment: Path) -> Path:
        """The folder with a virtual environment's `python`."""

    @abstractmethod
    def packages_of(self, environment: Path) -> Path: ...

    # Sockets and files

    @abstractmethod
    def local_address(self) -> LocalAddress: ...

    def libraries_identity(self) -> str:
        """It changes when the system's own libraries are upgraded, if the system tells that."""
        return ""

    def can_name(self, name: str) -> bool:
        """Whether a file can have this name, and stay within its folder."""
        return True

    def replace_file(self, file: Path, *, by: Path) -> None:
        by.replace(file)

    @abstractmethod
    def link_to(self, original: Path, link: Path) -> None:
        """A file or a folder, which nobody will change by its new name."""

    @abstractmethod
    def flush(self, path: Path) -> None:
        """After this, a file's content, or a folder's list of names, would survive a power cut."""

    @abstractmethod
    def give_owner(self, path: Path, *, like: Path) -> None: ...

    @abstractmethod
    def keep_private(self, stream: IO[str]) -> None:
        """If it leads to a file, other users can no longer read that."""
