"""Runs a program under bubblewrap, where it sees the system's programs, its own files, and nothing else."""

import glob
import logging
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.errors import InputError
from arena.launcher.samples import PACKAGE
from arena.launcher.syscalls import can_filter

log = logging.getLogger(__name__)

MEMORY_MB = 2048
MAX_PROCESSES = 32
MAX_THREADS = 256  # of all its processes together
_BUILD_THREADS = 4096  # or processes
_THREADS_PAST_LIMIT = 64  # that the kernel allows, so that the warden sees the excess and the bot is named
_SCRATCH_MB = 256
_BUILD_MB = 4096  # of memory, and of scratch space
_SYSTEM = "/usr /bin /sbin /lib* /etc/ld.so* /etc/alternatives /etc/localtime /etc/java* /etc/ssl/openssl.cnf"
_NETWORK = "/etc/resolv.conf /etc/hosts /etc/nsswitch.conf /etc/pip.conf /etc/ssl/cert* /etc/pki/ca* /etc/pki/tls/cert*"
_TOOLCHAINS = ("node", "go", "java")  # these are often installed outside /usr
_LOCALE_VARIABLES = ("LANG", "LC_", "TZ")
# What a build needs in order to reach the registries that this machine uses.
_BUILD_VARIABLES = (
    "PIP_",
    "NPM_CONFIG_",
    "GOPROXY",
    "GOSUMDB",
    "SSL_CERT_",
    "NODE_EXTRA_CA_",
    "REQUESTS_CA_",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
)


@dataclass(frozen=True)
class Sandbox:
    memory_mb: int = MEMORY_MB
    hidden: tuple[str, ...] = ()  # the results and the entries, in case they lie within a folder that is shown
    building_in: str | None = None  # a build may write to this one folder, and use the network
    build_space_mb: int = 4096  # the size of that folder, which `BuildSpace` fills and empties

    def check(self) -> None:
        if not shutil.which("bwrap"):
            fix = "on Linux, install it with: sudo apt install bubblewrap"
            raise InputError(f"the sandbox needs bubblewrap, and there is no bwrap on the PATH; {fix}")
        command = self.wrap(["true"], directory="/usr", readable=())
        trial = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        if trial.returncode != 0:
            raise InputError(
                f"bubblewrap cannot make a sandbox here: {trial.stderr.strip()}\n"
                "It must be version 0.8 or later, and be allowed user namespaces. On Ubuntu 24.04 and later, run: "
                "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0. A container must allow them too."
            )
        if not can_filter():
            log.warning(
                "On this kind of processor (%s) the sandbox cannot keep a hostile bot on its core, "
                "or from waking itself. Arena withdraws a bot that it sees computing outside its turns.",
                platform.machine(),
            )

    def inherited(self) -> dict[str, str]:
        """The environment that it starts from. bwrap gets no more, so there is nothing else to find in /proc."""
        prefixes = _LOCALE_VARIABLES + _BUILD_VARIABLES if self.building_in else _LOCALE_VARIABLES
        kept = {name: value for name, value in os.environ.items() if name.upper().startswith(prefixes)}
        return kept | {"HOME": "/tmp"}

    @property
    def cap_mb(self) -> int:
        return max(_BUILD_MB, self.memory_mb) if self.building_in else self.memory_mb

    @property
    def max_processes(self) -> int:
        return _BUILD_THREADS if self.building_in else MAX_PROCESSES

    @property
    def max_threads(self) -> int:
        return _BUILD_THREADS if self.building_in else MAX_THREADS

    @property
    def filters_calls(self) -> bool:
        return not self.building_in and can_filter()

    def wrap(
        self, command: Iterable[str], directory: str, readable: Iterable[str], filter_from: int | None = None
    ) -> list[str]:
        """The command that runs `command` in this sandbox. `filter_from` is a `filter_descriptor`."""
        bwrap = shutil.which("bwrap") or "bwrap"
        options = [*self._isolation(), *self._mounts(directory, readable), "--chdir", directory]
        if filter_from is not None:
            options += ["--seccomp", str(filter_from)]
        set_limits = " && ".join([*self._limits(), 'exec "$@"'])
        return [bwrap, *options, "/bin/sh", "-c", set_limits, "sh", *command]

    def _limits(self) -> Iterator[str]:
        # RLIMIT_DATA, since Node, Go and Java reserve more address space than RLIMIT_AS would allow.
        yield f"ulimit -d {self.cap_mb * 1024}"
        if _counts_threads_by_sandbox():
            threads = self.max_threads + _THREADS_PAST_LIMIT
            # It is -u in bash and -p in dash. If both fail, the user's own limit is lower already.
            yield f"{{ ulimit -u {threads} || ulimit -p {threads} || true; }} 2>/dev/null"

    def _isolation(self) -> list[str]:
        options = ["--unshare-all", "--unshare-user", "--disable-userns"]
        if self.building_in:
            options.append("--share-net")
        return [*options, "--cap-drop", "ALL", "--new-session", "--die-with-parent"]

    def _mounts(self, directory: str, readable: Iterable[str]) -> list[str]:
        """Their order matters: a later mount covers an earlier one."""
        options = ["--proc", "/proc", "--dev", "/dev"]
        scratch_mb = _BUILD_MB if self.building_in else _SCRATCH_MB
        for folder in ("/tmp", "/dev/shm"):
            options += ["--size", str(scratch_mb * 2**20), "--tmpfs", folder]

        shown = [*_matching(_SYSTEM), *_runtimes()]
        if self.building_in:
            shown += _matching(_NETWORK)
        for path in shown:
            options += ["--ro-bind-try", path, path]

        in_memory = ["/", "/dev"]
        for path in self._hidden_within(shown):
            if not os.path.isdir(path):
                options += ["--ro-bind", "/dev/null", path]
                continue
            options += ["--tmpfs", path]
            if path not in (directory, self.building_in):
                in_memory.append(path)

        for path in (directory, *readable):
            options += ["--ro-bind", path, path]
        if self.building_in:
            options += ["--size", str(self.build_space_mb * 2**20), "--tmpfs", self.building_in]
        for path in in_memory:  # writing to these would be a way round the memory cap
            options += ["--remount-ro", path]
        return options

    def _hidden_within(self, shown: list[str]) -> list[str]:
        existing = [path for path in self.hidden if os.path.exists(path)]
        return [path for path in existing if any(Path(path).is_relative_to(folder) for folder in shown)]


def _counts_threads_by_sandbox() -> bool:
    """Before Linux 5.14, RLIMIT_NPROC counted all of the user's threads, in the sandbox or not."""
    major, minor = re.findall(r"\d+", platform.release())[:2]
    return (int(major), int(minor)) >= (5, 14)


def _matching(patterns: str) -> list[str]:
    return [path for pattern in patterns.split() for path in sorted(glob.glob(pattern))]


def _runtimes() -> Iterator[str]:
    """The folders of Python, of Arena, and of the toolchains outside /usr."""
    yield from dict.fromkeys([sys.base_prefix, sys.prefix, str(PACKAGE)])
    for toolchain in _TOOLCHAINS:
        program = shutil.which(toolchain)
        if not program:
            continue
        installation = Path(program).resolve().parents[1]  # the folder that holds its bin/
        holds_users_files = Path.home().is_relative_to(installation) or installation.name == ".local"
        if not holds_users_files and not installation.is_relative_to("/usr"):
            yield str(installation)
