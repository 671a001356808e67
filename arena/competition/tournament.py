"""One stored tournament."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Literal, Self

from arena.build.entry import Broken
from arena.competition.schedules import schedule_of
from arena.errors import InputError
from arena.game.match_id import MatchId
from arena.game.played import Played
from arena.game.record import MatchRecord
from arena.game.shuffle import match_key
from arena.pairing.schedule import Schedule
from arena.process.logs import append_log
from arena.progress import BotSkipped, Report
from arena.protocol.listener import Listener
from arena.ranking.by_name import by_name
from arena.ranking.formats import as_markdown
from arena.ranking.pause import Pause, no_pause
from arena.ranking.read import read_standings, refresh_standings
from arena.ranking.standings import Standings
from arena.settings.field import check_field
from arena.settings.model import Settings
from arena.settings.values import reading
from arena.store.folder import Folder
from arena.store.store import Store
from arena.store.versions import all_versions
from arena.text import count

State = Literal["running", "finished", "stopped"]
BY_THE_ORGANISER = "was taken out by the organiser"  # a reason for a withdrawal


def hash_of(seed: str) -> str:
    """It can be announced before play, since it gives nothing away."""
    return hashlib.sha256(seed.encode()).hexdigest()


class Tournament:
    """Its settings, field, schedule, state and results. `arena.competition.opening` gives one that can be changed."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.folder = store.folder
        self.settings = self._stored_settings()

    def _stored_settings(self) -> Settings:
        with reading(f"cannot read {self.folder}"):
            return Settings.from_json(self.store.row.settings, seed=self.store.row.seed)

    def follow_settings(self) -> None:
        """Another process may change a ladder's terms."""
        self.store.reload_row()
        self.settings = self._stored_settings()

    @staticmethod
    def read(folder: Folder) -> "Tournament":
        """Nothing that is done with it writes to the folder."""
        return Tournament(Store(folder))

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
    def field(self) -> list[str]:
        """The names of the bots in the schedule, in their order of entry."""
        return [entrant.name for entrant in self.store.entrants if not entrant.skipped]

    @property
    def withdrawn(self) -> dict[str, str]:
        """By name, the reason."""
        return {entrant.name: entrant.withdrawn for entrant in self.store.entrants if entrant.withdrawn}

    @property
    def schedule(self) -> Schedule:
        return schedule_of(self.settings, self.store.skipped())

    # How far it is

    @property
    def planned(self) -> int:
        """A number of matches."""
        return self.store.row.planned

    def matches_left(self) -> int:
        return max(0, self.planned - self.store.count())

    def state(self) -> State:
        if self.folder.running():
            return "running"
        return "stopped" if self.matches_left() or self.settings.ladder else "finished"

    # Its results

    def standings(self, *, complete: bool = False) -> Standings:
        """A large ladder's may be behind, unless they are asked for `complete`."""
        return self._as_shown(read_standings(self.store, complete=complete))

    def refresh_standings(self, *, rebuild: bool = False, pause: Pause = no_pause) -> Standings:
        """Work them out, and keep them for readers."""
        return self._as_shown(refresh_standings(self.store, rebuild=rebuild, pause=pause))

    def _as_shown(self, rated: Standings) -> Standings:
        terms = self.settings.ladder
        if terms is None:
            return rated
        return by_name(rated, all_versions(self.store), matches_each=terms.matches_each, seats=self.settings.seats)

    def key_of(self, record: MatchRecord) -> bytes:
        """What gave a match its cards and its bots their seeds."""
        fresh = self.settings.deals == "fresh"
        return match_key(self.settings.seed, MatchId.parse(record.id), fresh, record.attempt)

    def may_show(self, played: Played) -> bool:
        """A match's cards may be shown only when no other match is still to be played on them."""
        if self.settings.deals == "fresh":
            return True
        series_size = self.settings.seats if self.settings.ladder else self.schedule.series_size
        first = played.number - played.number % series_size
        return self.store.has_all(range(first, first + series_size))

    def describe(self, covered: int) -> str:
        """A line that says what a ranking of `covered` matches rests on."""
        settings = self.settings
        matches = count(covered, "match")
        if covered < self.planned and not settings.ladder:
            matches = f"{covered:,} of {count(self.planned, 'match')}"
        return f"{matches}, {settings.seats} seats, {settings.rules.describe()}, {settings.deals} deals"

    def markdown(self, standings: Standings, view: str = "ranking") -> str:
        subtitle = f"{self.describe(standings.matches)}.\n\nThe seed's SHA-256 is `{self.seed_hash}`."
        return as_markdown(standings, self.name, subtitle, view)

    # Changing it

    def check_no_ladder(self, instead: str) -> None:
        if self.settings.ladder:
            raise InputError(f"{self.folder} is a ladder; use `arena ladder {instead}`")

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
        check_field(self.settings, self.store.skipped())
        self.set_rounds(self.settings.rounds)

    def withdraw(self, name: str, reason: str) -> None:
        """The bot forfeits its remaining matches. `reason` follows the word "it"."""
        self.store.update_entrant(name, withdrawn=reason)

    def end_early(self) -> None:
        """The matches that are stored are all that it will have."""
        self.store.update(planned=self.store.count())

    def check_publishable(self) -> None:
        if self.settings.ladder:
            raise InputError(f"{self.folder} is a ladder, which can always go on, so its seed must stay secret")
        if self.matches_left():
            raise InputError(f"{self.folder} is not finished, so its seed must stay secret; resume it first")

    def publish_seed(self) -> None:
        """From now on it cannot be extended, since anyone could work out its cards."""
        self.check_publishable()
        self.store.update(seed_published=True)
