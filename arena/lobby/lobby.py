"""The open tables, and the limits on them."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from arena.errors import InputError
from arena.game.rules import Rules
from arena.launcher.process import cores
from arena.launcher.program import Program
from arena.lobby.table import Table
from arena.referee.venue import Venue, open_venue
from arena.store.table_matches import keep_match

MOST_TABLES, TABLES_A_GUEST = 20, 3
ABANDONED_S = 60.0  # with no guest connected
SEAT_KEPT_S = 300.0  # before the match: a phone drops the connection while its owner sends the link to a friend
WAITING_S, OVER_S = 1800.0, 300.0  # how long a table stays unfilled, and after its match


class Lobby:
    def __init__(self, venue: Venue, bots: Mapping[str, Program], home: Path, pace: float) -> None:
        self.bots, self.home = bots, home
        self.tables: dict[str, Table] = {}
        self._venue, self._pace = venue, pace

    def _live(self) -> list[Table]:
        return [table for table in self.tables.values() if not table.record and not table.closed]

    def listed(self, guest: str) -> list[Table]:
        """Those with a free seat, and the guest's own."""
        return [table for table in self._live() if not table.match or table.seat_of(guest) is not None]

    def _check_room(self, guest: str) -> None:
        if sum(table.seat_of(guest) is not None for table in self._live()) >= TABLES_A_GUEST:
            raise InputError(f"you already sit at {TABLES_A_GUEST} tables; finish or leave one first")

    def _program(self, bot: str) -> Program:
        if bot not in self.bots:
            raise InputError("there is no such bot here")
        return self.bots[bot]

    def open(self, guest: str, name: str, rules: Rules, seats: int, move_s: float, bots: Sequence[str]) -> Table:
        if len(self._live()) >= MOST_TABLES:
            raise InputError(f"all {MOST_TABLES} tables are taken; try again in a while")
        if len(bots) >= seats:
            raise InputError("there are more bots than free seats")
        self._check_room(guest)
        programs = list(map(self._program, bots))
        table = Table(rules, seats, move_s, self._venue, self._pace, partial(keep_match, self.home))
        self.tables[table.id] = table
        table.seat_guest(guest, name)
        for bot, program in zip(bots, programs, strict=True):
            table.seat_bot(bot, program)
        return table

    def join(self, table: Table, guest: str, name: str) -> None:
        if table.seat_of(guest) is None:
            self._check_room(guest)
            table.seat_guest(guest, name)

    def add_bot(self, table: Table, bot: str) -> None:
        table.seat_bot(bot, self._program(bot))

    async def close(self) -> None:
        await asyncio.gather(*(table.close() for table in self.tables.values()))

    async def tidy(self) -> None:
        for table in list(self.tables.values()):
            patience = ABANDONED_S if table.match else SEAT_KEPT_S
            gone = [seat for seat, person in table.people.items() if person.away_s() > patience]
            if not table.match or len(gone) == len(table.people):
                for seat in gone:
                    table.leave(seat, "abandoned the table")
            age = time.monotonic() - table.since
            if table.closed or (table.record and age > OVER_S) or (not table.match and age > WAITING_S):
                await self.tables.pop(table.id).close()


@asynccontextmanager
async def open_lobby(bots: Mapping[str, Program], home: Path, pace: float) -> AsyncIterator[Lobby]:
    async with open_venue(cores()) as venue:
        lobby = Lobby(venue, bots, home, pace)

        async def keep_tidy() -> None:
            while True:
                await asyncio.sleep(1)
                await lobby.tidy()

        tidying = asyncio.create_task(keep_tidy())
        try:
            yield lobby
        finally:
            tidying.cancel()
            await lobby.close()
