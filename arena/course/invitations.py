"""The token that lets an author upload under a name. Only its hash is stored."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from arena.competition.ladder import Ladder
from arena.course.roster import Invitee
from arena.store.folder import Folder
from arena.store.names import changing_names, name_with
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
    with changing_names(ladder.store) as stored:
        for name in names:
            author = stored.author(name)
            stored.bring_back(author)
            invited[author.name] = author
        for invitee in roster:
            author = stored.author(invitee.name)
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


def owner_of(token: str, folder: Folder) -> str | None:
    return name_with(_hash_of(token), folder)
