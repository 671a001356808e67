"""What a bot's author cannot see from its own error: causes that lie in how it was handed in or is run."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_MOST_POINTER_BYTES = 1024  # by Git LFS's specification
_POINTERS_NAMED = 5
_WHERE_TO_WRITE = (
    "In the sandbox, a bot's own folder is read-only. It may write in /tmp, which is emptied when it ends, "
    "and what it prints goes to its log."
)


def with_advice(output: str, copy: Path) -> str:
    """`output` is that of a bot that failed, and `copy` is where its files lie."""
    advice = []
    if pointers := sorted(_lfs_pointers_in(copy))[:_POINTERS_NAMED]:
        advice.append(f"These are Git LFS pointers, and not the files themselves: {', '.join(pointers)}.")
        advice.append("Run `git lfs pull`, and hand the bot in again.")
    if "read-only file system" in output.casefold():
        advice.append(_WHERE_TO_WRITE)
    return "\n".join([output, *advice])


def _lfs_pointers_in(copy: Path) -> Iterator[str]:
    for folder, _subfolders, names in os.walk(copy):
        for file in (Path(folder, name) for name in names):
            with suppress(OSError):
                is_small = file.is_file() and not file.is_symlink() and file.stat().st_size < _MOST_POINTER_BYTES
                if is_small and file.read_bytes().startswith(_LFS_POINTER):
                    yield str(file.relative_to(copy))
