"""A competition that has a folder of its own: a tournament or a ladder."""

import hashlib
import heapq
import os
import time
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Literal, Self

from arena.build.entry import Entry
from arena.competition.competition import Competition
from arena.competition.everybody import Participant
from arena.competition.people import Person, called, only_one
from arena.game.match_id import MatchId
from arena.game.played import Played
from arena.game.record import MatchRecord
from arena.game.shuffle import match_key
from arena.game.style import Styles
from arena.progress import Report
from arena.ranking.read import Ratings
from arena.ranking.standings import Standings
from arena.sandbox.sandbox import Sandbox
from arena.settings.model import Settings
from arena.settings.values import reading
from arena.store.rows import Result
from arena.store.store import Store
from arena.system.files import write_whole
from arena.text import count, spreadsheet, time_left

State = Literal["running", "finished", "stopped"]


def hash_of(seed: str) -> str:
    """It can be announced before play, since it gives nothing away."""
    return hashlib.sha256(seed.encode()).hexdigest()


class Stored(Competition):
    """`arena.competition.kinds` opens one. Its entrants are bots as the records name them."""

    ratings: Ratings  # of its entrants
    entrant_columns: tuple[str, ...] = ("bot",)  # what stands for one in a spreadsheet
    reviews_newest_first = False
    lists_newest_first = False

    def __init__(self, store: Store) -> None:
        self.store = store
        self.folder = store.folder
        self.settings = self._stored_settings()

    def _stored_settings(self) -> Settings:
        with reading(f"cannot read {self.folder}"):
            return Settings.from_json(self.store.row.settings, seed=self.store.row.seed)

    def follow_settings(self) -> None:
        """Another process may have changed them."""
        self.store.reload_row()
        self.settings = self._stored_settings()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.store.close()

    # What it is

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def created(self) -> datetime:
        return self.store.row.created

    @property
    def seed_hash(self) -> str:
        return hash_of(self.settings.seed)

    @property
    def seed_published(self) -> bool:
        return self.store.row.seed_published

    @property
    def withdrawn(self) -> dict[str, str]:
        """By entrant, the reason."""
        return {entrant.name: entrant.withdrawn for entrant in self.store.entrants if entrant.withdrawn}

    def make_sandbox(self) -> Sandbox:
        """It hides the results, the tournament file, and the places that the entries came from."""
        settings = self.settings
        hidden = [str(self.folder.path.absolute())]
        if settings.file:
            hidden.append(settings.file)
        if settings.qualifying:
            hidden.append(settings.qualifying.folder)
        hidden += [bot.location for bot in settings.bots if bot.is_copied]
        hidden += sorted({os.path.dirname(sender.sent_as) for bot in settings.bots for sender in bot.sent_by})
        return settings.make_sandbox(hidden=tuple(hidden))

    @property
    def sandbox(self) -> Sandbox | None:
        return self.make_sandbox() if self.settings.sandbox else None

    # Who takes part

    @abstractmethod
    def entries(self) -> dict[str, Entry]:
        """By name, the bot that plays under it now, as it is held here."""

    @abstractmethod
    def entries_named(self, name: str) -> list[Entry]:
        """Every bot that is held under this very name, with the one that plays now last."""

    @abstractmethod
    def entrants_named(self, name: str) -> list[str]:
        """Those that a user means by this name. It refuses a name that means nobody."""

    @abstractmethod
    def spelling_of(self, name: str) -> str:
        """A name as it is written here. A person's name or number stands for the one that they play under."""

    @abstractmethod
    def people(self) -> dict[str, list[Person]]:
        """By name, who is behind it."""

    def people_by_author(self) -> dict[int, list[Person]]:
        """By the id that a name has on a ladder."""
        return {}

    def person_meant(self, text: str) -> Person | None:
        """By their name, number or address."""
        return only_one(called(text, [person for team in self.people().values() for person in team]), text)

    def name_behind(self, text: str) -> str | None:
        """The name that a person plays under."""
        person = self.person_meant(text)
        return next((name for name, team in self.people().items() if person in team), None)

    @abstractmethod
    def _participants(self, standings: Standings) -> list[Participant]: ...

    def everybody(self, *, complete: bool = True) -> list[Participant]:
        """Best first. A final's list leaves out those who did not reach it; see `Qualifying`."""
        everybody = self._participants(self.standings(complete=complete))
        return sorted(everybody, key=lambda each: (each.standing.rank if each.standing else len(everybody), each.name))

    # How far it is

    @property
    def planned(self) -> int:
        """A number of matches."""
        return self.store.row.planned

    def seconds_left(self) -> float | None:
        """Of a run that goes by time, and so plans its matches only a few rounds ahead."""
        with suppress(OSError, ValueError):
            ends_at = float(self.folder.deadline.read_text())
            return max(0.0, ends_at - time.time()) if self.folder.running() else None
        return None

    def matches_left(self) -> int:
        return max(0, self.planned - self.store.count())

    @abstractmethod
    def is_finished(self) -> bool: ...

    def state(self) -> State:
        if self.folder.running():
            return "running"
        return "finished" if self.is_finished() else "stopped"

    @abstractmethod
    def check_ready_for_a_final(self, report: Report) -> None: ...

    # Its ranking

    def standings(self, *, complete: bool = False) -> Standings:
        """They may be behind during a run, and on a large ladder, unless they are asked for `complete`."""
        return self._as_shown(self.ratings.read(complete=complete))

    def refresh_standings(self, *, rebuild: bool = False, styles: Mapping[int, Styles] | None = None) -> Standings:
        """Work them out, and keep them for readers."""
        return self._as_shown(self.ratings.refresh(rebuild=rebuild, styles=styles))

    def write_ranking(self, styles: Mapping[int, Styles] | None = None) -> Standings:
        standings = self.refresh_standings(styles=styles)
        write_whole(self.folder.ranking, self.markdown(standings).encode())
        return standings

    def keep_up(self, styles: Mapping[int, Styles]) -> None:
        """What a run does for its readers from time to time."""
        self.refresh_standings(styles=styles)

    def _as_shown(self, rated: Standings) -> Standings:
        return rated

    def by_entrant(self, rated: Standings) -> Standings:
        """Standings with a row for each entrant, rated as this kind of competition rates them."""
        return rated

    def describe(self, covered: int) -> str:
        return f"{self._matches_in_words(covered)}, {self._play_in_words()}"

    def describe_the_plan(self) -> str:
        seconds_left = self.seconds_left()
        extent = count(self.planned, "match") if seconds_left is None else time_left(seconds_left)
        return f"{extent}, {self._play_in_words()}"

    def _play_in_words(self) -> str:
        return f"{self.settings.describe_play()}, {self.settings.deals} deals"

    def _matches_in_words(self, covered: int) -> str:
        return count(covered, "match")

    def _subtitle(self, standings: Standings) -> str:
        subtitle = super()._subtitle(standings)
        return f"{subtitle}\n\nThe seed's SHA-256 is `{self.seed_hash}`." if self.seed_hash else subtitle

    # Its matches

    def matches_of(self, name: str | None, result: Result | None = None, *, back: bool = False) -> Iterator[Played]:
        """In schedule order, or against it. With no name, everybody's."""
        entrants = [None] if name is None else self.entrants_named(name)
        of_each = [self.store.matches(entrant, result, back=back) for entrant in entrants]
        return iter(heapq.merge(*of_each, key=lambda played: played.number, reverse=back))

    def check_none_damaged(self) -> None:
        self.store.check_none_damaged()

    def export_line(self, record: MatchRecord) -> str:
        return record.to_line()

    def cells_for(self, entrant: str) -> dict[str, str | int]:
        """By `entrant_columns`."""
        return {"bot": spreadsheet(entrant)}

    def key_of(self, record: MatchRecord) -> bytes:
        """What gave a match its cards and its bots their seeds."""
        fresh = self.settings.deals == "fresh"
        return match_key(self.settings.seed, MatchId.parse(record.id), fresh, record.attempt)

    def may_show(self, played: Played) -> bool:
        """A match's cards may be shown only when no other match is still to be played on them."""
        if self.settings.deals == "fresh":
            return True
        series_size = self._series_size()
        first = played.number - played.number % series_size
        return self.store.has_all(range(first, first + series_size))

    def _series_size(self) -> int:
        return self.settings.seats

    def withdraw(self, entrant: str, reason: str) -> None:
        """It plays no more matches. `reason` follows the word "it"."""
        self.store.update_entrant(entrant, withdrawn=reason)
