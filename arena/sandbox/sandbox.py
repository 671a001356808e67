"""Runs a program under bubblewrap, where it sees the system's programs, its own files, and nothing else."""

import logging
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass

from arena.errors import InputError
from arena.sandbox import identity, registries, toolchains
from arena.sandbox.handover import Handover
from arena.sandbox.mounts import Mounts
from arena.sandbox.syscalls import call_filter, can_filter
from arena.shipped import PACKAGE
from arena.system.current import SYSTEM

log = logging.getLogger(__name__)

MEMORY_MB = 2048
BUILD_SPACE_MB = 8192  # PyTorch's default wheels take 5.5 GB
MAX_PROCESSES = 32
MAX_THREADS = 256  # of all its processes together
_BUILD_THREADS = 4096  # or processes
_THREADS_PAST_LIMIT = 64  # that the kernel allows, so that the warden sees the excess and the bot is named
_SCRATCH_MB = 256
_BUILD_MB = 4096  # of memory, and of scratch space, at least
_ISOLATION = (
    *("--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-cgroup-try"),
    *("--new-session", "--die-with-parent"),
)
_LOCALE_VARIABLES = ("LANG", "LC_", "TZ")
_UNREADABLE = 77  # an exit status
_TRIAL = ("/bin/sh", "-c", f'[ -x "$0" ] && [ -r "$1" ] || exit {_UNREADABLE}', sys.executable, __file__)
_WAY_ROUND = "Only for bots that you trust with all your files: --no-sandbox runs them without it."


@dataclass(frozen=True)
class Sandbox:
    memory_mb: int = MEMORY_MB
    hidden: tuple[str, ...] = ()  # the results and the entries, in case they lie within a folder that is shown
    toolchains: tuple[str, ...] = ()  # more folders to show
    build_network: bool = True
    building_in: str | None = None  # the real path of the one folder that a build may write to
    build_space_mb: int = BUILD_SPACE_MB  # the size of that folder, which `BuildSpace` fills and empties

    def check(self) -> None:
        if not SYSTEM.has_sandbox:
            raise InputError(
                f"the sandbox is available only on Linux, and this is {SYSTEM.name}. Run other people's bots on Linux, "
                f"as in WSL 2 or a virtual machine.\n{_WAY_ROUND}"
            )
        if not shutil.which("bwrap"):
            fix = "install it with: sudo apt install bubblewrap"
            raise InputError(f"the sandbox needs bubblewrap, and there is no bwrap on the PATH; {fix}\n{_WAY_ROUND}")
        for folder in self.toolchains:  # it may have gone since the tournament began, or be missing on a worker
            try:
                toolchains.check_toolchain(folder)
            except InputError as error:
                raise InputError(f"toolchains: {error}") from None
        with closing(Handover()) as handover:
            command = self.wrap(_TRIAL, directory="/usr", readable=(), handover=handover)
            trial = subprocess.run(
                command, capture_output=True, text=True, stdin=subprocess.DEVNULL, pass_fds=handover.descriptors
            )
        if trial.returncode == _UNREADABLE:
            raise InputError(
                f"run as root, the sandbox drops to the user nobody, who cannot read {sys.prefix} or {PACKAGE}; "
                "run Arena as an ordinary user, or make those readable: chmod -R a+rX FOLDER"
            )
        if trial.returncode != 0:
            raise InputError(
                f"bubblewrap cannot make a sandbox here: {trial.stderr.strip()}\n"
                "It must be version 0.8 or later, and be allowed user namespaces. Ubuntu 24.04 and later need an "
                "AppArmor profile for it, which docs/ladder-hosting.md gives. A container must allow them too.\n"
                f"{_WAY_ROUND}"
            )
        if not can_filter():
            log.warning(
                "On this kind of processor (%s) the sandbox cannot keep a hostile bot on its core, "
                "or from waking itself. Arena withdraws a bot that it sees computing outside its turns.",
                platform.machine(),
            )

    def inherited(self) -> dict[str, str]:
        """The environment that it starts from. bwrap gets no more, so there is nothing else to find in /proc."""
        variables = {name: value for name, value in os.environ.items() if name.upper().startswith(_LOCALE_VARIABLES)}
        if self.is_online:
            variables |= registries.read_registries().variables
        if self.building_in:
            variables["PIP_NO_CACHE_DIR"] = "1"  # it would only take up scratch space, and vanish with it
        if self.building_in and not self.build_network:
            variables["PIP_NO_INDEX"] = "1"  # or pip keeps trying, and buries the cause in warnings
        return variables | toolchains.variables() | identity.VARIABLES

    @property
    def is_online(self) -> bool:
        """Whether it is a build that may use a `NetworkFilter`."""
        return self.building_in is not None and self.build_network

    @property
    def cap_mb(self) -> int:
        return max(_BUILD_MB, self.memory_mb) if self.building_in else self.memory_mb

    @property
    def max_processes(self) -> int:
        return _BUILD_THREADS if self.building_in else MAX_PROCESSES

    @property
    def max_threads(self) -> int:
        return _BUILD_THREADS if self.building_in else MAX_THREADS

    def wrap(self, command: Iterable[str], directory: str, readable: Iterable[str], handover: Handover) -> list[str]:
        """The command that runs `command` in this sandbox. It must be started with the descriptors of `handover`."""
        bwrap = shutil.which("bwrap") or "bwrap"
        mounts = self._mounts(own=[directory, *readable])
        options = [*_ISOLATION, *mounts.options(handover), "--chdir", directory]
        if can_filter():
            options += ["--seccomp", handover.add(call_filter(building=self.building_in is not None))]
        set_limits = " && ".join([*self._limits(), 'exec "$@"'])
        return identity.as_the_user([bwrap, *options], ["/bin/sh", "-c", set_limits, "sh", *command])

    def _limits(self) -> Iterator[str]:
        # Every rlimit on memory also counts what is only reserved, so the warden enforces the cap. If the machine runs
        # out before it looks, the kernel should kill a bot and not the referee.
        yield "{ echo 1000 > /proc/self/oom_score_adj || true; } 2>/dev/null"
        if _counts_threads_by_sandbox():
            threads = self.max_threads + _THREADS_PAST_LIMIT
            # It is -u in bash and -p in dash. If both fail, the user's own limit is lower already.
            yield f"{{ ulimit -u {threads} || ulimit -p {threads} || true; }} 2>/dev/null"

    def _mounts(self, own: list[str]) -> Mounts:
        shown = [*toolchains.installed(), *self.toolchains]
        if self.is_online:
            shown += registries.certificates()
        build_scratch_mb = max(_BUILD_MB, self.build_space_mb // 2)  # pip keeps the packed wheels there
        settings = registries.read_registries().files if self.is_online else registries.blank_files()
        return Mounts(
            shown=shown,
            hidden=[*self.hidden, *registries.private_files()],
            own=own,
            files=identity.FILES | settings,
            scratch_mb=build_scratch_mb if self.building_in else _SCRATCH_MB,
            writable=self.building_in,
            writable_mb=self.build_space_mb,
        )


def _counts_threads_by_sandbox() -> bool:
    """Before Linux 5.14, RLIMIT_NPROC counted all of the user's threads, in the sandbox or not."""
    major, minor = re.findall(r"\d+", platform.release())[:2]
    return (int(major), int(minor)) >= (5, 14)
