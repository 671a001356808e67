"""Takes bots into a ladder's queue. Nothing here opens an archive or runs a bot, so the web server can use it.

An upload's file is on the disk before its row is stored, and it is acknowledged only after that.
"""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from arena.competition.ladder import Ladder
from arena.dates import moment
from arena.errors import InputError
from arena.intake.find_bot import cannot_play_as, is_archive, suffix_of
from arena.intake.snapshot import copy_bot
from arena.intake.source import Source
from arena.store.names import check_not_a_label, present_name
from arena.store.schema import Upload
from arena.store.states import UploadState
from arena.store.uploads import Uploader, add_upload, uploader
from arena.store.versions import uploads_of, versions_of
from arena.system.files import flush_to_disk
from arena.text import count, file_name

_DAY = timedelta(days=1)
_MINUTE = timedelta(minutes=1)
_STEM_LENGTH = 60  # characters


class Refusal(InputError):
    """The ladder does not take this upload. Its author may read the message."""


class NotAllowed(Refusal):
    """The ladder is closed or has no sandbox, or the name is withdrawn."""


class TooLarge(Refusal):
    pass


class OverQuota(Refusal):
    def __init__(self, message: str, wait_s: float) -> None:
        super().__init__(message)
        self.wait_s = wait_s


def check_size(ladder: Ladder, size: int) -> None:
    """`size` is in bytes."""
    limit_mb = ladder.terms.upload_size_mb
    if size > limit_mb * 2**20:
        raise TooLarge(f"this upload is over the limit of {limit_mb} MB; leave out build output and unused data")


def check_may_upload(ladder: Ladder, name: str, *, is_trial: bool = False) -> None:
    _check_terms(ladder, uploader(ladder.store, name), datetime.now(UTC), is_trial=is_trial)


def check_may_rename(ladder: Ladder, name: str) -> None:
    author = uploader(ladder.store, name).author
    if author.withdrawn or not author.is_invited:
        raise NotAllowed(f"{author.name} is withdrawn or has just changed, so ask the organiser")


def uploads_left(ladder: Ladder, name: str) -> int:
    arrivals = _in_the_last_day(uploader(ladder.store, name).arrivals, datetime.now(UTC))
    return max(0, ladder.terms.uploads_a_day - len(arrivals))


def _check_terms(ladder: Ladder, sender: Uploader, now: datetime, *, is_trial: bool) -> None:
    terms = ladder.terms
    closes = ladder.deadline_for(sender.author)
    organiser = f"the organiser ({terms.contact})" if terms.contact else "the organiser"
    if not ladder.settings.sandbox:
        raise NotAllowed("this ladder has no sandbox, so it takes no uploads")
    if closes and now > closes:
        raise NotAllowed(
            f"the ladder closed at {moment(closes)}, and your last good version is the one that counts; "
            f"if you need more time, ask {organiser}"
        )
    if not sender.author.is_invited:
        raise NotAllowed(f"{sender.author.name} has just changed its name; send the upload again")
    if sender.author.withdrawn:
        raise NotAllowed(f"{organiser} has withdrawn {sender.author.name}, so it cannot upload")
    arrivals = _in_the_last_day(sender.trials if is_trial else sender.arrivals, now)
    if len(arrivals) >= terms.uploads_a_day:
        next_at = arrivals[-terms.uploads_a_day] + _DAY
        limit = f"the limit is {count(terms.uploads_a_day, 'trial' if is_trial else 'upload')} a day"
        if closes and next_at >= closes:
            outlook = (
                f"no more will be possible before the deadline, {moment(closes)}; if you need one, ask {organiser}"
            )
        else:
            outlook = f"the next is possible from {moment(next_at + _MINUTE)}"  # which leaves the seconds out
        raise OverQuota(f"{limit}, so {outlook}", wait_s=(next_at - now).total_seconds())


def _in_the_last_day(arrivals: list[datetime], now: datetime) -> list[datetime]:
    return [arrived for arrived in arrivals if arrived > now - _DAY]


def _queue(
    ladder: Ladder,
    name: str,
    *,
    kind: str,
    file: str,
    key: str,
    by_organiser: bool,
    is_trial: bool = False,
    rejection: str = "",
) -> Upload:
    def upload_by(sender: Uploader) -> Upload:
        if not by_organiser:
            _check_terms(ladder, sender, now, is_trial=is_trial)
        return Upload(
            author=sender.author.id,
            arrived=now,
            by_organiser=by_organiser,
            kind=kind,
            file_name=file,
            key=key,
            state=UploadState.REJECTED if rejection else UploadState.QUEUED,
            outcome=rejection,
            is_trial=is_trial,
        )

    now = datetime.now(UTC)  # before any wait for the database
    ladder.follow_settings()  # a slow upload may have begun under other terms
    return add_upload(ladder.store, name, upload_by)


def note_unusable(ladder: Ladder, name: str, reason: str) -> None:
    """Its files are not kept, but its author must not be marked as having sent nothing. `reason` follows "it"."""
    if all(upload.is_trial for upload in uploads_of(ladder.store, name)):
        key = secrets.token_hex(6)
        # As the organiser's, it costs no quota.
        _queue(ladder, name, kind="file", file="a file", key=key, by_organiser=True, rejection=f"it {reason}")


@contextmanager
def _new_place(ladder: Ladder, name: str) -> Iterator[Path]:
    """A folder in uploads/, whose name is the upload's key. It is removed if the block fails."""
    ladder.folder.uploads.mkdir(mode=0o700, exist_ok=True)
    place = ladder.folder.uploads / f"{_harmless(name)}-{secrets.token_hex(6)}"
    place.mkdir()
    try:
        yield place
    except Exception:
        shutil.rmtree(place, ignore_errors=True)
        raise


def _harmless(text: str) -> str:
    return file_name(text).partition(".")[0][:_STEM_LENGTH] or "bot"


class Arriving:
    """An author's upload, as its bytes come in."""

    def __init__(self, ladder: Ladder, author_id: int, path: Path, file: BinaryIO, *, is_trial: bool) -> None:
        self._is_trial = is_trial
        self._ladder = ladder
        self._author_id = author_id  # its name may change, or pass to another, before the last byte
        self._path = path
        self._file = file
        self.upload: Upload | None = None

    def write(self, data: bytes) -> None:
        check_size(self._ladder, self._file.tell() + len(data))
        self._file.write(data)

    def finish(self) -> Upload:
        """This is the moment at which it has arrived. From here on, no kill loses it."""
        if not self._file.tell():
            raise Refusal("the file is empty")
        self._file.flush()
        place = self._path.parent
        flush_to_disk(place)
        kind = "folder" if is_archive(self._path) else "file"
        self.upload = _queue(
            self._ladder,
            present_name(self._ladder.store, self._author_id),
            kind=kind,
            file=self._path.name,
            key=place.name,
            by_organiser=False,
            is_trial=self._is_trial,
        )
        return self.upload


@contextmanager
def arriving(ladder: Ladder, name: str, sent_as: str, *, is_trial: bool = False) -> Iterator[Arriving]:
    """Refuses what it can before any byte is read. Nothing is kept unless the block calls `finish`."""
    sender = uploader(ladder.store, name)
    _check_terms(ladder, sender, datetime.now(UTC), is_trial=is_trial)
    sent = PureWindowsPath(sent_as)  # which knows both kinds of slash
    suffix = suffix_of(sent)
    if reason := cannot_play_as(suffix):
        if not is_trial:
            note_unusable(ladder, name, reason)
        raise Refusal(f"{sent.name!r:.80} {reason}")
    with _new_place(ladder, name) as place:
        path = place / f"{_harmless(sent.stem)}{suffix}"
        with path.open("wb") as file:
            arrival = Arriving(ladder, sender.author.id, path, file, is_trial=is_trial)
            try:
                yield arrival
            finally:
                if arrival.upload is None:
                    shutil.rmtree(place, ignore_errors=True)


def queue_organisers(ladder: Ladder, source: Source) -> Upload:
    """No quota or deadline holds for the organiser."""
    check_can_be_added(source)
    with _new_place(ladder, source.name) as place:
        if source.kind == "sample":
            file = source.location
        elif source.kind == "file":
            file = Path(shutil.copy(source.location, place)).name
        else:
            file = copy_bot(Path(source.location), place / "bot").name
        flush_to_disk(place)
        return _queue(ladder, source.name, kind=source.kind, file=file, key=place.name, by_organiser=True)


def check_can_be_added(source: Source) -> None:
    check_not_a_label(source.name)
    if source.kind in ("command", "remote"):
        raise InputError(
            f"{source.name}: a ladder keeps a copy of each version, so it takes no bare command or remote bot; "
            "give a file, a .zip, or a folder with a bot.toml"
        )


def queue_return(ladder: Ladder, name: str, number: int, *, by_organiser: bool) -> Upload:
    """Going back to an earlier version is checked, and counted, as an upload is."""
    versions = versions_of(ladder.store, name)
    if not 1 <= number <= len(versions):
        raise Refusal(f"{name} has {count(len(versions), 'version')}, so there is no version {number}")
    version = versions[number - 1]
    return _queue(ladder, name, kind=version.kind, file=version.file_name, key=version.key, by_organiser=by_organiser)
