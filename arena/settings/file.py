"""Reads a tournament file."""

import glob
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.intake.find_bot import is_archive
from arena.intake.manifest import words_of
from arena.intake.source import Source, from_command, from_path, from_sample
from arena.settings import values
from arena.settings.model import MAX_BOTS, Settings, Typed, read_name
from arena.settings.sections import SECTIONS
from arena.settings.values import reading
from arena.toml import checked_table, read_toml

_BOT_KINDS = ("sample", "path", "command", "remote")
_BOT_KEYS = ("name", *_BOT_KINDS, "directory", "challenger")
_LADDER_KEYS = ("matches_each", "uploads_a_day", "upload_size", "closes", "url", "contact")


def read_file(path: Path, *, with_bots: bool = True) -> Typed:
    """What the file says, with every key and value checked and its bots found.

    A ladder's own keys are gathered under "ladder", with their values still to be checked.
    """
    folder = Path(os.path.abspath(path)).parent
    document = read_toml(path)
    written = _checked_keys(document, [*Settings.file_keys(), *_LADDER_KEYS], where=str(path))
    terms = {key: written.pop(key) for key in _LADDER_KEYS if key in written}
    if not with_bots and _lists_handed_in_code(written.pop("bots", None)):
        written["sandbox"] = True
    if isinstance(written.get("rules"), str):
        written["rules"] = {"preset": written["rules"]}
    for section, keys in SECTIONS.items():
        if section in written:
            written[section] = _checked_keys(written[section], keys, where=f"{path}: [{section}]")
    if "listen" in written:
        written["listen"] = _with_paths_from(folder, written["listen"])
    with reading(str(path)):
        if "toolchains" in written:
            with reading("toolchains"):
                written["toolchains"] = _paths_from(folder, written["toolchains"])
        if "bots" in written:
            written["bots"], written["challengers"] = _read_bots(written["bots"], folder)
        Settings.from_user(written)  # also the values that a flag will override
    return written | {"ladder": terms} if terms else written


def _lists_handed_in_code(sections: object) -> bool:
    """Told from the file alone, for an author who does not have its bots."""
    bots = [each for each in sections if isinstance(each, dict)] if isinstance(sections, list) else []
    paths = [str(value) for bot in bots for key, value in bot.items() if key.lower() == "path"]
    return any(glob.has_magic(path) or is_archive(Path(path)) for path in paths)


def _checked_keys(section: object, keys: Collection[str], where: str) -> dict[str, Any]:
    """Like `checked_table`, but it knows a key that has strayed into the wrong section."""
    written_keys = section if isinstance(section, dict) else ()
    for key in written_keys:
        if key.lower() not in keys and (home := _home_of(key.lower())):
            raise InputError(f"{where}: the key {key!r} belongs {home}")
    return checked_table(section, keys, where)


def _home_of(key: str) -> str | None:
    if key in Settings.file_keys() or key in _LADDER_KEYS:
        return "at the top, before any [section]"
    for section, keys in SECTIONS.items():
        if key in keys:
            return f"under [{section}]"
    return None


def _with_paths_from(folder: Path, listen: Typed) -> Typed:
    paths = {
        key: str(folder / os.path.expanduser(path))
        for key, path in listen.items()
        if key in ("certificate", "key") and isinstance(path, str) and path.strip()
    }
    return listen | paths


def _paths_from(folder: Path, written: object) -> list[str]:
    paths = map(values.text, values.one_or_more(written))
    return [os.path.abspath(folder / os.path.expanduser(path)) for path in paths]


def _read_bots(sections: object, folder: Path) -> tuple[list[Source], list[str]]:
    """The bots, and the names of the challengers among them."""
    if not isinstance(sections, list) or not all(isinstance(section, dict) for section in sections):
        raise InputError('bots: start each bot with the line [[bots]], then a key such as sample = "greedy"')
    bots: list[Source] = []
    challengers: list[str] = []
    for number, written in enumerate(sections, 1):
        where = f"[[bots]] number {number}"
        section = _checked_keys(written, _BOT_KEYS, where)
        with reading(where):
            found = _read_bot(section, folder)
            if _is_set(section, "challenger"):
                challengers += [bot.name for bot in found]
        bots += found
        if len(bots) > MAX_BOTS:
            break  # `check_field` refuses them
    return bots, challengers


def _is_set(section: Typed, key: str) -> bool:
    with reading(key):
        return values.boolean(section.get(key, False))


def _kind_of(section: Typed) -> str:
    kinds = [kind for kind in _BOT_KINDS if kind in section]
    if "remote" in kinds and not _is_set(section, "remote"):
        kinds.remove("remote")
    if len(kinds) != 1:
        found = " and ".join(kinds) or "none"
        raise InputError(f"give exactly one of {', '.join(_BOT_KINDS)}; this has {found}")
    return kinds[0]


def _read_bot(section: Typed, folder: Path) -> list[Source]:
    """One bot, or all that a pattern finds."""
    with reading("name"):
        name = read_name(section["name"]) if "name" in section else None
    kind = _kind_of(section)
    if "directory" in section and kind != "command":
        raise InputError("directory goes only with command; remove it")
    if kind == "remote":
        if not name:
            raise InputError('a remote bot needs a name; add name = "..."')
        return [Source(name, "remote")]
    with reading("directory"):
        directory = folder / os.path.expanduser(values.text(section.get("directory", ".")))
    with reading(kind):
        if kind == "sample":
            return [from_sample(values.text(section[kind]), name)]
        if kind == "path":
            return from_path(values.text(section[kind]), folder, name)
        return [from_command(words_of(section[kind]), directory, name)]
