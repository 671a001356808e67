"""Reads and writes the database of one tournament."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Self

from sqlalchemy import ExceptionContext, event, func, insert, select, update
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, col

from arena.errors import FromNewerArena, InputError, suggest
from arena.game.notes import Note
from arena.game.played import Played
from arena.game.rules import Rules, UnknownSwitch
from arena.game.view import End
from arena.store.database import StoreError, create_tables, open_a_copy, open_to_read, open_to_write
from arena.store.folder import Folder
from arena.store.rows import DamagedRow, Result, match_row, pack_notes, played_from, seat_rows, unpack_notes
from arena.store.schema import Entrant, MatchRow, NotesRow, SeatRow, TournamentRow
from arena.text import count

_CHUNK = 500  # matches read at a time, so that memory stays flat and no read holds up the log
_NUMBERS_CHUNK = 10_000
_DAMAGED_NAMED = 20
_ARRIVAL = col(MatchRow.arrival)
_NUMBER = col(MatchRow.number)


class DamagedMatch(StoreError):
    def __init__(self, match_id: str, message: str) -> None:
        super().__init__(message)
        self.match_id = match_id


def _explain(folder: Folder, context: ExceptionContext) -> None:
    cause = context.original_exception
    if isinstance(cause, Exception):
        raise StoreError.because(cause, f"cannot use {folder.database}", folder.path)


class Store:
    def __init__(self, folder: Folder, *, writable: bool = False, frozen: bool = False) -> None:
        """Whoever writes must hold the folder's lock, except to change a ladder's names and uploads.

        If `frozen`, it stays as it is now, whatever a run adds.
        """
        self.folder = folder
        self.damaged: set[str] = set()  # the ids of the matches that could not be read so far
        open_engine = open_to_write if writable else open_a_copy if frozen and folder.running() else open_to_read
        try:
            self._engine = open_engine(folder.database)
        except DBAPIError as error:
            raise StoreError.because(
                error.orig, f"cannot open {folder.database} as a tournament", folder.path
            ) from None
        # Not a method: SQLAlchemy's caches keep the listeners of the last 150 engines, and would keep their stores.
        event.listen(self._engine, "handle_error", partial(_explain, folder))
        self.reload()

    @staticmethod
    def create(folder: Folder, row: TournamentRow, entrants: Sequence[Entrant]) -> "Store":
        """The database appears whole or not at all. It holds the seed, so only its owner may read it."""
        draft = folder.draft_database
        os.close(os.open(draft, os.O_CREAT, 0o600))
        try:
            create_tables(draft)
            engine = open_to_write(draft)
            with Session(engine) as session, session.begin():
                session.add_all([row, *entrants])
            engine.dispose()
        except DBAPIError as error:
            raise StoreError.because(error.orig, f"cannot write in {folder}", folder.path) from None
        draft.rename(folder.database)
        return Store(folder, writable=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with Session(self._engine) as session:
            yield session

    @contextmanager
    def changing(self) -> Iterator[Session]:
        """One transaction. Other writers wait from its start, so what it reads stays true."""
        with self.folder.turn_to_commit(), Session(self._engine, expire_on_commit=False) as session, session.begin():
            session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield session

    def wipe_free_pages(self) -> None:
        """SQLite leaves what was deleted in the file and in its log, until both are written anew."""
        with self.folder.turn_to_commit(), self._engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            is_busy, *_ = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()
        if is_busy:
            raise StoreError(f"{self.folder.database} keeps old pages until its readers have gone; stop the server")

    def reload(self) -> None:
        """Read the tournament's row and its entrants again. On a ladder, other processes add entrants."""
        self.reload_row()
        with self.reading() as session:
            self.entrants = list(session.scalars(select(Entrant).order_by(col(Entrant.id))))
        self.names = [entrant.name for entrant in self.entrants]

    def reload_row(self) -> None:
        with self.reading() as session:
            row = session.get(TournamentRow, 1)
        if row is None or not isinstance(row.rules, dict) or not isinstance(row.settings, dict):
            raise StoreError(f"{self.folder.database} is damaged: its rules and settings cannot be read")
        self.row = row
        try:
            self.rules = Rules.from_json(self.row.rules)
        except ValueError as error:
            kind = FromNewerArena if isinstance(error, UnknownSwitch) else InputError
            raise kind(f"cannot read {self.folder}: {error}") from None

    # The tournament and its entrants

    def entrant(self, name: str) -> Entrant:
        for entrant in self.entrants:
            if entrant.name.casefold() == name.casefold():
                return entrant
        raise InputError(f"{self.folder} has no bot named {name!r}; {suggest(name, self.names)}")

    @property
    def field(self) -> list[str]:
        """The names of the entrants that are ranked, in their order of entry."""
        return [entrant.name for entrant in self.entrants if not entrant.skipped]

    def skipped(self) -> frozenset[str]:
        return frozenset(entrant.name for entrant in self.entrants if entrant.skipped)

    def stamp(self) -> str:
        """What tells this competition, with this field, from any other."""
        return f"{self.row.created.isoformat()} {sorted(self.skipped())}"

    def update(self, **values: object) -> None:
        with self.changing() as session:
            session.execute(update(TournamentRow).values(**values))
        self.reload()

    def change_settings(self, change: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        with self.changing() as session:
            row = session.get_one(TournamentRow, 1)
            row.settings = change(row.settings)

    def update_entrant(self, name: str, /, **values: object) -> None:
        with self.changing() as session:
            session.execute(update(Entrant).where(col(Entrant.name) == name).values(**values))
        self.reload()

    # Its matches

    def add(self, matches: Sequence[Played]) -> None:
        """Each match is stored whole or not at all. One that is already there is ignored."""
        for start in range(0, len(matches), _CHUNK):
            self._add_chunk(matches[start : start + _CHUNK])

    def _add_chunk(self, matches: Sequence[Played]) -> None:
        entrant_ids = {entrant.name: entrant.id for entrant in self.entrants}
        by_number = {played.number: played for played in matches}
        with self.changing() as session:
            connection = session.connection()
            stored = set(connection.scalars(select(_NUMBER).where(_NUMBER.in_(by_number))))
            new = [played for number, played in by_number.items() if number not in stored]
            if new:
                connection.execute(insert(MatchRow), [match_row(played, entrant_ids) for played in new])
                connection.execute(insert(SeatRow), [row for played in new for row in seat_rows(played, entrant_ids)])
            if notes := [
                {"number": played.number, "packed": pack_notes(played.notes)} for played in new if played.notes
            ]:
                connection.execute(insert(NotesRow), notes)

    def _rows(self, query: Any) -> Sequence[Any]:
        with self._engine.connect() as connection:
            return connection.execute(query).all()

    def _number_from(self, query: Any) -> int:
        with self._engine.connect() as connection:
            return connection.scalar(query) or 0

    def meet_new_entrants(self) -> None:
        """A match that has just been read may seat a version that a ladder accepted after this store was opened."""
        if self._number_from(select(func.max(col(Entrant.id)))) >= len(self.names):
            self.reload()

    def _whole_matches(self, rows: Sequence[Any], damaged: set[str]) -> list[Played]:
        """A damaged match is left out, and its id is added to `damaged`."""
        self.meet_new_entrants()
        matches = []
        for row in rows:
            try:
                matches.append(played_from(row, self.names, self.rules))
            except DamagedRow:
                damaged.add(row.id)
        return matches

    def check_none_damaged(self) -> None:
        """For when all that could be read has been delivered."""
        if self.damaged:
            raise StoreError(f"{self.folder}: {damage_note(self.damaged)} A backup may hold what is missing.")

    def count(self) -> int:
        return self._number_from(select(func.max(_ARRIVAL)))

    def count_fitting(self, *, bot: str | None, result: Result | None) -> int:
        """How many matches `page` would go through with this filter."""
        if bot is not None:
            query = select(func.count()).where(col(SeatRow.entrant) == self.entrant(bot).id)
            if result:
                query = query.where(col(SeatRow.result) == result)
            return self._number_from(query)
        if result == "forfeited":
            return self._number_from(select(func.count()).where(col(MatchRow.end) == End.FORFEIT.value))
        return self.count()

    def numbers(self) -> Iterator[int]:
        """The stored matches' places in the schedule, ascending."""
        last = -1
        while rows := self._rows(select(_NUMBER).where(last < _NUMBER).order_by(_NUMBER).limit(_NUMBERS_CHUNK)):
            yield from (row.number for row in rows)
            last = rows[-1].number

    def has_all(self, numbers: range) -> bool:
        return len(self.stored_among(numbers)) == len(numbers)

    def stored_among(self, numbers: range) -> set[int]:
        return {row.number for row in self._rows(select(_NUMBER).where(_NUMBER.between(numbers[0], numbers[-1])))}

    def arrivals(self, after: int, until: int, damaged: set[str]) -> Iterator[Played]:
        """In the order stored, so that derived figures can be brought up to date. `damaged` gains those left out."""
        for start in range(after, until, _CHUNK):
            in_chunk = _ARRIVAL.between(start + 1, min(start + _CHUNK, until))
            rows = self._rows(select(MatchRow).where(in_chunk).order_by(_ARRIVAL))
            yield from self._whole_matches(rows, damaged)

    def page(
        self,
        size: int,
        *,
        beyond: int | None = None,
        back: bool = False,
        bot: str | None = None,
        result: Result | None = None,
    ) -> list[Played]:
        """The next matches past the number `beyond`, in schedule order or against it, by an index.

        Without a bot, the only result to filter by is "forfeited".
        """
        rows = self._page_of_rows(size, beyond=beyond, back=back, bot=bot, result=result)
        return self._whole_matches(rows, self.damaged)

    def _page_of_rows(
        self, size: int, *, beyond: int | None, back: bool, bot: str | None, result: Result | None
    ) -> Sequence[Any]:
        query = select(MatchRow)
        number = _NUMBER
        if bot is not None:
            number = col(SeatRow.number)  # so that SQLite walks the bot's own index
            query = query.join(SeatRow, number == _NUMBER).where(col(SeatRow.entrant) == self.entrant(bot).id)
            if result:
                query = query.where(col(SeatRow.result) == result)
        elif result == "forfeited":
            query = query.where(col(MatchRow.end) == End.FORFEIT.value)
        if beyond is not None:
            query = query.where(number < beyond if back else number > beyond)
        order = number.desc() if back else number.asc()
        return self._rows(query.order_by(order).limit(size))

    def matches(self, bot: str | None = None, result: Result | None = None, *, back: bool = False) -> Iterator[Played]:
        """In schedule order, or against it."""
        last = None
        while rows := self._page_of_rows(_CHUNK, beyond=last, back=back, bot=bot, result=result):
            yield from self._whole_matches(rows, self.damaged)
            last = rows[-1].number

    def match(self, match_id: str) -> Played:
        rows = self._rows(select(MatchRow).where(col(MatchRow.id) == match_id.strip().lower()))
        if not rows:
            raise InputError(f"{self.folder} has no match {match_id!r}; `arena match list` shows the ids")
        self.meet_new_entrants()
        try:
            return played_from(rows[0], self.names, self.rules)
        except DamagedRow as error:
            raise DamagedMatch(rows[0].id, f"the match {rows[0].id} in {self.folder} is damaged: {error}") from None

    def notes(self, played: Played) -> list[Note]:
        """Of all its seats. They are for the organiser and each bot's own author alone."""
        rows = self._rows(select(col(NotesRow.packed)).where(col(NotesRow.number) == played.number))
        try:
            return unpack_notes(rows[0].packed) if rows else []
        except DamagedRow:
            self.damaged.add(played.record.id)
            return []


def damage_note(match_ids: Collection[str]) -> str:
    named = ", ".join(sorted(match_ids)[:_DAMAGED_NAMED])
    if len(match_ids) > _DAMAGED_NAMED:
        named += f" and {len(match_ids) - _DAMAGED_NAMED:,} more"
    return f"Left out, since the database is damaged there: {count(len(match_ids), 'match')} ({named})."
