"""A tournament: a fixed field, and a schedule that comes to an end."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath

from arena.build.entry import Broken, Entry
from arena.competition.everybody import Participant, Status
from arena.competition.people import Person
from arena.competition.schedules import schedule_of
from arena.competition.stored import Stored
from arena.errors import InputError
from arena.game.played import Played
from arena.intake.source import Source
from arena.pairing.schedule import Schedule
from arena.process.logs import append_log
from arena.progress import BotSkipped, Report
from arena.protocol.listener import Listener
from arena.ranking.read import Ratings
from arena.ranking.standings import Standings
from arena.settings.field import check_field, seats_that_fit
from arena.store.folder import Folder
from arena.store.schema import Entrant
from arena.store.store import Store
from arena.text import count


class Tournament(Stored):
    """`arena.competition.opening` gives one that can be changed."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.ratings = Ratings(store)

    @property
    def schedule(self) -> Schedule:
        return schedule_of(self.settings, self.store.skipped())

    def _series_size(self) -> int:
        return self.schedule.series_size

    def may_show(self, played: Played) -> bool:
        """A comparison ends at its verdict, and never plays the rest of a series."""
        return super().may_show(played) or self.state() == "finished"

    def _matches_in_words(self, covered: int) -> str:
        has_a_total = covered < self.planned and self.seconds_left() is None
        return f"{covered:,} of {count(self.planned, 'match')}" if has_a_total else count(covered, "match")

    def is_finished(self) -> bool:
        return not self.matches_left()

    def check_ready_for_a_final(self, report: Report) -> None:
        if self.matches_left():
            raise InputError(f"{self.folder} is not finished; resume it first")

    # Who takes part

    def sources_and_entrants(self) -> Iterator[tuple[Source, Entrant]]:
        return zip(self.settings.bots, self.store.entrants, strict=True)

    def entries(self) -> dict[str, Entry]:
        sandbox = self.sandbox
        checked = {each.name: each.checked for each in self.settings.qualifiers}
        return {
            source.name: Entry(
                source=self._as_held(source),
                content_hash=entrant.content_hash,
                workshop=self.folder.build(source.name),
                sandbox=sandbox,
                log=self.folder.log(source.name),
                checked=checked.get(source.name),
            )
            for source, entrant in self.sources_and_entrants()
        }

    def _as_held(self, source: Source) -> Source:
        """Wherever the tournament's folder has been moved."""
        copy = self.folder.bot(source.name).absolute()
        if source.kind == "file":
            copy /= _file_name_in(source.location)
        return replace(source, location=str(copy)) if source.is_copied else source

    def launched_entries(self) -> list[Entry]:
        """Those that Arena starts, and that are still in the tournament."""
        out = self.withdrawn.keys() | self.store.skipped()
        return [entry for name, entry in self.entries().items() if entry.source.kind != "remote" and name not in out]

    def entries_named(self, name: str) -> list[Entry]:
        entry = self.entries().get(name)
        return [entry] if entry and entry.source.kind != "remote" else []

    def entrants_named(self, name: str) -> list[str]:
        return [self.spelling_of(name)]

    def spelling_of(self, name: str) -> str:
        is_a_name = name.casefold() in map(str.casefold, self.store.names)
        return self.store.entrant(name if is_a_name else self.name_behind(name) or name).name

    def people(self) -> dict[str, list[Person]]:
        senders = {bot.name: list(map(Person.who_sent, bot.sent_by)) for bot in self.settings.bots if bot.sent_by}
        return self._people_who_qualified() | senders

    def _people_who_qualified(self) -> dict[str, list[Person]]:
        """A final holds no people. They stay in the ladder or the tournament before it."""
        from arena.competition.kinds import read_competition  # it rests on this module

        qualifying = self.settings.qualifying
        if not qualifying or not qualifying.has_people:
            return {each.name: [Person(each.name, each.roster)] for each in self.settings.qualifiers if each.roster}
        # The two may have been moved together.
        places = [Folder(Path(qualifying.folder)), Folder(self.folder.path.parent / Path(qualifying.folder).name)]
        found = [folder for folder in places if folder.database.is_file() and folder != self.folder]
        if not found:
            raise InputError(f"the people of {self.folder} are in {places[0]}; put that back, or at {places[1]}")
        with read_competition(found[0]) as earlier:
            if earlier.created.isoformat() != qualifying.created:
                raise InputError(f"the people of {self.folder} are in what was {places[0]}; {found[0]} is another")
            by_name = earlier.people()
            by_author = earlier.people_by_author()
        return {
            each.name: by_author.get(each.author, []) if each.author else by_name.get(each.name, [])
            for each in qualifying.everybody
        }

    def _house_bots(self) -> set[str]:
        """The samples among other entries. Unless those were handed in, a sample under another name is an entry."""
        qualifiers = self.settings.qualifiers
        added = [bot for bot in self.settings.bots if bot.name not in {each.name for each in qualifiers}]
        are_handed_in = any(bot.is_handed_in for bot in added)
        house_bots = {bot.name for bot in added if bot.kind == "sample" and (are_handed_in or bot.name == bot.location)}
        house_bots |= {each.name for each in qualifiers if each.is_house_bot}
        return house_bots if len(house_bots) < len(self.settings.bots) else set()

    def _participants(self, standings: Standings) -> list[Participant]:
        rows = {row.name: row for row in standings.ranking}
        house_bots = self._house_bots()
        last_uploads = {each.name: each.last_upload for each in self.settings.qualifiers}
        last_uploads |= {bot.name: bot.sent_by[0].when for bot in self.settings.bots if bot.sent_by}
        everybody = []
        for entrant in self.store.entrants:
            if entrant.skipped:
                status, remark = Status.NOTHING_WORKED, f"it {entrant.skipped}"
            elif entrant.withdrawn:
                status, remark = Status.WITHDRAWN, f"it {entrant.withdrawn}"
            else:
                status, remark = Status.RANKED, ""
            name = entrant.name
            participant = Participant(
                name,
                status,
                remark,
                standing=rows.get(name),
                is_house_bot=name in house_bots,
                last_upload=last_uploads.get(name, ""),
            )
            everybody.append(participant)
        return everybody

    # Changing it

    def set_rounds(self, rounds: int) -> None:
        if self.seed_published:
            raise InputError(
                f"the seed of {self.folder} is published, so its cards are known and it cannot be extended"
            )
        self.settings = self.settings.changed(rounds=rounds)
        self.store.update(settings=self.settings.to_json(), planned=self.schedule.matches(rounds))

    def set_listener(self, listener: Listener) -> None:
        self.settings = self.settings.changed(listener=listener)
        self.store.update(settings=self.settings.to_json())

    def keep_port(self, port: int) -> None:
        """So that remote bots find the tournament again after a resume."""
        listener = self.settings.listener
        assert listener is not None
        self.set_listener(replace(listener, address=f"{listener.host}:{port}"))

    def next_attempt(self) -> int:
        """A number that gives new cards: those that a remote bot may have seen must never be dealt again."""
        self.store.update(attempts=self.store.row.attempts + 1)
        return self.store.row.attempts

    def skip(self, broken: Sequence[Broken], report: Report) -> None:
        """Take these bots out of the schedule, which can be done only before the first match."""
        if not broken:
            return
        for bot in broken:
            report(BotSkipped(bot=bot.name, reason=bot.reason, details=bot.details))
            append_log(self.folder.log(bot.name), f"{bot}\n")
            self.store.update_entrant(bot.name, skipped=bot.reason)
        if self.settings.fits_its_seats:
            self.settings = self.settings.changed(seats=seats_that_fit(self.settings, self.store.skipped()))
            self.store.update(seats=self.settings.seats)
        check_field(self.settings, self.store.skipped())
        self.set_rounds(self.settings.rounds)

    def end_early(self) -> None:
        """The matches that are stored are all that it will have."""
        self.store.update(planned=self.store.count())

    def check_publishable(self) -> None:
        if self.matches_left():
            raise InputError(f"{self.folder} is not finished, so its seed must stay secret; resume it first")

    def publish_seed(self) -> None:
        """From now on it cannot be extended, since anyone could work out its cards."""
        self.check_publishable()
        self.store.update(seed_published=True)


def _file_name_in(location: str) -> str:
    """The tournament may have been made on another system."""
    return (PurePosixPath if location.startswith("/") else PureWindowsPath)(location).name
