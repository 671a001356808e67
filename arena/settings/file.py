"""Reads a tournament file into options, which `resolve` merges with the flags."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.game.rules import PRESETS, SWITCHES, check_switch
from arena.launcher.manifest import words_of
from arena.launcher.source import Source, checked_name, from_command, from_path, from_sample
from arena.protocol import MAX_DECISIONS
from arena.settings import listener, values
from arena.settings.model import MAX_BOTS, MAX_ROUNDS
from arena.settings.values import reading
from arena.toml import checked_table, read_toml

Options = dict[str, Any]  # by a key's full name, such as "rules.target"


def _switch(name: str) -> Callable[[object], object]:
    def read(value: object) -> object:
        if SWITCHES[name] is bool:
            return values.boolean(value)
        try:
            check_switch(name, number := values.whole(value, 0, 10**9))
        except ValueError as error:
            raise InputError(str(error).removeprefix(f"{name} ")) from None
        return number

    return read


READERS: dict[str, Callable[[Any], object]] = {
    "name": lambda value: checked_name(values.text(value)),
    "seats": lambda value: values.whole(value, 2, 4),
    "rounds": lambda value: values.whole(value, 1, MAX_ROUNDS),
    "seed": values.text,
    "deals": lambda value: values.choice(value, ("duplicate", "fresh")),
    "schedule": lambda value: values.choice(value, ("round-robin", "balanced", "gauntlet")),
    "time": values.seconds,
    "skip_broken": values.boolean,
    "sandbox": values.boolean,
    "memory": values.megabytes,
    "rules.preset": lambda value: values.choice(value, PRESETS),
    **{f"rules.{name}": _switch(name) for name in SWITCHES},
    **{f"clock.{name}": values.seconds for name in ("move", "start", "claim", "grace", "absence")},
    "clock.frame": lambda value: values.whole(value, 1, MAX_DECISIONS),
    "listen.address": listener.address,
    "listen.certificate": values.text,
    "listen.key": values.text,
    "listen.insecure": values.boolean,
}
_BOT_KINDS = ("sample", "path", "command", "remote")
_BOT_KEYS = ("name", *_BOT_KINDS, "directory", "challenger")


def _keys(section: str) -> list[str]:
    """The keys of a section, or with "" those of the file itself."""
    if section:
        return [key.partition(".")[2] for key in READERS if key.startswith(f"{section}.")]
    return [*dict.fromkeys(key.partition(".")[0] for key in READERS), "bots"]


def _table(table: object, keys: list[str] | tuple[str, ...], where: str) -> dict[str, Any]:
    """Like `checked_table`, but it knows a key that has strayed into the wrong section."""
    for key in table if isinstance(table, dict) else ():
        homes = [name.rpartition(".")[0] for name in READERS if name.rpartition(".")[2] == key.lower()]
        if homes and key.lower() not in keys:
            home = f"under [{homes[0]}]" if homes[0] else "at the top, before any [section]"
            raise InputError(f"{where}: the key {key!r} belongs {home}")
    return checked_table(table, keys, where)


def read_file(path: Path) -> Options:
    options: Options = {"file": os.path.abspath(path)}
    for key, value in _table(read_toml(path), _keys(""), str(path)).items():
        if key == "bots":
            options["bots"], options["challengers"] = _bots(value, path)
            continue
        if key == "rules" and isinstance(value, str):
            value = {"preset": value}
        entries = {key: value}
        if key not in READERS:
            entries = {f"{key}.{inner}": each for inner, each in _table(value, _keys(key), f"{path}: [{key}]").items()}
        for name, each in entries.items():
            with reading(f"{path}: {name}"):
                options[name] = READERS[name](each)
    for name in options.keys() & {"listen.certificate", "listen.key"}:
        options[name] = str(path.parent / os.path.expanduser(options[name]))
    return options


def _bots(entries: object, path: Path) -> tuple[list[Source], list[str]]:
    """The bots, and the names of the challengers among them."""
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError(f'{path}: bots: start each bot with the line [[bots]], then a key such as sample = "greedy"')
    bots: list[Source] = []
    challengers = []
    for number, entry in enumerate(entries, 1):
        where = f"{path}: [[bots]] number {number}"
        entry = _table(entry, _BOT_KEYS, where)
        with reading(where):
            bots += (found := _bot(entry, Path(os.path.abspath(path)).parent))
            with reading("challenger"):
                challengers += [bot.name for bot in found if values.boolean(entry.get("challenger", False))]
        if len(bots) > MAX_BOTS:
            break  # `resolve` refuses them
    return bots, challengers


def _bot(entry: dict[str, Any], base: Path) -> list[Source]:
    def read(key: str, reader: Callable[[Any], Any]) -> Any:
        with reading(key):
            return reader(entry[key]) if key in entry else None

    name = read("name", READERS["name"])
    kinds = [kind for kind in _BOT_KINDS if kind in entry and (kind != "remote" or read(kind, values.boolean))]
    if kinds == ["remote"] and not name:
        raise InputError('a remote bot needs a name; add name = "..."')
    if len(kinds) != 1:
        raise InputError(f"give exactly one of {', '.join(_BOT_KINDS)}; this has {' and '.join(kinds) or 'none'}")
    if "directory" in entry and kinds != ["command"]:
        raise InputError("directory goes only with command; remove it")
    directory = base / os.path.expanduser(read("directory", values.text) or ".")
    readers: dict[str, Callable[[Any], list[Source]]] = {
        "sample": lambda value: [from_sample(values.text(value), name)],
        "path": lambda value: from_path(values.text(value), base, name),
        "command": lambda value: [from_command(words_of(value), directory, name)],
        "remote": lambda _: [Source(name, "remote")],
    }
    return list(read(kinds[0], readers[kinds[0]]))
