"""What `arena ladder create`, `set` and `extend` do and print."""

import sys
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import typer

from arena.cli.ladder_work import check_all, check_and_show, queue_all
from arena.cli.progress import Reporter, say
from arena.competition.kinds import open_ladder
from arena.competition.ladder import Ladder
from arena.course.seasons import take_over
from arena.dates import moment
from arena.errors import InputError
from arena.ladder.creating import change_terms, create_ladder, extend
from arena.ladder.forecast import seconds_at_full_clock
from arena.ladder.uploads import check_can_be_added
from arena.progress import LadderStillOpen, Progress
from arena.settings.flags import Flags
from arena.settings.ladder import changeable, read_deadline, resolve_ladder
from arena.settings.model import Settings, Typed
from arena.settings.values import reading
from arena.store.schema import Upload
from arena.store.uploads import stored_upload, upload_lines
from arena.system.cores import cores
from arena.system.current import SYSTEM
from arena.text import count, duration, printable

_CLASS = 30  # entrants, for an estimate


def create_and_show(folder: Path, file: Path | None, flags: Flags, terms: Typed, last_season: Path | None) -> None:
    with ExitStack() as stack:
        old = stack.enter_context(open_ladder(last_season)) if last_season else None
        if old:
            old.check_ready_for_a_final(partial(_warn_if_still_open, old))  # or a last bot would be left behind
        settings = resolve_ladder(file, flags, terms, Reporter(), last_season=old.settings if old else None)
        assert settings.ladder is not None
        _question_if_past(settings.ladder.closes)
        for source in settings.bots:
            check_can_be_added(source)
        create_ladder(settings, folder, furnish=lambda new: take_over(new, old) if old else None)
        print(printable(f"Created {settings.name} in {folder}: {settings.seats} seats, {settings.rules.describe()}."))
        print(_time_needed(settings), flush=True)
        ladder = stack.enter_context(open_ladder(folder))
        taken_over = {line.name: stored_upload(ladder.store, line.id) for line in upload_lines(ladder.store)}
        listed = queue_all(ladder, settings.bots)
        if old:
            _check_again(ladder, taken_over)
        check_all(ladder, listed)
    quoted = SYSTEM.join_command([str(folder)])
    print(printable(f"To add a bot: arena ladder add {quoted} NAME=BOT\nTo play: arena ladder run {quoted}"))


def _warn_if_still_open(old: Ladder, event: Progress) -> None:
    if isinstance(event, LadderStillOpen):
        say(
            f"Warning: {old.folder} takes uploads, or has an extension, until {moment(event.closes)}. An upload goes "
            "to only one season: to the new one, as soon as you serve that."
        )


def _check_again(ladder: Ladder, uploads: dict[str, Upload]) -> None:
    say(f"Checking {count(len(uploads), 'bot')} again. If you stop this, `arena ladder run` checks the rest.")
    failed = [name for name, upload in uploads.items() if not check_and_show(ladder, name, upload, show_steps=False)]
    if failed:
        say(f"These have no bot until they send one that works here: {', '.join(failed)}")


def _time_needed(settings: Settings) -> str:
    each_s = seconds_at_full_clock(settings)
    return (
        f"A bot that uses all of its {duration(settings.limits.move)} a move needs {duration(each_s)} of a core to "
        f"settle. A class of {_CLASS} such bots needs {duration(_CLASS * each_s / cores())} on this machine's "
        f"{count(cores(), 'core')}, for one version each. A shorter --move-time or fewer --matches-each cuts that."
    )


def _question_if_past(closes: datetime | None) -> None:
    """A script may well mean it, and cannot answer."""
    if closes and closes < datetime.now(UTC):
        say(f"Warning: {moment(closes)} is in the past, so no upload is taken. Is that the date that you meant?")
        if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty() and not typer.confirm("Use it?", err=True):
            raise InputError("nothing was changed")


def _deadline(typed: object) -> datetime | None:
    with reading("--closes"):
        closes = read_deadline(typed)
    _question_if_past(closes)
    return closes


def change_and_show(folder: Path, flags: Flags, terms: Typed) -> None:
    with open_ladder(folder) as ladder:
        if terms["closes"] is not None:
            _deadline(terms["closes"])
        change_terms(ladder, flags, terms)
    for key, value in changeable(ladder.settings).items():
        print(printable(f"{key:15}{value}").rstrip())


def extend_and_show(folder: Path, name: str, typed: str) -> None:
    with open_ladder(folder) as ladder:
        name = ladder.name_of(name)
        closes = _deadline(typed)
        extend(ladder, name, closes)
    assert closes is not None
    print(printable(f"{name} can upload until {moment(closes)}."))
