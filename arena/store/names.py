"""The names on a ladder, and which version plays under each. Each change is one transaction."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, col, select

from arena.errors import InputError
from arena.store.database import StoreError, open_to_read
from arena.store.folder import Folder
from arena.store.schema import Author, Entrant, Upload
from arena.store.states import Withdrawal
from arena.store.store import Store
from arena.store.versions import Version


def check_not_a_label(name: str) -> None:
    if label := re.fullmatch(r"(.+)@(\d+)", name):
        raise InputError(f"{name!r} cannot be a name on a ladder, where it means version {label[2]} of {label[1]!r}")


class Names:
    """Within one transaction. What is changed on an `Author` is stored at its end."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def author(self, name: str) -> Author:
        """Makes one, if the name is new."""
        author = self._session.exec(select(Author).where(Author.folded_name == name.casefold())).first()
        if author is None:
            check_not_a_label(name)
            author = Author(name=name, folded_name=name.casefold())
            self._session.add(author)
            self._session.flush()
        return author

    def withdraw(self, name: str) -> None:
        """Take a name out of play. The few matches that were already drawn for it are not played."""
        author = self.author(name)
        if author.playing is not None:
            self._session.get_one(Entrant, author.playing).withdrawn = Withdrawal.BY_THE_ORGANISER
        author.playing = None
        author.withdrawn = True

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


def name_with(token_hash: str, folder: Folder) -> str | None:
    """Anybody can have the server ask this, so it reads no more of the ladder than it must."""
    try:
        with open_to_read(folder.database).connect() as connection:
            return connection.scalar(select(Author.name).where(Author.token_hash == token_hash))
    except DBAPIError as error:
        raise StoreError(f"cannot read {folder.database}: {error.orig}") from None
