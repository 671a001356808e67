"""Reads and writes one tournament."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from types import TracebackType
from typing import Any, Literal, Self

from sqlalchemy import event, func, insert, select, update
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, col

from arena import __version__
from arena.errors import ArenaError, InputError, suggest
from arena.game.played import Evidence, Played, ThinkTime
from arena.game.record import Fault, MatchRecord
from arena.game.rules import Rules
from arena.game.view import End
from arena.store.database import migrate, open_engine
from arena.store.folder import Folder
from arena.store.tables import Entrant, Seat, StoredMatch, Tournament

Result = Literal["won", "lost", "forfeited", "void"]
_CHUNK = 500  # rows read at a time, so that memory stays flat and no read holds up the log
_ARRIVAL, _NUMBER = col(StoredMatch.arrival), col(StoredMatch.number)


class StoreError(ArenaError):
    """The database cannot be read or written."""


def result_of(record: MatchRecord, seat: int) -> Result:
    if record.fault:
        return "forfeited" if record.fault.seat == seat else "void"
    return "won" if record.places[seat] == 1 else "lost"


class Store:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        try:
            self._engine = open_engine(folder.database)
        except DBAPIError as error:
            raise StoreError(f"cannot open {folder.database} as a tournament: {error.orig}") from None
        event.listen(self._engine, "handle_error", self._explain)
        self._load()

    @staticmethod
    def create(folder: Folder, tournament: Tournament, entrants: Sequence[Entrant]) -> "Store":
        """The database appears whole or not at all. It holds the seed, so only its owner may read it."""
        draft = folder.path / ".draft.db"
        os.close(os.open(draft, os.O_CREAT, 0o600))
        try:
            migrate(draft)
            engine = open_engine(draft)
            with Session(engine) as session, session.begin():
                session.add_all([tournament, *entrants])
            engine.dispose()
        except DBAPIError as error:
            raise StoreError(f"cannot write in {folder}: {error.orig}; is the disk full?") from None
        draft.rename(folder.database)
        return Store(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, _error: object, _trace: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    def _explain(self, context: Any) -> None:
        cause = context.original_exception
        if isinstance(cause, Exception):
            hint = "; free some disk space" if "disk" in str(cause) and "malformed" not in str(cause) else ""
            raise StoreError(f"cannot use {self.folder.database}: {cause}{hint}")

    def _load(self) -> None:
        with Session(self._engine) as session:
            self.tournament = session.get_one(Tournament, 1)
            self.entrants = list(session.scalars(select(Entrant).order_by(col(Entrant.id))))
        self.rules = Rules(**self.tournament.rules)
        self.names = [entrant.name for entrant in self.entrants]
        self._ids = {name: index for index, name in enumerate(self.names)}

    def entrant(self, name: str) -> Entrant:
        for entrant in self.entrants:
            if entrant.name.casefold() == name.casefold():
                return entrant
        raise InputError(f"{self.folder} has no bot named {name!r}; {suggest(name, self.names)}")

    def skipped(self) -> frozenset[str]:
        return frozenset(entrant.name for entrant in self.entrants if entrant.skipped)

    def stamp(self) -> str:
        """Derived figures hold only for the tournament, the field and the version of Arena that made them."""
        return f"{__version__} {self.tournament.created.isoformat()} {sorted(self.skipped())}"

    def update(self, **values: object) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(Tournament).values(**values))
        self._load()

    def update_entrant(self, name: str, /, **values: object) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(Entrant).where(col(Entrant.name) == name).values(**values))
        self._load()

    def add(self, matches: Sequence[Played]) -> None:
        """Each match is stored whole or not at all. One that is already there is ignored."""
        for start in range(0, len(matches), _CHUNK):
            new = {played.number: played for played in matches[start : start + _CHUNK]}
            with self._engine.begin() as connection:
                for number in connection.scalars(select(_NUMBER).where(_NUMBER.in_(new))):
                    del new[number]
                if new:
                    connection.execute(insert(StoredMatch), [self._row(played) for played in new.values()])
                    seats = [
                        {"entrant": self._ids[name], "number": number, "result": result_of(played.record, seat)}
                        for number, played in new.items()
                        for seat, name in enumerate(played.record.seats)
                    ]
                    connection.execute(insert(Seat), seats)

    def _row(self, played: Played) -> dict[str, object]:
        record = played.record
        return {
            "number": played.number,
            "id": record.id,
            "series": record.series,
            "attempt": record.attempt,
            "seats": [self._ids[name] for name in record.seats],
            "totals": record.totals,
            "places": record.places,
            "end": record.end.value,
            "fault": record.fault and asdict(record.fault),
            "times": [[time.decisions, round(time.seconds, 6), round(time.longest, 6)] for time in played.times],
            "evidence": played.evidence and asdict(played.evidence),
            "deals": record.packed,
        }

    def _played(self, row: Any) -> Played:
        fault = Fault.from_json(row.fault)
        names = tuple(self.names[index] for index in row.seats)
        outcome = (tuple(row.totals), tuple(row.places), End(row.end), fault)
        record = MatchRecord(row.id, row.series, self.rules, names, row.deals, *outcome, row.attempt)
        times = tuple(ThinkTime(*time) for time in row.times)
        return Played(row.number, record, times, row.evidence and Evidence(**row.evidence))

    def _rows(self, query: Any) -> Sequence[Any]:
        with self._engine.connect() as connection:
            return connection.execute(query).all()

    def count(self) -> int:
        return int(self._rows(select(func.max(_ARRIVAL)))[0][0] or 0)

    def state(self) -> Literal["running", "finished", "stopped"]:
        if self.folder.running():
            return "running"
        return "finished" if self.count() >= self.tournament.planned else "stopped"

    def numbers(self) -> Iterator[int]:
        """The stored matches' places in the schedule, ascending."""
        last = -1
        while rows := self._rows(select(_NUMBER).where(last < _NUMBER).order_by(_NUMBER).limit(20 * _CHUNK)):
            yield from (row.number for row in rows)
            last = rows[-1].number

    def has_all(self, numbers: range) -> bool:
        return bool(
            self._rows(select(func.count()).where(_NUMBER.between(numbers[0], numbers[-1])))[0][0] == len(numbers)
        )

    def arrivals(self, after: int, until: int) -> Iterator[Played]:
        """In the order stored, so that derived figures can be brought up to date."""
        for start in range(after, until, _CHUNK):
            query = select(StoredMatch).where(_ARRIVAL.between(start + 1, min(start + _CHUNK, until)))
            yield from map(self._played, self._rows(query.order_by(_ARRIVAL)))

    def page(
        self,
        size: int,
        beyond: int | None = None,
        back: bool = False,
        bot: str | None = None,
        result: Result | None = None,
    ) -> list[Played]:
        """The next matches past the number `beyond`, in schedule order or against it, by an index.

        Without a bot, the only result to filter by is "forfeited".
        """
        query, number = select(StoredMatch), _NUMBER
        if bot is not None:
            number = col(Seat.number)
            query = query.join(Seat, number == _NUMBER).where(col(Seat.entrant) == self.entrant(bot).id)
            query = query.where(col(Seat.result) == result) if result else query
        elif result == "forfeited":
            query = query.where(col(StoredMatch.end) == End.FORFEIT.value)
        if beyond is not None:
            query = query.where(number < beyond if back else number > beyond)
        return list(map(self._played, self._rows(query.order_by(number.desc() if back else number).limit(size))))

    def matches(self, bot: str | None = None, result: Result | None = None) -> Iterator[Played]:
        """In schedule order."""
        last = None
        while page := self.page(_CHUNK, last, bot=bot, result=result):
            yield from page
            last = page[-1].number

    def match(self, match_id: str) -> Played:
        rows = self._rows(select(StoredMatch).where(col(StoredMatch.id) == match_id.strip().lower()))
        if not rows:
            raise InputError(f"{self.folder} has no match {match_id!r}; `arena match list` shows the ids")
        return self._played(rows[0])
