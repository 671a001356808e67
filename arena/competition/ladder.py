"""A ladder: its entrants are the versions of its names, and it can always go on."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime

from arena.build.entry import Entry
from arena.competition.everybody import Participant, Status
from arena.competition.people import SENT_AS, Person, check_is_no_classmate
from arena.competition.stored import Stored
from arena.errors import InputError, suggest
from arena.game.record import MatchRecord
from arena.game.style import Styles
from arena.intake.downloads import Sender
from arena.intake.source import Source, checked_name
from arena.progress import LadderStillOpen, Report
from arena.ranking.by_name import by_label, by_name
from arena.ranking.read import LadderRatings
from arena.ranking.standings import Standing, Standings
from arena.settings.model import LadderTerms, Settings
from arena.store.names import all_authors, all_people
from arena.store.schema import Author, PersonRow
from arena.store.states import PENDING, UploadState
from arena.store.store import Store
from arena.store.uploads import UploadLine, last_arrivals, upload_lines
from arena.store.versions import Version, all_versions, current_versions, set_aside_versions, split_label, versions_of
from arena.text import count, spreadsheet


class Ladder(Stored):
    """The runner, the web server and commands may all change it at once."""

    entrant_columns = ("bot", "version")
    reviews_newest_first = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.ratings = LadderRatings(store)

    @property
    def terms(self) -> LadderTerms:
        assert self.settings.ladder is not None
        return self.settings.ladder

    def change_settings(self, change: Callable[[Settings], Settings]) -> None:
        """`change` gets them as they are stored, and nobody else can store any until it has returned."""
        seed = self.settings.seed
        self.store.change_settings(lambda stored: change(Settings.from_json(stored, seed)).to_json())
        self.follow_settings()

    def is_finished(self) -> bool:
        return False

    def check_ready_for_a_final(self, report: Report) -> None:
        authors = [author for author in all_authors(self.store) if not author.withdrawn]
        names = {author.name for author in authors}
        pending = upload_lines(self.store, only_pending=True)
        if waiting := [each for each in pending if each.name in names and not each.is_trial]:
            raise InputError(
                f"{self.folder} has {count(len(waiting), 'upload')} still to check, and what arrived in time counts; "
                "wait for its run, or use: arena ladder run DIR --until-settled"
            )
        if set_aside := [version.label for version in set_aside_versions(self.store)]:
            raise InputError(
                f"these versions could not be started, and wait for another try: {', '.join(set_aside)}; "
                "use `arena ladder run DIR --until-settled`, and if they still fail, `revert` or `withdraw` their names"
            )
        closes = max(filter(None, map(self.deadline_for, authors)), default=None)
        if closes and closes > datetime.now(UTC):
            report(LadderStillOpen(closes=closes))

    def deadline_for(self, author: Author) -> datetime | None:
        common = self.terms.closes
        return max(common, author.closes.replace(tzinfo=UTC)) if common and author.closes else common

    # Who takes part

    def held_source(self, name: str, *, kind: str, file_name: str, key: str) -> Source:
        """The bot that an upload with this key brought."""
        if kind == "sample":
            return Source(name, kind="sample", location=file_name)
        copy = self.folder.bot(key).absolute()
        if kind == "file":
            return Source(name, kind="file", location=str(copy / file_name))
        return Source(name, kind="folder", location=str(copy))

    def entry_of(self, version: Version) -> Entry:
        """It is built as it was for its check, whatever `build_network` has become."""
        sandbox = self.sandbox
        return Entry(
            source=self.held_source(version.label, kind=version.kind, file_name=version.file_name, key=version.key),
            content_hash=version.content_hash,
            workshop=self.folder.build(version.key),
            sandbox=sandbox and replace(sandbox, build_network=version.build_network),
            log=self.folder.log(version.label),
            checked=version.accepted,
        )

    def entries(self) -> dict[str, Entry]:
        return {version.name: self.entry_of(version) for version in current_versions(self.store)}

    def entries_named(self, name: str) -> list[Entry]:
        versions = [version for version in all_versions(self.store) if name in (version.name, version.label)]
        return [self.entry_of(version) for version in sorted(versions, key=lambda version: version.is_current)]

    def entrants_named(self, name: str) -> list[str]:
        """A name stands for all its versions, if it has any yet, and a label such as greedy@2 for one."""
        versions = versions_of(self.store, name)
        if not versions:
            name = self.spelling_of(name)
            versions = [each for each in all_versions(self.store) if name in (each.name, each.label)]
        self.store.meet_new_entrants()
        return [version.label for version in versions]

    def spelling_of(self, name: str) -> str:
        names = {author.folded_name: author.name for author in all_authors(self.store)}
        self.store.meet_new_entrants()
        labels = {label.casefold(): label for label in self.store.names}
        if spelling := (labels | names).get(checked_name(name).casefold()) or self.name_behind(name):
            return spelling
        raise InputError(f"{self.folder} has no bot named {name!r}; {suggest(name, names.values())}")

    def name_of(self, text: str) -> str:
        """As `spelling_of`, but a version's label stands for its name."""
        spelling = self.spelling_of(text)
        name = split_label(spelling)[0] if spelling in self.store.names else spelling
        people = self.people()
        everybody = [person for team in people.values() for person in team]
        check_is_no_classmate(text, team=people.get(name, []), everybody=everybody)
        return name

    def people(self) -> dict[str, list[Person]]:
        by_name = defaultdict(list)
        for name, row in all_people(self.store):
            by_name[name].append(person_from(row))
        return dict(by_name)

    def people_by_author(self) -> dict[int, list[Person]]:
        by_name = self.people()
        return {author.id: by_name.get(author.name, []) for author in all_authors(self.store)}

    def house_bots(self) -> set[str]:
        """The names that nobody was invited for, if anybody was invited at all."""
        authors = all_authors(self.store)
        has_invitations = any(author.is_invited for author in authors)
        return {author.name for author in authors if has_invitations and not author.is_invited}

    def _participants(self, standings: Standings) -> list[Participant]:
        rows = {row.name: row for row in standings.ranking}
        last_uploads = {upload.name: upload for upload in upload_lines(self.store) if not upload.is_trial}
        arrivals = last_arrivals(self.store)
        house_bots = self.house_bots()
        people = self.people()
        everybody = []
        for author in all_authors(self.store):
            name = author.name
            last_upload = last_uploads.get(name)
            participant = Participant(
                name,
                *_status_and_remark(author, rows.get(name), last_upload),
                standing=rows.get(name),
                has_entered=last_upload is not None,
                is_house_bot=name in house_bots,
                is_abandoned=author.is_invited and name not in people,
                last_upload=f"{arrivals[author.id]:%Y-%m-%d %H:%M:%S} UTC" if author.id in arrivals else "",
                author=author.id,
            )
            everybody.append(participant)
        return everybody

    # Its ranking and matches

    def keep_up(self, styles: Mapping[int, Styles]) -> None:
        self.write_ranking(styles)  # since it has no end at which to do so

    def _as_shown(self, rated: Standings) -> Standings:
        return by_name(rated, all_versions(self.store), matches_each=self.terms.matches_each, seats=self.settings.seats)

    def by_entrant(self, rated: Standings) -> Standings:
        versions = all_versions(self.store)
        return by_label(rated, versions, matches_each=self.terms.matches_each, seats=self.settings.seats)

    def export_line(self, record: MatchRecord) -> str:
        """`seats` holds the names, and `versions` their numbers."""
        names, numbers = zip(*map(split_label, record.seats), strict=True)
        return json.dumps(record.to_json() | {"seats": names, "versions": numbers}, ensure_ascii=False)

    def cells_for(self, entrant: str) -> dict[str, str | int]:
        name, number = split_label(entrant)
        return {"bot": spreadsheet(name), "version": number}


def person_from(row: PersonRow) -> Person:
    is_a_sender = row.details.keys() == {SENT_AS}
    sender = Sender(row.full_name, number="", sent_as=row.details[SENT_AS]) if is_a_sender else None
    return Person(row.full_name, row.details, team=row.team, sender=sender, id=row.id)


def _status_and_remark(author: Author, standing: Standing | None, last_upload: UploadLine | None) -> tuple[Status, str]:
    if standing:
        return Status.RANKED, "provisional" if standing.provisional else ""
    if author.withdrawn:
        return Status.WITHDRAWN, ""
    if last_upload is None:
        return Status.NOTHING_SENT, ""
    if last_upload.state in PENDING:
        return Status.NOT_CHECKED, ""
    if last_upload.state == UploadState.ACCEPTED:
        return Status.NOTHING_WORKED, "it passed its check, but later could not be started"
    return Status.NOTHING_WORKED, f"the last upload: {last_upload.outcome}"
