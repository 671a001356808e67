"""Starts a ladder with the people, the links and the bots of an earlier one."""

from dataclasses import replace

from arena.competition.ladder import Ladder
from arena.ladder.uploads import queue_organisers
from arena.store.carrying import read_register, write_register


def take_over(new: Ladder, old: Ladder) -> None:
    """Each name's current version becomes an upload that waits. No extension is carried over."""
    terms = replace(new.terms, earlier_seasons=(*old.terms.earlier_seasons, old.created.isoformat()))
    new.change_settings(lambda stored: stored.changed(ladder=terms))
    register = read_register(old.store)
    with_people = {person.author for person in register.people}
    authors = [
        author
        for author in register.authors
        if author.id in with_people or not (author.is_invited or author.withdrawn)  # or else it is a house bot
    ]
    for author in authors:
        author.closes = author.wanted_name = None
    write_register(new.store, register._replace(authors=authors))
    names = {author.name for author in authors}
    for name, entry in old.entries().items():
        if name in names:
            queue_organisers(new, replace(entry.source, name=name))
