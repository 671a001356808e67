"""The names on a ladder, and which version plays under each. Each change is one transaction."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from arena.errors import InputError
from arena.generated_names import generated_name
from arena.store.database import StoreError, open_to_read
from arena.store.folder import Folder
from arena.store.schema import Author, Entrant, PersonRow, TournamentRow, Upload, VersionRow
from arena.store.states import PENDING, Unchecked, UploadState, Withdrawal
from arena.store.store import Store
from arena.store.versions import Version, label_of


def check_not_a_label(name: str) -> None:
    if label := re.fullmatch(r"(.+)@(\d+)", name):
        raise InputError(f"{name!r} cannot be a name on a ladder, where it means version {label[2]} of {label[1]!r}")


class Names:
    """Within one transaction. What is changed on an `Author` is stored at its end."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def find(self, name: str) -> Author | None:
        return self._session.exec(select(Author).where(Author.folded_name == name.casefold())).first()

    def author(self, name: str) -> Author:
        """Makes one, if the name is new."""
        author = self.find(name)
        if author is None:
            self._check_is_free(name)
            author = Author(name=name, folded_name=name.casefold())
            self._session.add(author)
            self._session.flush()
        return author

    def author_of(self, person: PersonRow) -> Author:
        return self._session.get_one(Author, person.author)

    def people(self) -> Sequence[PersonRow]:
        return self._session.exec(select(PersonRow).order_by(col(PersonRow.id))).all()

    def add_person(self, person: PersonRow) -> None:
        self._session.add(person)
        self.author_of(person).is_invited = True
        self._session.flush()

    def unused_name(self) -> str:
        return generated_name(secrets.token_hex(), taken=self._taken())

    def _taken(self, besides: Author | None = None) -> set[str]:
        others = self._session.exec(
            select(Author.name, Author.wanted_name).where(Author.id != (besides and besides.id))
        )
        return {name.casefold() for names in others for name in names if name}

    def _check_is_free(self, name: str, besides: Author | None = None) -> None:
        check_not_a_label(name)
        if name.casefold() in self._taken(besides):
            raise InputError(f"the name {name!r} is taken; choose another")

    def ask_for(self, author: Author, name: str) -> None:
        self._check_is_free(name, besides=author)
        author.wanted_name = None if name == author.name else name

    def rename_as_asked(self) -> None:
        for author in self._session.exec(select(Author).where(col(Author.wanted_name).is_not(None))).all():
            self.rename(author, author.wanted_name or author.name)

    def rename(self, author: Author, name: str) -> None:
        """Matches go by their entrants' ids, so all of them show the new name."""
        author.name = name
        author.folded_name = name.casefold()
        author.wanted_name = None
        for version in self._session.exec(select(VersionRow).where(VersionRow.author == author.id)).all():
            self._session.get_one(Entrant, version.entrant).name = label_of(name, version.number)

    def withdraw(self, name: str) -> None:
        """Take a name out of play. The few matches that were already drawn for it are not played."""
        author = self.author(name)
        if author.playing is not None:
            self._session.get_one(Entrant, author.playing).withdrawn = Withdrawal.BY_THE_ORGANISER
        author.playing = None
        author.withdrawn = True
        # If one of these passed its check, it would bring the name back.
        waiting = select(Upload).where(
            Upload.author == author.id, col(Upload.by_organiser), col(Upload.state).in_(PENDING)
        )
        for upload in self._session.exec(waiting).all():
            upload.state = UploadState.REJECTED
            upload.outcome = Unchecked.WITHDRAWN

    def bring_back(self, author: Author) -> None:
        """Undoes a withdrawal."""
        if author.withdrawn:
            author.withdrawn = False
            self._play_last_good_version(author)

    def fall_back(self, name: str) -> None:
        """If the name's version can no longer be started, the last good one that it had takes its place."""
        author = self.author(name)
        if author.playing is not None and self._session.get_one(Entrant, author.playing).withdrawn:
            self._play_last_good_version(author)

    def take_back(self, version: Version) -> None:
        """It was set aside, and starts again. It plays unless its name has moved on meanwhile."""
        entrant = self._session.get_one(Entrant, version.id)
        if entrant.withdrawn == Withdrawal.SET_ASIDE:
            entrant.withdrawn = None
        author = self.author(version.name)
        if not author.withdrawn:
            self._play_last_good_version(author)

    def _play_last_good_version(self, author: Author) -> None:
        """A version that the organiser once withdrew, with its name, is still a good one."""
        is_good = col(Entrant.withdrawn).is_(None) | (col(Entrant.withdrawn) == Withdrawal.BY_THE_ORGANISER)
        good_ones = select(Entrant).join(Upload, col(Upload.version) == Entrant.id)
        good_ones = good_ones.where(Upload.author == author.id, is_good)
        last = self._session.exec(good_ones.order_by(col(Upload.id).desc())).first()
        author.playing = last.id if last else None
        if last:
            last.withdrawn = None


@contextmanager
def changing_names(store: Store) -> Iterator[Names]:
    with store.changing() as session:
        yield Names(session)


def all_authors(store: Store) -> Sequence[Author]:
    with store.reading() as session:
        return session.exec(select(Author)).all()


def present_name(store: Store, author_id: int) -> str:
    with store.reading() as session:
        return session.get_one(Author, author_id).name


def all_people(store: Store) -> Sequence[tuple[str, PersonRow]]:
    """Each with the name that they play under."""
    with store.reading() as session:
        return session.exec(select(Author.name, PersonRow).join(PersonRow).order_by(col(PersonRow.id))).all()


def name_with(token_hash: str, folder: Folder) -> str | None:
    return _glance(select(Author.name).join(PersonRow).where(PersonRow.token_hash == token_hash), folder)


def is_organisers(token_hash: str, folder: Folder) -> bool:
    return bool(_glance(select(TournamentRow.name).where(TournamentRow.organiser_hash == token_hash), folder))


def _glance(query: SelectOfScalar[str], folder: Folder) -> str | None:
    """Anybody can have the server ask this, so it reads no more of the ladder than it must."""
    try:
        with open_to_read(folder.database).connect() as connection:
            return connection.scalar(query)
    except DBAPIError as error:
        raise StoreError(f"cannot read {folder.database}: {error.orig}") from None
