"""The token that lets an author upload under a name. Only its hash is stored."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy.exc import DBAPIError
from sqlmodel import select

from arena.ladder.ladder import Ladder, author_named
from arena.settings.roster import Invitee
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


def invite(ladder: Ladder, invitees: Sequence[Invitee], *, replace: bool) -> list[Invitation]:
    """Without `replace`, a name that has a token keeps it, and gets no invitation."""
    invitations = []
    with ladder.store.changing() as session:
        for invitee in invitees:
            author = author_named(session, invitee.name)
            author.roster = author.roster | invitee.details
            has_token = author.token_hash is not None
            if has_token and not replace:
                continue
            token = secrets.token_hex(_TOKEN_BYTES)
            author.token_hash = _hash_of(token)
            author.withdrawn = False
            # A browser sends nobody what follows the #, so it reaches no log and no referrer.
            link = f"{ladder.terms.url}/me#{token}"
            invitations.append(Invitation(name=author.name, token=token, link=link, replaces=has_token))
    return invitations


def name_with(token: str, folder: Folder) -> str | None:
    """Anybody can have the server ask this, so it reads no more of the ladder than it must."""
    query = select(Author.name).where(Author.token_hash == _hash_of(token))
    try:
        with open_to_read(folder.database).connect() as connection:
            return connection.scalar(query)
    except DBAPIError as error:
        raise StoreError(f"cannot read {folder.database}: {error.orig}") from None
