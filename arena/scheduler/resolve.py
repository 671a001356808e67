"""Merges a tournament file with the flags, and checks the whole."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.game.rules import Rules
from arena.launcher.samples import DEFAULT_SAMPLES
from arena.launcher.source import Source, from_sample, parse_bot
from arena.referee.messages import Limits
from arena.scheduler.file import READERS, Options, read_file
from arena.scheduler.listener import listener_from
from arena.scheduler.settings import MAX_BOTS, Settings
from arena.scheduler.values import reading

_FLAGS = {
    "rules.preset": "--rules",
    "clock.move": "--move-time",
    "clock.start": "--start-time",
    "listen.address": "--listen",
}


def read_flags(flags: Mapping[str, object]) -> Options:
    """`flags` are named like the file's keys; None stands for a flag that was not given."""
    options = {}
    for key, value in flags.items():
        if value is not None:
            with reading(_FLAGS.get(key, f"--{key.rpartition('.')[2].replace('_', '-')}")):
                options[key] = READERS[key](value)
    return options


def section(options: Options, name: str) -> dict[str, Any]:
    return {key.partition(".")[2]: value for key, value in options.items() if key.startswith(f"{name}.")}


def resolve(file: Path | None, bots: Sequence[str], flags: Mapping[str, object]) -> tuple[Settings, str]:
    """The settings and the seed."""
    options = (read_file(file) if file else {}) | read_flags(flags)
    if bots:
        with reading("--bot"):
            options["bots"] = [source for bot in bots for source in parse_bot(bot)]
    elif not file:
        options["bots"] = list(map(from_sample, DEFAULT_SAMPLES))
    with reading(f"{file}: bots" if file and not bots else "--bot"):
        settings, seed = settings_from(options)
    if any(bot.kind == "remote" for bot in settings.bots):
        # A remote bot can remember cards, so it must never meet the same ones from another seat.
        settings = replace(settings, deals="fresh", listener=listener_from(section(options, "listen")))
    return settings, seed


def settings_from(options: Options) -> tuple[Settings, str]:
    bots: list[Source] = options.get("bots", [])
    seats = options.get("seats", min(4, max(2, len(bots))))
    check_field(bots, seats)
    plain = {key: value for key, value in options.items() if "." not in key and key not in ("bots", "seats", "seed")}
    rules, limits = Rules.of(**section(options, "rules")), Limits(**section(options, "clock"))
    settings = Settings(tuple(bots), seats=seats, rules=rules, limits=limits, **plain)
    return settings, options.get("seed") or secrets.token_hex(16)


def check_field(bots: Sequence[Source], seats: int) -> None:
    if len(bots) > MAX_BOTS:
        raise InputError(f"a tournament takes at most {MAX_BOTS} bots; split the field")
    if len(bots) < seats:
        mend = "add bots" if len(bots) < 2 else f"add bots, or set seats to {len(bots)}"
        raise InputError(f"{seats} seats need at least {seats} bots, not {len(bots)}; {mend}")
    seen = set()
    for bot in bots:
        if bot.name.casefold() in seen:
            raise InputError(f'two bots are named {bot.name!r}; rename one, with name = "..." or as NAME=BOT')
        seen.add(bot.name.casefold())
