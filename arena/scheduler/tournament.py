"""Starts, resumes and plays a tournament."""

import contextlib
import errno
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, InputError
from arena.launcher.entry import Broken, BrokenBots
from arena.launcher.logs import append_log
from arena.pairing.schedule import seed_hash
from arena.ranking.read import refresh_standings
from arena.ranking.standings import Standings
from arena.scheduler.goal import Goal
from arena.scheduler.refresher import Refresher
from arena.scheduler.remote_runner import RemoteRunner
from arena.scheduler.runner import Observer, Runner
from arena.scheduler.workers.local import Workers
from arena.settings.listener import listener_from
from arena.settings.model import Settings
from arena.settings.resolve import check_field
from arena.store.folder import Folder, new_folder, write_whole
from arena.store.store import Store
from arena.store.tables import Entrant, Tournament
from arena.text import count
from arena.tournament.entries import changes, enter, launched_entries
from arena.tournament.stored import describe, markdown_of, schedule_of, settings_of, stored_schedule

_MANY_TABLES = 5000  # in a round: more than twenty bots make


@contextlib.contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        place = f" ({error.filename})" if error.filename else ""
        raise ArenaError(f"{error.strerror or error}{place}{'; free some disk space' if full else ''}") from None


@contextlib.contextmanager
def created(settings: Settings, seed: str, out: Path | None, observer: Observer) -> Iterator[Store]:
    """A new tournament, locked for writing. If it is refused before play, it leaves nothing behind."""
    with _disk_errors():
        ours = out is None or not out.exists()
        folder = Folder(out) if out else new_folder(settings.name)
        folder.check_unused()
        folder.path.mkdir(parents=True, exist_ok=True)
        with folder.writing():
            folder.check_unused()  # again: another run may have come and gone meanwhile
            folder.clear()
            keep = False
            try:
                with _store_for(settings, seed, folder, observer) as store:
                    keep = True
                    try:
                        yield store
                    except (BrokenBots, InputError):
                        keep = store.count() > 0
                        raise
            finally:
                if not keep:
                    folder.clear(lock_too=True)
                    if ours:
                        with contextlib.suppress(OSError):
                            folder.path.rmdir()


def _store_for(settings: Settings, seed: str, folder: Folder, observer: Observer) -> Store:
    entries = [enter(source, number, folder) for number, source in enumerate(settings.bots)]
    broken = [entry for entry in entries if isinstance(entry, Broken)]
    if broken and not settings.skip_broken:
        raise BrokenBots(broken)
    if settings.time:
        settings = replace(settings, rounds=1)  # a Deadline adds the rest
    tournament = Tournament(
        name=settings.name,
        created=datetime.now(UTC),
        seed=seed,
        seats=settings.seats,
        rules=asdict(settings.rules),
        settings=settings.to_json(),
        planned=schedule_of(settings).matches(settings.rounds),
    )
    entrants = [
        Entrant(id=n, name=entry.name) if isinstance(entry, Broken) else entry for n, entry in enumerate(entries)
    ]
    store = Store.create(folder, tournament, entrants)
    _skip(store, broken, observer)
    return store


def _skip(store: Store, broken: list[Broken], observer: Observer) -> None:
    """Take them out of the schedule, which can be done only before the first match."""
    for bot in broken:
        observer.say(f"Skipped: {bot}")
        append_log(store.folder.log(bot.name), f"{bot}\n")
        store.update_entrant(bot.name, skipped=bot.reason)
    if broken:
        check_field(settings_of(store), store.skipped())
        set_rounds(store, settings_of(store).rounds)


@contextlib.contextmanager
def reopened(
    folder: Folder, rounds: int | None, listen: dict[str, Any], withdraw: Sequence[str], observer: Observer
) -> Iterator[Store]:
    """A stored tournament, locked for writing, extended to `rounds` in all, and with `listen`'s keys changed."""
    with _disk_errors(), folder.writing(), Store(folder) as store:
        settings = settings_of(store)
        if listen and settings.listener:
            settings = replace(settings, listener=listener_from(asdict(settings.listener) | listen))
            store.update(settings=settings.to_json())
        if rounds is not None and rounds != settings.rounds:
            if rounds < settings.rounds:
                raise InputError(
                    f"--rounds is the new total, and this tournament already has {settings.rounds}; give more"
                )
            set_rounds(store, rounds)
        for name in [store.entrant(name).name for name in withdraw]:
            store.update_entrant(name, withdrawn="was taken out by the organiser")
        for warning in changes(store, settings):
            observer.say(warning)
        yield store


def set_rounds(store: Store, rounds: int) -> None:
    if store.tournament.seed_published:
        raise InputError(f"the seed of {store.folder} is published, so its cards are known and it cannot be extended")
    settings = replace(settings_of(store), rounds=rounds)
    store.update(settings=settings.to_json(), planned=stored_schedule(store).matches(rounds))


def play(store: Store, workers: Workers, observer: Observer, goal: Goal) -> Standings:
    """Play whatever is not yet stored, and write the ranking."""

    def has_work() -> bool:
        rounds = settings_of(store).rounds
        if store.count() >= store.tournament.planned and (
            more := goal.more_rounds(rounds, stored_schedule(store).matches(1))
        ):
            set_rounds(store, rounds + more)
        return store.count() < store.tournament.planned and not goal.reached

    if has_work():
        _make_ready(store, workers, observer)
        if goal.kept:
            _announce(store, observer)
        refresher, runner = Refresher(store), RemoteRunner if settings_of(store).listener else Runner
        while has_work():
            runner(store, workers, observer, goal).run(refresher.poke)
        refresher.wait()
    if goal.reached:
        store.update(planned=store.count())
    standings = refresh_standings(store)
    write_whole(store.folder.ranking, markdown_of(store, standings).encode())
    return standings


def _make_ready(store: Store, workers: Workers, observer: Observer) -> None:
    settings = settings_of(store)
    broken = workers.make_ready(launched_entries(store, settings), settings.limits, observer.say)
    if broken and store.count():
        raise ArenaError(f"{BrokenBots(broken)}\n\nMend it, or forfeit its remaining matches with --withdraw NAME.")
    if broken and not settings.skip_broken:
        raise BrokenBots(broken)
    _skip(store, broken, observer)


def _announce(store: Store, observer: Observer) -> None:
    settings, seed = settings_of(store), store.tournament.seed
    bots, tables = len(settings.bots) - len(store.skipped()), stored_schedule(store).tables
    observer.say(f"{settings.name}: {count(bots, 'bot')}, {describe(store, store.tournament.planned)}")
    observer.say(f"Results go to {store.folder}\nThe seed's SHA-256 is {seed_hash(seed)}")
    if tables > _MANY_TABLES and settings.schedule == "round-robin":
        observer.say(f'Warning: each round has {tables:,} tables. With schedule = "balanced" it would have {bots}.')
    # Random hex or base64 keeps changing between letters and digits; what a person types does not.
    if (settings.sandbox or settings.listener) and (len(seed) < 20 or len(re.findall(r"\d+", seed)) < 3):
        observer.say("Warning: the seed may be guessable, and a bot that guesses it knows every card. Leave it unset.")
