"""The token that lets an author upload under a name. Only its hash is stored."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import select

from arena.ladder.ladder import Ladder, author_named
from arena.settings.roster import Invitee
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


def owner_of(ladder: Ladder, token: str) -> Author | None:
    with ladder.store.reading() as session:
        return session.exec(select(Author).where(Author.token_hash == _hash_of(token))).first()
