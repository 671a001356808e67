"""The schema. Every change needs a migration, and a stored tournament under tests/store/fixtures."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, Index
from sqlmodel import Field, SQLModel

TABLES = SQLModel.metadata  # each class below adds itself


class TournamentRow(SQLModel, table=True):
    """There is only one."""

    __tablename__ = "tournament"

    id: int = Field(default=1, primary_key=True)
    name: str
    created: datetime
    seed: str
    seats: int
    rules: dict[str, Any] = Field(sa_type=JSON)
    settings: dict[str, Any] = Field(sa_type=JSON)  # see arena.settings.model
    planned: int = Field(sa_type=BigInteger)  # matches
    attempts: int = 0  # heats started with remote bots; each deals new cards
    seed_published: bool = False


class Entrant(SQLModel, table=True):
    """A bot's place in the field."""

    id: int = Field(primary_key=True)  # the order of entry, from 0
    name: str = Field(unique=True)
    content_hash: str = ""
    files: dict[str, str] = Field(default_factory=dict, sa_type=JSON)  # hashes of those that a bare command names
    token: str | None = None  # of a remote bot
    withdrawn: str | None = None  # why it was withdrawn during play
    skipped: str | None = None  # why it was left out of the schedule


class MatchRow(SQLModel, table=True):
    """Appended, never changed. Lists run by seat."""

    __tablename__ = "match"
    __table_args__ = (Index("ix_match_end", "end", "number"),)

    arrival: int | None = Field(default=None, primary_key=True)  # from 1 with no gaps, so the highest is the count
    number: int = Field(sa_type=BigInteger, unique=True)  # its place in the schedule
    id: str = Field(unique=True)
    series: str
    attempt: int
    seats: list[int] = Field(sa_type=JSON)  # entrants' ids
    totals: list[int] = Field(sa_type=JSON)
    places: list[int] = Field(sa_type=JSON)
    end: str
    fault: dict[str, Any] | None = Field(sa_type=JSON)
    times: list[list[float]] = Field(sa_type=JSON)  # the fields of a ThinkTime
    evidence: dict[str, Any] | None = Field(sa_type=JSON)
    deals: bytes  # see arena.game.packing


class SeatRow(SQLModel, table=True):
    """An index of the matches by bot, so that a bot's list is read without a scan."""

    __tablename__ = "seat"
    __table_args__ = (Index("ix_seat_result", "entrant", "result", "number"), {"sqlite_with_rowid": False})

    entrant: int = Field(foreign_key="entrant.id", primary_key=True)
    number: int = Field(sa_type=BigInteger, foreign_key="match.number", primary_key=True)
    result: str  # "won", "lost", "forfeited", or "void" when another bot forfeited
