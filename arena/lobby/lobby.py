"""The open tables, and the limits on them."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from arena.errors import InputError
from arena.game.rules import Rules
from arena.lobby.archive import Archive
from arena.lobby.table import Table
from arena.process.program import Program
from arena.progress import Report
from arena.referee.links.host import BotHost, open_host
from arena.system.cores import cores

MAX_TABLES = 20
MAX_TABLES_PER_GUEST = 3
SEAT_KEPT_S = 300.0  # before the match: a phone drops the connection while its owner sends the link to a friend
WAITING_S = 1800.0  # how long a table stays open with a free seat
OVER_S = 300.0  # how long it stays after its match
_TIDY_EVERY_S = 1.0


class Lobby:
    def __init__(self, host: BotHost, bots: Mapping[str, Program], home: Path, pace: float, report: Report) -> None:
        self.bots = bots
        self.home = home
        self.tables: dict[str, Table] = {}
        self._host = host
        self._pace = pace
        self._report = report
        self._archive = Archive(home, report)

    def _live(self) -> list[Table]:
        return [table for table in self.tables.values() if not table.record and not table.closed]

    def listed(self, guest: str) -> list[Table]:
        """Those with a free seat, and the guest's own."""
        return [table for table in self._live() if not table.match or table.seat_of(guest) is not None]

    def _check_room(self, guest: str) -> None:
        own_tables = [table for table in self._live() if table.seat_of(guest) is not None]
        if len(own_tables) >= MAX_TABLES_PER_GUEST:
            raise InputError(f"you already sit at {MAX_TABLES_PER_GUEST} tables; finish or leave one first")

    def _program(self, bot: str) -> Program:
        if bot not in self.bots:
            raise InputError("there is no such bot here")
        return self.bots[bot]

    def open(
        self, guest: str, name: str, rules: Rules, seats: int, move_s: float, bots: Sequence[str], intent: str = ""
    ) -> Table:
        """Requests with the same `intent` are one request that was sent again, and open one table."""
        for table in self.tables.values():
            if (guest, intent) in table.intents:
                return table
        if len(self._live()) >= MAX_TABLES:
            raise InputError(f"all {MAX_TABLES} tables are taken; try again in a while")
        if len(bots) >= seats:
            raise InputError("there are more bots than free seats")
        self._check_room(guest)
        programs = [self._program(bot) for bot in bots]
        table = Table(
            rules, seats, move_s, host=self._host, pace=self._pace, archive=self._archive, report=self._report
        )
        if intent:
            table.intents.add((guest, intent))
        self.tables[table.id] = table
        table.seat_guest(guest, name)
        for bot, program in zip(bots, programs, strict=True):
            table.seat_bot(bot, program)
        return table

    def join(self, table: Table, guest: str, name: str) -> None:
        if table.seat_of(guest) is None:
            self._check_room(guest)
            table.seat_guest(guest, name)

    def add_bot(self, table: Table, guest: str, bot: str, intent: str = "") -> None:
        if (guest, intent) in table.intents:
            return
        table.seat_bot(bot, self._program(bot))
        if intent:
            table.intents.add((guest, intent))

    async def close(self) -> None:
        self._archive.try_again()
        await asyncio.gather(*(table.close() for table in self.tables.values()))

    async def tidy(self) -> None:
        self._archive.try_again()
        for table in list(self.tables.values()):
            _unseat_absent_guests(table)
            if _has_expired(table):
                del self.tables[table.id]
                await table.close()


def _unseat_absent_guests(table: Table) -> None:
    if table.match:
        return  # a guest may come back for as long as their clock runs
    for seat, person in table.people.items():
        if person.away_s() > SEAT_KEPT_S:
            table.leave(seat)


def _has_expired(table: Table) -> bool:
    if table.closed:
        return True
    age_s = time.monotonic() - table.since
    if table.record:
        return age_s > OVER_S
    return not table.match and age_s > WAITING_S


@asynccontextmanager
async def open_lobby(bots: Mapping[str, Program], home: Path, pace: float, report: Report) -> AsyncIterator[Lobby]:
    async with open_host(cores=cores()) as host:
        lobby = Lobby(host, bots, home, pace, report)

        async def keep_tidy() -> None:
            while True:
                await asyncio.sleep(_TIDY_EVERY_S)
                await lobby.tidy()

        tidying = asyncio.create_task(keep_tidy())
        try:
            yield lobby
        finally:
            tidying.cancel()
            await lobby.close()
