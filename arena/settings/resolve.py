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
from arena.protocol.limits import Limits
from arena.settings.file import READERS, Options, read_file
from arena.settings.listener import listener_from
from arena.settings.model import MAX_BOTS, MAX_ROUNDS, Settings
from arena.settings.values import reading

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


def resolve(
    file: Path | None, bots: Sequence[str], flags: Mapping[str, object], challengers: Sequence[str] = ()
) -> tuple[Settings, str]:
    """The settings and the seed."""
    options = (read_file(file) if file else {}) | (flagged := read_flags(flags))
    if flagged.get("sandbox") is False:
        options.pop("memory", None)
    elif "memory" in options and not options.get("sandbox"):
        raise InputError(f"{file}: memory: only the sandbox caps memory; add sandbox = true, or remove this key")
    if flagged.get("schedule", "gauntlet") != "gauntlet":
        options.pop("challengers", None)
    if bots:
        with reading("--bot"):
            options["bots"], options["challengers"] = [source for bot in bots for source in parse_bot(bot)], []
    elif not file:
        options["bots"] = list(map(from_sample, DEFAULT_SAMPLES))
    if challengers:
        with reading("--challenger"):
            _add_challengers(options, challengers)
        options["schedule"] = flagged.get("schedule", "gauntlet")
    if "time" in options and ("rounds" not in options or (flags.get("time") and not flags.get("rounds"))):
        options["rounds"] = MAX_ROUNDS
    with reading(f"{file}: bots" if file and not bots else "--bot"):
        settings, seed = settings_from(options)
    if any(bot.kind == "remote" for bot in settings.bots):
        if settings.time:
            raise InputError("a time limit cannot be used with remote bots, who play one unbroken heat; give rounds")
        # A remote bot can remember cards, so it must never meet the same ones from another seat.
        settings = replace(settings, deals="fresh", listener=listener_from(section(options, "listen")))
    return settings, seed


def _add_challengers(options: Options, challengers: Sequence[str]) -> None:
    """Each is the name of a bot that is already entered, or a BOT to enter."""
    bots: list[Source] = options.setdefault("bots", [])
    options["challengers"] = []
    for text in challengers:
        for source in [bot for bot in bots if bot.name == text] or parse_bot(text):
            options["challengers"].append(source.name)
            bots += [source] * (source not in bots)


def settings_from(options: Options) -> tuple[Settings, str]:
    bots: list[Source] = options.get("bots", [])
    plain = {key: value for key, value in options.items() if "." not in key and key not in ("bots", "seed")}
    challengers = tuple(plain.pop("challengers", ()))
    if plain.setdefault("schedule", "gauntlet" if challengers else "round-robin") == "gauntlet":
        plain["challengers"] = challengers = challengers or tuple(bot.name for bot in bots[:1])
    elif challengers:
        raise InputError('challengers need schedule = "gauntlet"')
    plain.setdefault("seats", min(4, max(2, len(bots) - len(challengers) + bool(challengers))))
    if "memory" in plain:
        plain["memory_mb"] = plain.pop("memory")
    rules, limits = Rules.of(**section(options, "rules")), Limits(**section(options, "clock"))
    settings = Settings(tuple(bots), rules=rules, limits=limits, **plain)
    check_field(settings)
    return settings, options.get("seed") or secrets.token_hex(16)


def check_field(settings: Settings, skipped: frozenset[str] = frozenset()) -> None:
    bots, seats = [bot for bot in settings.bots if bot.name not in skipped], settings.seats
    if len(bots) > MAX_BOTS:
        raise InputError(f"a tournament takes at most {MAX_BOTS} bots; split the field")
    if settings.challengers and skipped.issuperset(settings.challengers):
        raise InputError("no challenger can be started; mend one")
    if len(bots) < seats:
        mend = "add bots" if len(bots) < 2 else f"add bots, or set seats to {len(bots)}"
        raise InputError(f"{seats} seats need at least {seats} bots, not {len(bots)}; {mend}")
    field = sum(bot.name not in settings.challengers for bot in bots)
    if settings.challengers and not seats - 1 <= field < len(bots):
        raise InputError(f"a gauntlet at {seats} seats needs a challenger and at least {seats - 1} other bots")
    seen = set()
    for bot in bots:
        if bot.name.casefold() in seen:
            raise InputError(f'two bots are named {bot.name!r}; rename one, with name = "..." or as NAME=BOT')
        seen.add(bot.name.casefold())
