"""Tables whose matches are not over, so that a server that starts again can take them up."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from pydantic import BaseModel

from arena.game.record import Fault
from arena.system.files import write_whole
from arena.system.locks import lock

log = logging.getLogger(__name__)

_MARKER = ".arena-tables"  # keeps them out of the copy of a bot in whose folder they lie


class KeptSeat(BaseModel):
    name: str
    bot: str = ""  # or else a guest
    guest: str = ""
    has_seen_the_match: bool = False
    missed_vote_in: int = 0  # the number of a deal
    seconds_left: float | None = None  # for the move that the guest was being asked


class KeptTable(BaseModel):
    id: str
    rules: dict[str, Any]
    move_s: float
    seats: list[KeptSeat | None]
    key: str  # in hex. The cards follow from it, so only the file's owner may read it.
    turns: list[tuple[int, str]] = []  # each seat and move, without the opening bids
    fault: Fault | None = None  # that ended a match whose record could not be saved yet


class OpenTables:
    """A server locks each table that it has, so that a second one in the same folder leaves it alone."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "tables" / "open"
        self._locks: dict[str, IO[str]] = {}

    def _take(self, table_id: str) -> bool:
        if table_id not in self._locks:
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder.parent / _MARKER).touch()
            file = (self._folder / f"{table_id}.lock").open("a")
            if not lock(file, patience_s=0):
                file.close()
                return False
            self._locks[table_id] = file
        return True

    def take_up(self) -> Iterator[KeptTable]:
        for file in sorted(self._folder.glob("*.json")):
            try:
                if self._take(file.stem):
                    yield KeptTable.model_validate_json(file.read_bytes())
            except (OSError, ValueError) as error:
                log.warning("The table in %s cannot be taken up: %s", file, error)

    def keep(self, table: KeptTable) -> None:
        with suppress(OSError):  # play goes on; the host is told if its record cannot be saved either
            self._take(table.id)
            write_whole(self._folder / f"{table.id}.json", table.model_dump_json().encode(), mode=0o600)

    def drop(self, table_id: str) -> None:
        if held := self._locks.pop(table_id, None):
            with suppress(OSError), held:
                (self._folder / f"{table_id}.json").unlink(missing_ok=True)
            with suppress(OSError):
                (self._folder / f"{table_id}.lock").unlink()
