"""Runs a program under bubblewrap, where it sees the system's programs, its own files, and nothing else."""

import contextlib
import glob
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.errors import InputError
from arena.launcher.samples import PACKAGE

MEMORY_MB = 2048
_SCRATCH_MB, _BUILD_MB = 256, 4096
_SYSTEM = "/usr /bin /sbin /lib* /etc/ld.so* /etc/alternatives /etc/localtime /etc/java* /etc/ssl/openssl.cnf"
_NETWORK = "/etc/resolv.conf /etc/hosts /etc/nsswitch.conf /etc/pip.conf /etc/ssl/cert* /etc/pki/ca* /etc/pki/tls/cert*"
_TOOLCHAINS = ("node", "go", "java")  # these are often installed outside /usr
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

    def check(self) -> None:
        if not shutil.which("bwrap"):
            mend = "on Linux, install it with: sudo apt install bubblewrap"
            raise InputError(f"the sandbox needs bubblewrap, and there is no bwrap on the PATH; {mend}")
        trial = subprocess.run(
            self.wrap(["true"], "/usr", ()), capture_output=True, text=True, stdin=subprocess.DEVNULL
        )
        if trial.returncode:
            raise InputError(
                f"bubblewrap cannot make a sandbox here: {trial.stderr.strip()}\n"
                "It must be version 0.8 or later, and be allowed user namespaces. On Ubuntu 24.04 and later, run: "
                "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0. A container must allow them too."
            )

    def inherited(self) -> dict[str, str]:
        """The environment that it starts from. bwrap gets no more, so there is nothing else to find in /proc."""
        kept = ("LANG", "LC_", "TZ", *(_BUILD_VARIABLES if self.building_in else ()))
        return {name: value for name, value in os.environ.items() if name.upper().startswith(kept)} | {"HOME": "/tmp"}

    @property
    def cap_mb(self) -> int:
        return max(_BUILD_MB, self.memory_mb) if self.building_in else self.memory_mb

    def wrap(self, words: Iterable[str], directory: str, readable: Iterable[str]) -> list[str]:
        building = self.building_in
        scratch, memory = _BUILD_MB if building else _SCRATCH_MB, self.cap_mb
        command = [shutil.which("bwrap") or "bwrap", "--unshare-all", *(["--share-net"] if building else [])]
        command += ["--cap-drop", "ALL", "--new-session", "--die-with-parent", "--proc", "/proc", "--dev", "/dev"]
        for folder in ("/tmp", "/dev/shm"):
            command += ["--size", str(scratch * 2**20), "--tmpfs", folder]
        shown = [*_matching(_SYSTEM), *_runtimes(), *(_matching(_NETWORK) if building else ())]
        for path in shown:
            command += ["--ro-bind-try", path, path]
        masked = [path for path in self.hidden if os.path.exists(path) and any(_within(path, root) for root in shown)]
        for path in masked:
            command += ["--tmpfs", path] if os.path.isdir(path) else ["--ro-bind", "/dev/null", path]
        for path in (directory, *readable):
            command += ["--ro-bind", path, path]
        command += ["--bind", building, building] if building else []
        for path in (
            "/",
            "/dev",
            *(path for path in masked if os.path.isdir(path) and path not in (directory, building)),
        ):
            command += ["--remount-ro", path]  # these are in memory, and would be a way round its cap
        # RLIMIT_DATA, since Node, Go and Java reserve more address space than RLIMIT_AS would allow.
        return [
            *command,
            "--chdir",
            directory,
            "/bin/sh",
            "-c",
            f'ulimit -d {memory * 1024} && exec "$@"',
            "sh",
            *words,
        ]


def resident_mb(pid: int) -> float:
    """Of a process and its descendants. The rlimit sees neither shared mappings nor other processes."""
    pages, pids = 0, [str(pid)]
    while pids:
        process = Path("/proc", pids.pop())
        with contextlib.suppress(OSError):  # it has just ended
            pages += int((process / "statm").read_text().split()[1])
            for task in (process / "task").iterdir():
                pids += (task / "children").read_text().split()
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def _within(path: str, folder: str) -> bool:
    return Path(path).is_relative_to(folder)


def _matching(patterns: str) -> list[str]:
    return [path for pattern in patterns.split() for path in sorted(glob.glob(pattern))]


def _runtimes() -> Iterator[str]:
    yield from dict.fromkeys([sys.base_prefix, sys.prefix, str(PACKAGE)])
    for program in filter(None, map(shutil.which, _TOOLCHAINS)):
        home = Path(program).resolve().parents[1]
        if not _within(str(home), "/usr") and not Path.home().is_relative_to(home) and home.name != ".local":
            yield str(home)
