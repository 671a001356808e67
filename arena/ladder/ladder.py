"""One stored ladder, and which version plays under each of its names."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import func
from sqlmodel import Session, col, select

from arena.build.entry import Entry
from arena.competition.entries import sandbox_of, source_of
from arena.competition.tournament import BY_THE_ORGANISER, Tournament
from arena.errors import InputError, suggest
from arena.intake.source import checked_name
from arena.sandbox.sandbox import Sandbox
from arena.settings.model import LadderTerms
from arena.store.folder import Folder
from arena.store.schema import Author, Entrant, Upload, VersionRow
from arena.store.store import Store
from arena.store.versions import OVERTAKEN, PENDING, POSTPONED, SET_ASIDE, UploadState, Version, label_of


def find_author(session: Session, name: str) -> Author | None:
    return session.exec(select(Author).where(Author.folded_name == name.casefold())).first()


def check_not_a_label(name: str) -> None:
    if label := re.fullmatch(r"(.+)@(\d+)", name):
        raise InputError(f"{name!r} cannot be a name on a ladder, where it means version {label[2]} of {label[1]!r}")


def author_named(session: Session, name: str) -> Author:
    """Makes one, if the name is new."""
    author = find_author(session, name)
    if author is None:
        check_not_a_label(name)
        author = Author(name=name, folded_name=name.casefold())
        session.add(author)
        session.flush()
    return author


class Ladder:
    """The runner, the web server and commands may all change it at once. Each change is one transaction."""

    def __init__(self, tournament: Tournament) -> None:
        if tournament.settings.ladder is None:
            raise InputError(f"{tournament.folder} holds a tournament, not a ladder; `arena ladder create` makes one")
        self.tournament = tournament
        self.store = tournament.store
        self.folder = tournament.folder

    @property
    def terms(self) -> LadderTerms:
        assert self.tournament.settings.ladder is not None
        return self.tournament.settings.ladder

    @property
    def sandbox(self) -> Sandbox | None:
        return sandbox_of(self.tournament) if self.tournament.settings.sandbox else None

    def entry_of(self, version: Version) -> Entry:
        return Entry(
            source=source_of(version, self.folder),
            content_hash=version.content_hash,
            workshop=self.folder.build(version.key),
            sandbox=self.sandbox,
            log=self.folder.log(version.label),
            checked=version.accepted,
        )

    def spelling_of(self, name: str) -> str:
        """Refuses a name that is not on the ladder."""
        with self.store.reading() as session:
            if author := find_author(session, checked_name(name)):
                return author.name
            names = session.exec(select(Author.name)).all()
        raise InputError(f"{self.folder} has no name {name!r}; {suggest(name, names)}")

    def version_keys(self) -> set[str]:
        with self.store.reading() as session:
            return set(session.exec(select(Upload.key).join(VersionRow, col(VersionRow.upload) == Upload.id)))

    def mark(self, upload_id: int, state: UploadState, *, outcome: str = "", evidence: str = "") -> None:
        with self.store.changing() as session:
            upload = session.get_one(Upload, upload_id)
            upload.state = state
            upload.outcome = outcome
            upload.evidence = evidence

    def postpone(self, upload_id: int) -> None:
        with self.store.changing() as session:
            upload = session.get_one(Upload, upload_id)
            if upload.state in PENDING:  # or another process has checked it meanwhile
                upload.state = UploadState.QUEUED
                upload.outcome = POSTPONED

    def accept(self, upload_id: int, content_hash: str, *, evidence: str = "") -> None:
        """The upload has passed its check, and plays from now on. Content that the name has had is no new version."""
        with self.store.changing() as session:
            upload = session.get_one(Upload, upload_id)
            author = session.get_one(Author, upload.author)
            version = _version_with(session, author, content_hash)
            if version is None:
                version = _new_version(session, author, upload, content_hash)
                upload.outcome = f"accepted as version {version.number}"
            elif version.entrant == author.playing:
                upload.outcome = f"the same as version {version.number}, which is already playing"
            else:
                upload.outcome = f"back to version {version.number}"
            session.get_one(Entrant, version.entrant).withdrawn = None
            upload.state = UploadState.ACCEPTED
            upload.evidence = evidence
            upload.version = version.entrant
            _close_earlier_uploads(session, upload)
            if upload.by_organiser:
                author.withdrawn = False
            if not author.withdrawn:
                author.playing = version.entrant

    def withdraw(self, name: str) -> None:
        """Take a name out of play. The few matches that were already drawn for it are not played."""
        with self.store.changing() as session:
            author = author_named(session, name)
            if author.playing is not None:
                session.get_one(Entrant, author.playing).withdrawn = BY_THE_ORGANISER
            author.playing = None
            author.withdrawn = True

    def fall_back(self, name: str) -> None:
        """If the name's version can no longer be started, the last good one that it had takes its place."""
        with self.store.changing() as session:
            author = author_named(session, name)
            if author.playing is None or not session.get_one(Entrant, author.playing).withdrawn:
                return
            _play_last_good_version(session, author)

    def take_back(self, version: Version) -> None:
        """It was set aside, and starts again. It plays unless its name has moved on meanwhile."""
        with self.store.changing() as session:
            entrant = session.get_one(Entrant, version.id)
            if entrant.withdrawn == SET_ASIDE:
                entrant.withdrawn = None
            author = author_named(session, version.name)
            if not author.withdrawn:
                _play_last_good_version(session, author)
        self.store.reload()


def _close_earlier_uploads(session: Session, accepted: Upload) -> None:
    """Their checks were postponed. If one passed later, it would push the newer version out."""
    earlier = select(Upload).where(Upload.author == accepted.author, Upload.id < accepted.id)
    for upload in session.exec(earlier.where(col(Upload.state).in_(PENDING))):
        upload.state = UploadState.REJECTED
        upload.outcome = OVERTAKEN


def bring_back(session: Session, author: Author) -> None:
    """Undoes a withdrawal."""
    if author.withdrawn:
        author.withdrawn = False
        _play_last_good_version(session, author)


def _play_last_good_version(session: Session, author: Author) -> None:
    """A version that the organiser once withdrew, with its name, is still a good one."""
    is_good = col(Entrant.withdrawn).is_(None) | (col(Entrant.withdrawn) == BY_THE_ORGANISER)
    good_ones = select(Entrant).join(Upload, col(Upload.version) == Entrant.id)
    good_ones = good_ones.where(Upload.author == author.id, is_good)
    last = session.exec(good_ones.order_by(col(Upload.id).desc())).first()
    author.playing = last.id if last else None
    if last:
        last.withdrawn = None


def _version_with(session: Session, author: Author, content_hash: str) -> VersionRow | None:
    query = select(VersionRow).join(Entrant).where(VersionRow.author == author.id, Entrant.content_hash == content_hash)
    return session.exec(query).first()


def _new_version(session: Session, author: Author, upload: Upload, content_hash: str) -> VersionRow:
    entrants = session.exec(select(func.count()).select_from(Entrant)).one()
    earlier_versions = session.exec(select(func.count()).where(VersionRow.author == author.id)).one()
    number = earlier_versions + 1
    session.add(Entrant(id=entrants, name=label_of(author.name, number), content_hash=content_hash))
    session.flush()
    version = VersionRow(
        entrant=entrants, author=author.id, number=number, upload=upload.id, accepted=datetime.now(UTC)
    )
    session.add(version)
    return version


@contextmanager
def opened(path: Path) -> Iterator[Ladder]:
    """A ladder whose names and uploads can be changed. Only a run needs the folder's lock."""
    folder = Folder(path)
    if not folder.database.is_file():
        raise InputError(f"{path} holds no ladder; `arena ladder create` makes one")
    with Tournament.read(folder) as stored:
        Ladder(stored)  # refuses a tournament, before writing could migrate it
    with Tournament(Store(folder, writable=True)) as tournament:
        yield Ladder(tournament)
