"""Carries a ladder's people, with their links, into another database: a new season's, or a backup's."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlmodel import col, delete, select

from arena.store.names import Names
from arena.store.schema import Author, PersonRow, TournamentRow
from arena.store.store import Store


class Register(NamedTuple):
    authors: Sequence[Author]
    people: Sequence[PersonRow]
    organiser_hash: str | None


def read_register(store: Store) -> Register:
    with store.reading() as session:
        return Register(
            authors=session.exec(select(Author)).all(),
            people=Names(session).people(),
            organiser_hash=store.row.organiser_hash,
        )


def write_register(store: Store, register: Register) -> None:
    """Authors go by their ids. One that is there already keeps its name, and none that is new may have that."""
    with store.changing() as session:
        session.get_one(TournamentRow, 1).organiser_hash = register.organiser_hash
        names = Names(session)
        for author in register.authors:
            kept = session.get(Author, author.id) or Author(
                id=author.id, name=author.name, folded_name=author.folded_name, key=author.key
            )
            session.add(kept)
            kept.is_invited = author.is_invited
            kept.is_forgotten = author.is_forgotten
            kept.closes = author.closes
            if author.withdrawn:
                names.withdraw(kept.name)
            else:
                names.bring_back(kept)
        ids = {author.id for author in register.authors}
        hashes = [person.token_hash for person in register.people]
        session.execute(delete(PersonRow).where(col(PersonRow.author).in_(ids) | col(PersonRow.token_hash).in_(hashes)))
        session.add_all(PersonRow(**person.model_dump(exclude={"id"})) for person in register.people)
    store.reload()
