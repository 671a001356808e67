"""Merges a tournament file with the flags, and fills in the defaults that depend on other settings."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from math import ceil, comb
from pathlib import Path

from arena.errors import InputError
from arena.intake.clashes import with_clashes_refused, with_generated_names_apart, without_doubles
from arena.intake.samples import DEFAULT_SAMPLES
from arena.intake.source import Source, from_sample, parse_bot
from arena.progress import Report, ignore
from arena.protocol.listener import Listener
from arena.sandbox.sandbox import MEMORY_MB
from arena.settings.field import check_field, seats_that_fit
from arena.settings.file import read_file
from arena.settings.flags import Flags
from arena.settings.listener import check_listener
from arena.settings.model import MAX_ROUNDS, Qualifying, Settings, Typed
from arena.settings.trust import with_sandbox
from arena.settings.values import reading

_MOST_TABLES_IN_A_FINAL = 210  # in a round; ten bots at four seats make that many
_MATCHES_EACH_IN_A_FINAL = 400  # that is too large for a round robin


@dataclass(frozen=True)
class Inheritance:
    """What a final takes from the ladder or tournament before it. Its own file and flags come on top."""

    written: Typed
    bots: tuple[Source, ...]
    qualifying: Qualifying
    qualified_under: Settings


def on_top_of(inherited: Typed, own: Typed, flags: Flags) -> Typed:
    """What a file says, and for the rest what an earlier competition had. A new preset drops the old switches."""
    inherited = dict(inherited)
    if flags.rules or "preset" in own.get("rules", {}):
        del inherited["rules"]
    if inherited["sandbox"]:  # only --no-sandbox turns it off
        own = own | {"sandbox": True}
    sections = {key: inherited[key] | own[key] for key in ("rules", "clock") if key in inherited and key in own}
    return inherited | own | sections


def terms_of_play(settings: Settings) -> Typed:
    """As a tournament file would give them. The entrants wrote their bots for these."""
    clock = {key: value if key == "frame" else f"{value:f}s" for key, value in asdict(settings.limits).items()}
    written: Typed = {
        "rules": asdict(settings.rules),
        "clock": clock,
        "sandbox": settings.sandbox,
        "toolchains": list(settings.toolchains),
        "build_network": settings.build_network,
        "build_space": f"{settings.build_space_mb}MB",
    }
    if settings.sandbox:
        written["memory"] = f"{settings.memory_mb}MB"
    return written


def resolve(
    file: Path | None, flags: Flags, inheritance: Inheritance | None = None, report: Report = ignore
) -> Settings:
    written = read_file(file) if file else {}
    if inheritance:
        written = on_top_of(inheritance.written, written, flags)
    elif not file:
        written = {"bots": [from_sample(name) for name in DEFAULT_SAMPLES]}
    if terms := written.get("ladder"):
        raise InputError(f"{file}: {next(iter(terms))} is for a ladder; make one with `arena ladder create`")
    flagged = flags.settings()
    settings = Settings.from_user(flags.over(written))
    if file:
        settings = settings.changed(file=os.path.abspath(file))
    settings = _with_rounds(settings, flagged)
    settings = _with_flagged_bots(settings, flags, flagged)
    if inheritance:
        settings = settings.changed(bots=inheritance.bots + settings.bots, qualifying=inheritance.qualifying)
    settings = with_sandbox(settings, settings.bots, flags.sandbox, report)
    with reading(str(file)):
        settings = with_memory(settings, flagged)
    flag = "--from" if inheritance else "--bot"
    with reading(f"{file}: bots" if file and not flags.bots else flag):
        settings = _with_seats(_with_schedule(_with_names_settled(settings)))
        check_field(settings)
    if inheritance:
        settings = _with_schedule_that_ends(settings)
    return _with_listener(with_deals(settings))


def resolve_for_check(file: Path | None, flags: Flags) -> Settings:
    """A contest's settings without its bots, which an author does not have."""
    flagged = flags.settings()  # first, so that a wrong value is reported under its flag
    if not file:
        return flagged
    written = read_file(file, with_bots=False)
    written.pop("ladder", None)
    return Settings.from_user(flags.over(written))


def with_memory(settings: Settings, flagged: Settings) -> Settings:
    if settings.sandbox or not settings.is_given("memory_mb"):
        return settings
    if flagged.is_given("sandbox"):  # --no-sandbox, to try a contest's file with trusted bots
        return settings.changed(memory_mb=MEMORY_MB)
    raise InputError("memory: only the sandbox caps memory; add sandbox = true, or remove this key")


def _with_rounds(settings: Settings, flagged: Settings) -> Settings:
    """A time limit plays as many rounds as fit. Rounds cap them, but a file's rounds do not cap --time."""
    decides = flagged if flagged.time else settings
    if settings.time and not decides.is_given("rounds"):
        return settings.changed(rounds=MAX_ROUNDS)
    return settings


def _with_flagged_bots(settings: Settings, flags: Flags, flagged: Settings) -> Settings:
    if flagged.is_given("schedule") and flagged.schedule != "gauntlet":
        settings = settings.changed(challengers=())
    if flags.bots:
        with reading("--bot"):
            bots = tuple(source for text in flags.bots for source in parse_bot(text))
        settings = settings.changed(bots=bots, challengers=())
    if flags.challengers:
        with reading("--challenger"):
            settings = _with_challengers(settings, flags.challengers)
        if not flagged.is_given("schedule"):
            settings = settings.changed(schedule="gauntlet")
    return settings


def _with_challengers(settings: Settings, texts: Sequence[str]) -> Settings:
    """Each text is the name of a bot that is already entered, or a BOT to enter."""
    bots = list(settings.bots)
    challengers = []
    for text in texts:
        already_entered = [bot for bot in bots if bot.name == text]
        for source in already_entered or parse_bot(text):
            challengers.append(source.name)
            if source not in bots:
                bots.append(source)
    return settings.changed(bots=tuple(bots), challengers=tuple(challengers))


def _with_names_settled(settings: Settings) -> Settings:
    bots = without_doubles(with_generated_names_apart(settings.bots))
    if settings.skip_broken:  # without it, a clash is left for `check_field` to refuse
        bots = with_clashes_refused(bots)
    return settings.changed(bots=tuple(bots))


def _with_schedule(settings: Settings) -> Settings:
    """Challengers make a gauntlet, and a gauntlet's challenger is by default the first bot."""
    if not settings.challengers:
        if settings.schedule == "gauntlet" and settings.bots:
            return settings.changed(challengers=(settings.bots[0].name,))
        return settings
    if settings.is_given("schedule") and settings.schedule != "gauntlet":
        raise InputError('challengers need schedule = "gauntlet"')
    return settings.changed(schedule="gauntlet")


def _with_schedule_that_ends(final: Settings) -> Settings:
    """Nobody chose a final's size as they chose its schedule. A round robin of 60 bots has half a million tables."""
    if final.is_given("schedule") or comb(len(final.bots), final.seats) <= _MOST_TABLES_IN_A_FINAL:
        return final
    if not final.is_given("rounds"):
        matches_each_round = final.seats**2  # each bot has as many tables as there are seats
        final = final.changed(rounds=ceil(_MATCHES_EACH_IN_A_FINAL / matches_each_round))
    return final.changed(schedule="balanced")


def _with_seats(settings: Settings) -> Settings:
    """By default, tables are as large as the field allows."""
    if settings.is_given("seats"):
        return settings
    return settings.changed(seats=seats_that_fit(settings), fits_its_seats=True)


def with_deals(settings: Settings) -> Settings:
    """Two processes of one entry can signal to each other even from their sandboxes, and so pass cards on."""
    if settings.sandbox and not settings.is_given("deals"):
        return settings.changed(deals="fresh")
    return settings


def _with_listener(settings: Settings) -> Settings:
    if not settings.has_remote_bots:
        return settings.changed(listener=None)
    if settings.time:
        raise InputError("a time limit cannot be used with remote bots, who play without a break; give rounds")
    listener = settings.listener or Listener()
    check_listener(listener)
    # A remote bot can remember cards, so it must never meet the same ones from another seat.
    return settings.changed(deals="fresh", listener=listener)
