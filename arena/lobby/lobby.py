"""The open tables, and the limits on them."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from arena.errors import InputError
from arena.game.deal import IllegalMove
from arena.game.rules import Rules
from arena.lobby.archive import Archive
from arena.lobby.house_bots import HouseBots
from arena.lobby.table import House, Table
from arena.progress import Report
from arena.referee.links.host import open_host
from arena.store.open_tables import KeptTable, OpenTables
from arena.store.table_matches import has_match
from arena.system.cores import cores

log = logging.getLogger(__name__)

MAX_TABLES = 20
MAX_TABLES_PER_GUEST = 3
SEAT_KEPT_S = 300.0  # before the match: a phone drops the connection while its owner sends the link to a friend
WAITING_S = 1800.0  # how long a table stays open with a free seat
OVER_S = 300.0  # how long it stays after its match
_TIDY_EVERY_S = 1.0


class Lobby:
    def __init__(self, house: House, home: Path) -> None:
        self.bots = house.bots.names
        self.home = home
        self.tables: dict[str, Table] = {}
        self.without_their_bots: set[str] = set()  # the ids of kept tables, whose pages should go on trying
        self._house = house
        for kept in house.open_tables.take_up():
            self._take_up(kept)

    def _take_up(self, kept: KeptTable) -> None:
        """One that cannot be taken up stays on disk, for a server that can."""
        if has_match(self.home, kept.id):
            self._house.open_tables.drop(kept.id)
        elif missing := [seat.bot for seat in kept.seats if seat and seat.bot and seat.bot not in self.bots]:
            self.without_their_bots.add(kept.id)
            log.warning("Table %s waits for a server that offers its bot: --bot %s", kept.id, missing[0])
        else:
            try:
                self.tables[kept.id] = Table.taken_up(kept, self._house)
            except (ValueError, IllegalMove) as error:
                log.warning("Table %s cannot be taken up: %s", kept.id, error)

    def _live(self) -> list[Table]:
        return [table for table in self.tables.values() if not table.record and not table.closed]

    def listed(self, guest: str) -> list[Table]:
        """Those with a free seat, and the guest's own."""
        return [table for table in self._live() if not table.match or table.seat_of(guest) is not None]

    def _check_room(self, guest: str) -> None:
        own_tables = [table for table in self._live() if table.seat_of(guest) is not None]
        if len(own_tables) >= MAX_TABLES_PER_GUEST:
            raise InputError(f"you already sit at {MAX_TABLES_PER_GUEST} tables; finish or leave one first")

    def _check_offered(self, bots: Sequence[str]) -> None:
        if not set(bots) <= set(self.bots):
            raise InputError("there is no such bot here")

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
        self._check_offered(bots)
        table = Table(rules, seats, move_s, self._house)
        if intent:
            table.intents.add((guest, intent))
        self.tables[table.id] = table
        table.seat_guest(guest, name)
        for bot in bots:
            table.seat_bot(bot)
        return table

    def join(self, table: Table, guest: str, name: str) -> None:
        if table.seat_of(guest) is None:
            self._check_room(guest)
            table.seat_guest(guest, name)

    def add_bot(self, table: Table, guest: str, bot: str, intent: str = "") -> None:
        if (guest, intent) in table.intents:
            return
        self._check_offered([bot])
        table.seat_bot(bot)
        if intent:
            table.intents.add((guest, intent))

    async def close(self) -> None:
        self._house.archive.try_again()
        await asyncio.gather(*(table.put_away() for table in self.tables.values()))

    async def tidy(self) -> None:
        self._house.archive.try_again()
        for table in list(self.tables.values()):
            _see_to_absent_guests(table)
            table.keep()  # for its clocks
            if _has_expired(table):
                del self.tables[table.id]
                await table.close()


def _see_to_absent_guests(table: Table) -> None:
    """Once a guest has seen the match, they may come back for as long as their clock runs."""
    for seat, person in table.people.items():
        absent_s = person.awaited_s() if table.match else person.away_s()
        if absent_s > SEAT_KEPT_S and person.has_seen_the_match:
            person.has_arrived()  # or the others would wait for ever after a restart
        elif absent_s > SEAT_KEPT_S:
            table.leave(seat)


def _has_expired(table: Table) -> bool:
    if table.closed:
        return True
    age_s = time.monotonic() - table.since
    if table.record:
        return age_s > OVER_S and table.saved
    return not table.match and age_s > WAITING_S


@asynccontextmanager
async def open_lobby(bots: HouseBots, home: Path, pace: float, report: Report) -> AsyncIterator[Lobby]:
    async with open_host(cores=cores()) as host:
        archive = Archive(home, report)
        house = House(host=host, bots=bots, pace=pace, archive=archive, open_tables=OpenTables(home), report=report)
        lobby = Lobby(house, home)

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
