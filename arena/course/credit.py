"""Whose each entry is. What cannot be told is said, and never guessed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from arena.competition.everybody import Status
from arena.competition.people import SENT_AS, Person, called, folded, who_may_be
from arena.course.results import Result
from arena.course.roster import Invitee

_ADVICE = 'in the roster, write its name in a column headed "entry", on the row of whoever sent it'


@dataclass
class Credit:
    """A row of the marks."""

    person: Person | None  # None for an entry that is nobody's
    results: list[Result] = field(default_factory=list)
    doubt: str = ""  # why their result is not known
    chosen_name: str = ""  # by `--column`

    @property
    def result(self) -> Result | None:
        """Of their entries in several tournaments, the one that counts."""
        return min(self.results, key=_is_spent) if self.results and not self.doubt else None


def _is_spent(result: Result) -> bool:
    return result.participant.status not in (Status.RANKED, Status.WITHDRAWN)


class Credits:
    def __init__(self, results: Sequence[Result], roster: Sequence[Invitee]) -> None:
        self.house_bots: list[Result] = []
        self.problems: list[str] = []
        self._listed = [Credit(invitee.person, chosen_name=invitee.name or "") for invitee in roster]
        self._unlisted: list[Credit] = []
        self._strays: list[str] = []
        people = {competition: competition.people() for competition in {result.competition for result in results}}
        for result in results:
            self._credit(result, people[result.competition].get(result.name, []))
        self._share_within_teams()
        self._note_doubts()
        places = {result.label: place for place, result in enumerate(results)}
        rows = self._listed + self._unlisted
        self.rows = sorted(rows, key=lambda row: places[row.result.label] if row.result else len(places))

    def _credit(self, result: Result, people: Sequence[Person]) -> None:
        by_hand = [row for row in self._listed if _is_given_to(row, result)]
        if by_hand:
            for row in by_hand:
                row.results.append(result)
                self._merge(row, people)
        elif people:
            for person in people:
                self._credit_person(result, person)
        else:
            self._credit_by_name(result)

    def _credit_person(self, result: Result, person: Person) -> None:
        rows = self._rows_of(who_may_be(person, self._roster()))
        if len(rows) == 1:
            self._merge(rows[0], [person])
            rows[0].results.append(result)
            return
        self._unlisted.append(Credit(person, [result]))
        is_known_otherwise = person.sender is None and person.identifiers  # as from a ladder's own roster
        if rows or not is_known_otherwise:
            self._note_misfit(result, person.details.get(SENT_AS, str(person)), rows)

    def _credit_by_name(self, result: Result) -> None:
        rows = self._rows_of(called(result.name, self._roster()))
        rows = rows or [row for row in self._listed if row.person and _is_team(row.person, result.name)]
        teams = {row.person.team.casefold() for row in rows if row.person}
        if len(rows) == 1 or (len(teams) == 1 and "" not in teams):
            for row in rows:
                row.results.append(result)
        elif result.participant.is_house_bot and not rows:
            self.house_bots.append(result)
        elif not result.participant.is_abandoned:
            self._unlisted.append(Credit(None, [result]))
            self._note_misfit(result, result.name, rows)

    def _merge(self, row: Credit, people: Sequence[Person]) -> None:
        """What a ladder knows of them comes before what this roster says."""
        assert row.person is not None
        known = [person for person in people if not person.sender and who_may_be(person, [row.person])]
        if known:
            row.person = replace(row.person, details=known[0].details | row.person.details)

    def _roster(self) -> list[Person]:
        return [row.person for row in self._listed if row.person]

    def _rows_of(self, people: Sequence[Person]) -> list[Credit]:
        return [row for row in self._listed if any(row.person is person for person in people)]

    def _note_misfit(self, result: Result, sent_as: str, rows: Sequence[Credit]) -> None:
        if not self._listed or not result.participant.has_entered:
            return
        entry = sent_as if sent_as == result.name else f"{sent_as} ({result.name})"
        fits = " and ".join(str(row.person) for row in rows) or "nobody"
        self.problems.append(f"{entry} fits {fits}; {_ADVICE}")
        for row in rows:
            row.doubt = f"{entry} may be theirs"
        if not rows:
            self._strays.append(entry)

    def _share_within_teams(self) -> None:
        teams = defaultdict(list)
        for row in self._listed:
            if row.person and row.person.team:
                teams[row.person.team.casefold()].append(row)
        for team in teams.values():
            results = {result.label: result for row in team for result in row.results}
            for row in team:
                row.results = list(results.values())

    def _note_doubts(self) -> None:
        for row in self._listed:
            labels = list(dict.fromkeys(result.label for result in row.results if not _is_spent(result)))
            if len(labels) > 1:
                row.doubt = f"several entries are theirs: {', '.join(labels)}"
                self.problems.append(f"{row.person} has several entries: {', '.join(labels)}; --exclude all but one")
            elif not row.results and not row.doubt and self._strays:
                row.doubt = "an entry that fits nobody may be theirs"


def _is_team(person: Person, name: str) -> bool:
    return bool(folded(person.team)) and folded(person.team) == folded(name)


def _is_given_to(row: Credit, result: Result) -> bool:
    assert row.person is not None
    names = row.person.identifiers.get("entry", set()) | {row.chosen_name.casefold()}
    return result.name.casefold() in names
