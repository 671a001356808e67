"""The people behind a name. A name is public; a person appears only in the organiser's terminal and sheets."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from arena.errors import InputError
from arena.intake.downloads import Sender

# The headings that tell people apart, as `folded` gives them, by their kind.
IDENTIFIERS = {
    "number": (
        *("idnumber", "studentid", "studentnumber", "sisuserid", "index", "indexno", "matriculationnumber"),
        *("nralbumu", "numeralbumu", "album", "indeks", "nrindeksu", "numerindeksu", "numerid"),
        *("idnummer", "matrikelnummer", "matrikelnr", "numerodidentification", "numeroetudiant", "numerodetudiant"),
        *("индивидуальныиномер", "номерзачетки", "номерзачетноикнижки", "номерстуденческого"),
    ),
    "address": (
        *("email", "emailaddress", "mail", "adresemail", "emailadresse", "adressedecourriel", "adresseemail"),
        *("courriel", "адресэлектронноипочты", "электроннаяпочта", "почта"),
    ),
    "login": (
        *("username", "login", "sisloginid", "nazwauzytkownika", "anmeldename", "benutzername", "nomdutilisateur"),
        *("логин", "имяпользователя"),
    ),
    "github": ("githubusername",),
    "usos": ("osid",),
    "identifier": ("identifier", "identyfikator", "kennung", "identifiant", "идентификатор"),
    "id": ("id", "number", "numer", "nummer", "numero", "номер"),
    "entry": ("entry",),  # the organiser's own word on what somebody sent
}
MAY_BE_SHARED = ("id", "entry")  # a row's number comes again in the next roster, and a team has one entry
SENT_AS = "sent as"  # the only detail of somebody whom just a download tells of
_KIND_OF = {heading: kind for kind, headings in IDENTIFIERS.items() for heading in headings}
_UNACCENTED = str.maketrans("łøđı", "lodi")  # Unicode does not take these apart


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_UNACCENTED))
    return re.findall(r"[^\W_]+", "".join(each for each in letters if not unicodedata.combining(each)))


def folded(text: str) -> str:
    """In lower case, without accents, spaces or signs."""
    return "".join(_words(text))


def _as_a_number(cell: str) -> str:
    """A spreadsheet may have turned 1001 into 1 001 or 1001.0."""
    return folded(cell.removesuffix(".0"))


@dataclass(frozen=True)
class Person:
    full_name: str
    details: dict[str, str] = field(default_factory=dict)  # their row in a roster, by heading
    team: str = ""
    sender: Sender | None = None  # if a download is all that tells of them
    id: int | None = None  # on a ladder

    @staticmethod
    def who_sent(sender: Sender) -> "Person":
        return Person(sender.who, details={SENT_AS: Path(sender.sent_as).name}, sender=sender)

    def __str__(self) -> str:
        numbers = [cell for heading, cell in self.details.items() if cell and folded(heading) in _KIND_OF]
        is_plain = not numbers or numbers[0] == self.full_name
        return self.full_name if is_plain else f"{self.full_name} ({numbers[0]})"

    @cached_property
    def identifiers(self) -> dict[str, set[str]]:
        """By kind."""
        by_kind = defaultdict(set)
        for heading, cell in self.details.items():
            if folded(cell) and (kind := _KIND_OF.get(folded(heading))):
                by_kind[kind].add(_as_a_number(cell) if kind in ("number", "id") else cell.casefold())
        return dict(by_kind)

    @cached_property
    def spellings(self) -> set[str]:
        """All that may stand for them, folded: their name with any word first, and each number or address."""
        spellings = set()
        for name in self.sender.names() if self.sender else [self.full_name]:
            words = _words(name)
            spellings |= {"".join(words[start:] + words[:start]) for start in range(len(words))}
        for values in self.identifiers.values():
            spellings |= {folded(part) for value in values for part in (value, value.partition("@")[0])}
        if self.sender:
            spellings.add(self.sender.number)
        return spellings - {""}

    def shares_an_identifier_with(self, other: "Person") -> bool:
        telling = self.identifiers.keys() - MAY_BE_SHARED
        return any(self.identifiers[kind] & other.identifiers.get(kind, set()) for kind in telling)

    def differs_from(self, other: "Person") -> bool:
        """Whether their numbers or addresses tell them apart."""
        if self.sender and self.sender.system == "Canvas" and "Student" in other.details:  # its own roster
            return other.details.get("ID", self.sender.number) != self.sender.number
        kinds = (self.identifiers.keys() & other.identifiers.keys()) - {"entry"}
        return any(self.identifiers[kind].isdisjoint(other.identifiers[kind]) for kind in kinds)


def called(text: str, people: Sequence[Person]) -> list[Person]:
    spelling = folded(text)
    return [person for person in people if spelling in person.spellings]


def only_one(people: Sequence[Person], wanted: str) -> Person | None:
    if len(people) > 1:
        raise InputError(f"{wanted!r} may be {' or '.join(map(str, people))}; give a number or an address")
    return people[0] if people else None


def check_is_no_classmate(name: str, *, team: Sequence[Person], everybody: Sequence[Person]) -> None:
    """An entrant can take a classmate's number for a name, so that what is meant for the classmate comes to them."""
    meant = called(name, everybody)
    if meant and not called(name, team):
        raise InputError(f"{name!r} is a name, but also stands for {meant[0]}; give another of a person's details")


def who_may_be(wanted: Person, people: Sequence[Person]) -> list[Person]:
    """Those among `people` who may be the same person. A number or an address counts for more than a name."""
    if sharing := [person for person in people if wanted.shares_an_identifier_with(person)]:
        return sharing
    possible = [person for person in people if not wanted.differs_from(person)]
    names = wanted.sender.names() if wanted.sender else [wanted.full_name]
    namesakes = next(filter(None, (called(name, possible) for name in names)), [])
    if not wanted.sender:
        return namesakes or [person for person in possible if person.sender and person.spellings & wanted.spellings]
    if not wanted.sender.number or len(namesakes) == 1:
        return namesakes
    if not namesakes:  # Canvas respells a name, but its number is the roster's ID
        return [person for person in possible if wanted.sender.number in person.identifiers.get("id", ())]
    return [person for person in namesakes if _has_number(person, wanted.sender.number)] or namesakes


def _has_number(person: Person, number: str) -> bool:
    """Moodle's grading sheet writes it as "Participant 7001"."""
    return any(value.split()[-1] == number for values in person.identifiers.values() for value in values)
