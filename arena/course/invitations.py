"""Gives people a name on a ladder, and each a token that lets them upload under it. Only its hash is stored."""

import hashlib
import secrets
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from arena.competition.ladder import Ladder, person_from
from arena.competition.people import SENT_AS, Person, called, check_is_no_classmate, only_one, who_may_be
from arena.course.roster import Invitee
from arena.course.teams import Member, authors_of_teams, with_the_unlisted
from arena.errors import InputError
from arena.intake.snapshot import content_hash
from arena.intake.source import Source
from arena.store.folder import Folder
from arena.store.names import Names, changing_names, is_organisers, name_with
from arena.store.schema import Author, PersonRow

_TOKEN_BYTES = 16  # too many to guess, so a quick hash is enough


@dataclass(frozen=True)
class Invitation:
    name: str
    person: Person
    token: str
    link: str
    replaces: bool  # an earlier token, which no longer works


def _hash_of(token: str) -> str:
    return hashlib.sha256(token.strip().lower().encode(errors="replace")).hexdigest()


def owner_of(token: str, folder: Folder) -> str | None:
    return name_with(_hash_of(token), folder)


def opens_organisers_page(token: str, folder: Folder) -> bool:
    return is_organisers(_hash_of(token), folder)


def new_organisers_link(ladder: Ladder) -> str:
    """The earlier one no longer works."""
    token = secrets.token_hex(_TOKEN_BYTES)
    ladder.store.update(organiser_hash=_hash_of(token))
    return f"{ladder.terms.url}/organiser#{token}"


class _Register:
    """A ladder's people, within one transaction."""

    def __init__(self, stored: Names) -> None:
        self._stored = stored
        self._rows = {row.id: row for row in stored.people()}
        self._people = {row.id: person_from(row) for row in self._rows.values()}

    def meant_by(self, text: str) -> list[PersonRow]:
        """All the people of a name, or else one person, or else somebody new who plays under this name."""
        if not self._stored.find(text) and (person := only_one(called(text, self._everybody()), text)):
            return [self._row_of(person)]
        author = self._stored.author(text)
        team = [row for row in self._rows.values() if row.author == author.id]
        check_is_no_classmate(text, team=[self._people[row.id] for row in team], everybody=self._everybody())
        return team or [self._keep(PersonRow(author=author.id, full_name=author.name))]

    def enrol(self, invitees: Sequence[Invitee]) -> list[PersonRow]:
        """Each is another person, who may be known already. A later roster can move them to another team."""
        known: list[PersonRow | None] = []
        for invitee in invitees:
            known.append(self._find(invitee, besides={row.id for row in known if row}))
        listed = {row.id: invitee for row, invitee in zip(known, invitees, strict=True) if row}
        self._regroup(listed, on_the_roster={invitee.person.team.casefold() for invitee in invitees})
        return [self._note(invitee, row) for row, invitee in zip(known, invitees, strict=True)]

    def _find(self, invitee: Invitee, besides: Set[int]) -> PersonRow | None:
        person = invitee.person
        known = [each for each in self._everybody() if each.id not in besides]
        may_be = who_may_be(person, known)
        if not may_be and invitee.name:  # they were invited by that name alone
            may_be = who_may_be(replace(person, full_name=invitee.name), known)
        same = only_one(may_be, str(person))
        if same is None and person.sender and self.has_a_roster():
            raise fits_nobody(person.details[SENT_AS])
        return self._row_of(same) if same else None

    def _regroup(self, listed: Mapping[int, Invitee], on_the_roster: Set[str]) -> None:
        """`listed` is by the id of the person. They come first, since a new name may be theirs to give."""
        rows = sorted(self._rows.values(), key=lambda row: row.id not in listed)
        given = {person_id: invitee.person.team.casefold() for person_id, invitee in listed.items()}
        members = [Member(row.author, row.team.casefold(), given.get(row.id, "")) for row in rows]
        members = with_the_unlisted(members, on_the_roster)
        with_a_bot = {row.author for row in rows if self._stored.author_of(row).playing is not None}
        authors = authors_of_teams(members, with_a_bot)
        for row, member in zip(rows, members, strict=True):
            team = member.new_team
            if team and team not in authors:
                authors[team] = self._new_name_for(listed.get(row.id) or Invitee(self._people[row.id])).id
            author = authors.get(team, row.author)
            if (author, team) != (row.author, member.old_team):
                row.author, row.team = author, team
                self._keep(row)

    def _note(self, invitee: Invitee, row: PersonRow | None) -> PersonRow:
        person = invitee.person
        if row is None:
            author = self._team_of(person) or self._new_name_for(invitee)
            row = PersonRow(author=author.id, full_name=person.full_name, details=person.details, team=person.team)
        elif not person.sender:  # a download tells less than a roster
            row.full_name = person.full_name
            row.details = row.details | person.details
        return self._keep(row)

    def has_a_roster(self) -> bool:
        return any(person.details and not person.sender for person in self._everybody())

    def _new_name_for(self, invitee: Invitee) -> Author:
        author = self._stored.author(invitee.name or self._stored.unused_name())
        if owners := [person for person in self._everybody() if self._row_of(person).author == author.id]:
            raise InputError(
                f"{invitee.person} cannot have the name {author.name!r}, which belongs to {owners[0]}; "
                "take the names from another --column, or from none"
            )
        return author

    def _team_of(self, person: Person) -> Author | None:
        mates = [row for row in self._rows.values() if person.team and row.team.casefold() == person.team.casefold()]
        return self._stored.author_of(mates[0]) if mates else None

    def _keep(self, row: PersonRow) -> PersonRow:
        self._stored.add_person(row)
        self._rows[row.id] = row
        self._people[row.id] = person_from(row)
        return row

    def _everybody(self) -> list[Person]:
        return list(self._people.values())

    def _row_of(self, person: Person) -> PersonRow:
        assert person.id is not None
        return self._rows[person.id]


def fits_nobody(file: str) -> InputError:
    return InputError(
        f"nothing was added, since {file} fits nobody on the roster; "
        "move it away and add it as PERSON=FILE, or as NAME=FILE if it is a house bot"
    )


def invite(
    ladder: Ladder, names: Sequence[str], roster: Sequence[Invitee] = (), *, replace: bool = False
) -> list[Invitation]:
    """Whoever `names` mean gets a new token, and comes back if they were withdrawn. It is all stored, or none of it.

    A roster can be read again: its people stay withdrawn, and without `replace` they keep their tokens.
    """
    invited: dict[int, PersonRow] = {}  # by id, so that each is invited once
    with changing_names(ladder.store) as stored:
        register = _Register(stored)
        for name in names:
            for row in register.meant_by(name):
                stored.bring_back(stored.author_of(row))
                invited[row.id] = row
        enrolled = register.enrol(roster)
        invited |= {row.id: row for row in enrolled if replace or row.token_hash is None}
        return [_give_token(row, stored.author_of(row).name, ladder.terms.url) for row in invited.values()]


def renew(ladder: Ladder, person_id: int) -> Invitation:
    """A new token for one person, whose name stays as it is, withdrawn or not."""
    with changing_names(ladder.store) as stored:
        for row in stored.people():
            if row.id == person_id:
                return _give_token(row, stored.author_of(row).name, ladder.terms.url)
    raise InputError("that person is no longer on this ladder")


def _give_token(row: PersonRow, name: str, url: str) -> Invitation:
    had_token = row.token_hash is not None
    token = secrets.token_hex(_TOKEN_BYTES)
    row.token_hash = _hash_of(token)
    # A browser sends nobody what follows the #, so it reaches no log and no referrer.
    return Invitation(name, person_from(row), token=token, link=f"{url}/me#{token}", replaces=had_token)


def under_their_senders_names(ladder: Ladder, sources: Sequence[Source]) -> list[Source]:
    """A bot from a download is the next version of each who sent it. Without a roster, somebody new is enrolled."""
    downloaded = [source for source in sources if source.has_generated_name]
    others = [source for source in sources if not source.has_generated_name]
    with changing_names(ladder.store) as stored:
        register = _Register(stored)
        for source in others:
            if register.has_a_roster() and source.is_handed_in and not stored.find(source.name):
                raise fits_nobody(source.name)
        sent = [(source, sender) for source in downloaded for sender in source.sent_by]
        rows = register.enrol([Invitee(Person.who_sent(sender)) for _source, sender in sent])
        named = {}  # once for each name and file, though several of a team sent it
        for (source, _sender), row in zip(sent, rows, strict=True):
            name = stored.author_of(row).name
            named[name, source.location] = replace(source, name=name)
        _check_teams_agree(list(named.values()))
    return [*others, *named.values()]


def _check_teams_agree(sources: Sequence[Source]) -> None:
    """Nothing tells which of two bots a team meant."""
    bots: dict[str, dict[str, Source]] = defaultdict(dict)  # by name, and then by content
    files_sent = Counter(source.name for source in sources)
    in_doubt = [source for source in sources if files_sent[source.name] > 1]  # hashing an archive unpacks it
    for source in in_doubt:
        with suppress(InputError):  # it is no bot, which its sender is told later
            bots[source.name][content_hash(Path(source.location))] = source
    for name, by_content in bots.items():
        if len(by_content) > 1:
            files = " and ".join(Path(source.sent_by[0].sent_as).name for source in by_content.values())
            raise InputError(f"nothing was added, since the team {name} sent different bots: {files}; keep only one")
