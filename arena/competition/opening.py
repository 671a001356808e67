"""Opens a tournament so that it can be changed: a new one, or a stored one."""

import errno
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from arena.build.entry import Broken, BrokenBots
from arena.competition.entries import changes_since_entry, enter
from arena.competition.kinds import open_tournament
from arena.competition.schedules import schedule_of
from arena.competition.tournament import Tournament
from arena.errors import ArenaError, InputError
from arena.progress import Report
from arena.settings.flags import Flags
from arena.settings.listener import listener_after
from arena.settings.model import Settings
from arena.store.folder import Folder, new_folder
from arena.store.schema import Entrant, TournamentRow
from arena.store.states import Withdrawal
from arena.store.store import Store

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        advice = "; free some disk space" if error.errno in _NO_ROOM else ""
        raise ArenaError(f"{error.strerror or error}{place}{advice}") from None


@contextmanager
def created(settings: Settings, out: Path | None, report: Report) -> Iterator[Tournament]:
    """A new tournament, locked for writing. If it is refused before play, it leaves nothing behind."""
    with _disk_errors():
        folder_was_there = out is not None and out.exists()
        folder = Folder(out) if out else new_folder(settings.name)
        folder.check_unused()
        folder.path.mkdir(parents=True, exist_ok=True)
        is_ours = worth_keeping = False
        try:
            with folder.writing():
                folder.check_unused()  # again: another run may have come and gone meanwhile
                is_ours = True
                folder.clear()
                folder.make_private()
                try:
                    with _create(settings, folder, report) as tournament:
                        worth_keeping = True
                        try:
                            yield tournament
                        except (BrokenBots, InputError):
                            worth_keeping = tournament.store.count() > 0
                            raise
                finally:
                    if not worth_keeping:
                        folder.clear()
        finally:
            if is_ours and not worth_keeping:  # only now, since Windows cannot remove a file that is open
                _remove_what_is_left(folder, keep_the_folder_itself=folder_was_there)


def _remove_what_is_left(folder: Folder, *, keep_the_folder_itself: bool) -> None:
    with suppress(OSError):  # somebody has put something there meanwhile
        folder.remove_lock()
        if not keep_the_folder_itself:
            folder.path.rmdir()


def new_row(settings: Settings, planned: int) -> TournamentRow:
    return TournamentRow(
        name=settings.name,
        created=datetime.now(UTC),
        seed=settings.seed,
        seats=settings.seats,
        rules=settings.rules.to_json(),
        settings=settings.to_json(),
        planned=planned,
    )


def _create(settings: Settings, folder: Folder, report: Report) -> Tournament:
    entrants = []
    broken = []
    for number, source in enumerate(settings.bots):
        entered = enter(source, number, folder)
        if isinstance(entered, Broken):
            broken.append(entered)
            entered = Entrant(id=number, name=source.name)
        entrants.append(entered)
    if broken and not settings.skip_broken:
        raise BrokenBots(broken)
    if settings.time:
        settings = settings.changed(rounds=1)  # the run adds as many more as fit
    row = new_row(settings, planned=schedule_of(settings).matches(settings.rounds))
    tournament = Tournament(Store.create(folder, row, entrants))
    tournament.skip(broken, report)
    return tournament


@contextmanager
def writable(folder: Folder, *, if_a_ladder: str) -> Iterator[Tournament]:
    """A stored tournament, locked for writing."""
    with (
        _disk_errors(),
        folder.writing(),
        open_tournament(folder, if_a_ladder=if_a_ladder, writable=True) as tournament,
    ):
        yield tournament


@contextmanager
def resumed(folder: Folder, flags: Flags, withdraw: Sequence[str], report: Report) -> Iterator[Tournament]:
    """A stored tournament, locked for writing, with the changes that the organiser asks for."""
    with writable(folder, if_a_ladder="; use `arena ladder run`") as tournament:
        folder.make_private()  # an earlier version left them open to all
        if listener := tournament.settings.listener:
            tournament.set_listener(listener_after(flags, listener))
        if flags.rounds is not None and not flags.time:  # with --time, the rounds are only a cap
            _extend(tournament, flags.rounds)
        names = [tournament.spelling_of(name) for name in withdraw]  # so that a mistyped name withdraws nobody
        for name in names:
            tournament.withdraw(name, Withdrawal.BY_THE_ORGANISER)
        for change in changes_since_entry(tournament):
            report(change)
        yield tournament


def _extend(tournament: Tournament, rounds: int) -> None:
    present = tournament.settings.rounds
    if rounds < present:
        raise InputError(f"--rounds is the new total, and this tournament already has {present}; give more")
    if rounds > present:
        tournament.set_rounds(rounds)
