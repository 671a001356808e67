"""The token that lets an author upload under a name. Only its hash is stored."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy.exc import DBAPIError
from sqlmodel import select

from arena.course.roster import Invitee
from arena.ladder.ladder import Ladder, author_named, bring_back
from arena.store.database import StoreError, open_to_read
from arena.store.folder import Folder
from arena.store.schema import Author

_TOKEN_BYTES = 16  # too many to guess, so a quick hash is enough


@dataclass(frozen=True)
class Invitation:
    name: str
    token: str
    link: str
    replaces: bool  # an earlier token, which no longer works


def _hash_of(token: str) -> str:
    return hashlib.sha256(token.strip().lower().encode(errors="replace")).hexdigest()


def invite(
    ladder: Ladder, names: Sequence[str], roster: Sequence[Invitee] = (), *, replace: bool = False
) -> list[Invitation]:
    """Each of `names` gets a new token, and comes back if it was withdrawn. It is all stored, or none of it.

    A roster can be read again: its names stay withdrawn, and without `replace` they keep their tokens.
    """
    invited: dict[str, Author] = {}  # by name, so that each is invited once
    with ladder.store.changing() as session:
        for name in names:
            author = author_named(session, name)
            bring_back(session, author)
            invited[author.name] = author
        for invitee in roster:
            author = author_named(session, invitee.name)
            author.roster = author.roster | invitee.details
            if replace or author.token_hash is None:
                invited[author.name] = author
        return [_give_token(author, ladder.terms.url) for author in invited.values()]


def _give_token(author: Author, url: str) -> Invitation:
    had_token = author.token_hash is not None
    token = secrets.token_hex(_TOKEN_BYTES)
    author.token_hash = _hash_of(token)
    # A browser sends nobody what follows the #, so it reaches no log and no referrer.
    return Invitation(name=author.name, token=token, link=f"{url}/me#{token}", replaces=had_token)


def name_with(token: str, folder: Folder) -> str | None:
    """Anybody can have the server ask this, so it reads no more of the ladder than it must."""
    query = select(Author.name).where(Author.token_hash == _hash_of(token))
    try:
        with open_to_read(folder.database).connect() as connection:
            return connection.scalar(query)
    except DBAPIError as error:
        raise StoreError(f"cannot read {folder.database}: {error.orig}") from None
