"""An author's last build, kept so that the next check compiles only what has changed.

What a build left behind could hide a fault that a tournament's clean build would meet. So a draft is built upon only
after edits to code that compilers keep track of. Any other change, such as a deleted file or an edited Makefile,
starts afresh.
"""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from arena.build.repairs import named_by
from arena.build.steps import BuildError, marker_of
from arena.system.files import copy_file, remove
from arena.system.locks import locked

_CODE = r"\.(c|cc|cpp|cxx|h|hh|hpp|hxx|rs|go|js|mjs|cjs)"
_STEERS_A_BUILD = re.compile(r"^build\.|\.config\.")  # such as build.rs
_COMPILER_MESSAGE = re.compile(rf"{_CODE}:\d+")

_Digests = dict[str, str]  # by name within the bot


def build_draft(draft: Path, source: Path, *, run: tuple[str, ...], build: Callable[[], object], copy_to: Path) -> None:
    """Bring `draft` in line with `source`, `build` it, and copy the result. Others wait meanwhile."""
    # The record is of the source that the draft holds. It is empty until a clean build has succeeded.
    with locked(marker_of(draft)) as record:
        record.seek(0)
        before: _Digests = json.loads(record.read() or "{}") if draft.is_dir() else {}
        now = _digests(source)
        edited = [name for name in now if now[name] != before.get(name)]
        can_build_on = before.keys() == now.keys() and all(_is_code(name) for name in edited)
        record.truncate(0)
        if can_build_on:
            _update(draft, source, _with_includers(edited, source, now))
            _remove_products(draft, named_by(run) - now.keys())
            try:
                build()
            except BuildError as error:
                if edited and _COMPILER_MESSAGE.search(error.details):
                    record.write(json.dumps(now | dict.fromkeys(edited, "still to be built")))
                    raise
                can_build_on = False  # some commands work only once, such as `mkdir build`
        if not can_build_on:
            remove(draft)
            shutil.copytree(source, draft, symlinks=True, copy_function=copy_file)
            build()
        record.write(json.dumps(now))
        copy_built(draft, copy_to)


def copy_built(built: Path, target: Path) -> None:
    """Pipes and sockets, which a build's daemon may have left, cannot be copied."""

    def copy_plain_file(file: str, copy: str) -> None:
        if os.path.isfile(file):
            copy_file(file, copy)

    shutil.copytree(built, target, symlinks=True, copy_function=copy_plain_file)


def _digests(source: Path) -> _Digests:
    digests = {}
    for path in source.rglob("*"):
        name = str(path.relative_to(source))
        if path.is_symlink():
            digests[f"{name} -> {path.readlink()}"] = "link"
        elif path.is_dir():
            digests[f"{name}/"] = "folder"
        else:
            with path.open("rb") as content:
                digests[name] = f"{path.stat().st_mode} {hashlib.file_digest(content, 'sha256').hexdigest()}"
    return digests


def _is_code(name: str) -> bool:
    file_name = os.path.basename(name)
    return re.search(rf"{_CODE}$", name) is not None and not _STEERS_A_BUILD.search(file_name)


def _with_includers(edited: list[str], source: Path, files: _Digests) -> list[str]:
    """Many a Makefile does not say which headers a file includes, so files that name an edited one count as edited."""
    unedited = {name for name in files if _is_code(name) and os.path.isfile(source / name)} - set(edited)
    stale = list(edited)
    for name in stale:  # it grows on the way
        file_name = re.escape(os.fsencode(os.path.basename(name)))
        include = re.compile(rb'include\s*["<]([^">\n]*/)?' + file_name)
        includers = {other for other in unedited if include.search((source / other).read_bytes())}
        unedited -= includers
        stale.extend(includers)
    return stale


def _update(draft: Path, source: Path, names: list[str]) -> None:
    for name in names:
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).unlink(missing_ok=True)
        shutil.copy(source / name, draft / name)


def _remove_products(draft: Path, names: set[str]) -> None:
    """The build must show that it still makes the program."""
    for name in names:
        product = draft / name
        if os.path.isfile(product) and product.resolve().is_relative_to(draft.resolve()):
            product.unlink()
