"""The files that a sandbox shows, as options for bwrap.

Everything is mounted at its real path, and the links that lead there are made again. So a program is found by any
chain of links without the folders on the way being shown, and a hidden folder has no second name.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from arena.sandbox.handover import Handover

_SCRATCH_FOLDERS = ("/tmp", "/dev/shm")


@dataclass(frozen=True, kw_only=True)
class Mounts:
    shown: list[str]  # read-only; those that do not exist are left out
    hidden: list[str]  # in case they lie within what is shown
    own: list[str]  # read-only, and shown even within what is hidden
    files: Mapping[str, bytes]  # read-only, by path
    scratch_mb: int
    writable: str | None  # a real path, where an empty folder in memory is put
    writable_mb: int

    def options(self, handover: Handover) -> list[str]:
        """Their order matters: a later mount covers an earlier one."""
        existing = [path for path in self.shown if os.path.exists(path)]
        shown = _outermost(existing)
        hidden = _outermost(path for path in self.hidden if os.path.exists(path) and _within(_real(path), shown))
        own = [_real(path) for path in self.own]

        options = ["--proc", "/proc", "--dev", "/dev"]
        for folder in _SCRATCH_FOLDERS:
            options += _in_memory(folder, self.scratch_mb)
        for path in shown:
            options += _read_only(path)
        for folder in {os.path.dirname(path) for path in self.files}:
            if _within(folder, _SCRATCH_FOLDERS) and not _within(folder, shown):  # such as ~/.cargo, which cargo fills
                options += ["--perms", "0777", "--dir", folder]
        for path, contents in self.files.items():
            how = "--ro-bind-data" if _within(path, shown) else "--file"  # a mount is slower, but can cover a file
            options += [*_way_to(path), "--perms", "0644", how, handover.add(contents), path]
        for path in hidden:
            options += ["--tmpfs", path] if os.path.isdir(path) else ["--ro-bind", "/dev/null", path]
        for path in own:
            options += _read_only(path)
        if self.writable:
            options += _in_memory(self.writable, self.writable_mb)

        links = dict(link for path in (*existing, *self.own) for link in _links_on_the_way(path))
        for link, target in links.items():
            is_shown = _within(link, shown) and not _within(link, hidden)
            if not (is_shown or _within(link, own) or link in _SCRATCH_FOLDERS):
                options += [*_way_to(link), "--symlink", target, link]

        covers = [path for path in hidden if os.path.isdir(path) and path not in own]
        for path in ("/", "/dev", *covers):  # writing to these would be a way round the memory cap
            options += ["--remount-ro", path]
        return options


def _way_to(path: str) -> list[str]:
    """bwrap would make the folders on the way for their owner alone, who need not be the sandbox's user."""
    return ["--dir", os.path.dirname(path)]


def _read_only(path: str) -> list[str]:
    return [*_way_to(path), "--ro-bind", path, path]


def _in_memory(folder: str, size_mb: int) -> list[str]:
    return [*_way_to(folder), "--perms", "0777", "--size", str(size_mb * 2**20), "--tmpfs", folder]


def _real(path: str) -> str:
    return os.path.realpath(path)


def _within(path: str, folders: Iterable[str]) -> bool:
    return any(path == folder or path.startswith(f"{folder}/") for folder in folders)


def _outermost(paths: Iterable[str]) -> list[str]:
    """Their real paths, without those that lie within another."""
    kept: list[str] = []
    for path in sorted(map(_real, paths)):
        if not _within(path, kept):
            kept.append(path)
    return kept


def _links_on_the_way(path: str) -> Iterator[tuple[str, str]]:
    """Each link that is followed to reach `path`: where it really lies, and what it says."""
    if not os.path.exists(path):  # which also rules out a loop
        return
    reached = "/"
    for name in Path(path).absolute().parts:
        step = os.path.normpath(os.path.join(reached, name))
        if os.path.islink(step):
            target = os.readlink(step)
            yield step, target
            yield from _links_on_the_way(os.path.join(reached, target))
            step = _real(step)
        reached = step
