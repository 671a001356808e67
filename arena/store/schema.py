"""The schema. Every change needs a migration, and a stored tournament under tests/store/fixtures."""

import secrets
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, Index, false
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
    attempts: int = 0  # each number deals new cards: for a heat with remote bots, or after a ladder's restore
    seed_published: bool = False
    organiser_hash: str | None = None  # of the token for a ladder's organiser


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
    deals: bytes  # see arena.game.deal_bytes


class SeatRow(SQLModel, table=True):
    """An index of the matches by bot, so that a bot's list is read without a scan."""

    __tablename__ = "seat"
    __table_args__ = (Index("ix_seat_result", "entrant", "result", "number"), {"sqlite_with_rowid": False})

    entrant: int = Field(foreign_key="entrant.id", primary_key=True)
    number: int = Field(sa_type=BigInteger, foreign_key="match.number", primary_key=True)
    result: str  # "won", "lost", "forfeited", or "void" when another bot forfeited


class NotesRow(SQLModel, table=True):
    """Apart from their match, so that nothing which reads matches can show them by mistake."""

    __tablename__ = "notes"

    number: int = Field(sa_type=BigInteger, foreign_key="match.number", primary_key=True)
    packed: bytes  # see `pack_notes`


# The rest are empty, except on a ladder. There each entrant is one version of a name.


class Author(SQLModel, table=True):
    """A public name on a ladder."""

    id: int = Field(default=None, primary_key=True)
    name: str
    folded_name: str = Field(unique=True)  # names that differ only in their letter case are one
    playing: int | None = Field(default=None, foreign_key="entrant.id")  # its current version
    withdrawn: bool = False  # by the organiser
    is_invited: bool = Field(default=False, sa_column_kwargs={"server_default": false()})  # it has had people
    wanted_name: str | None = None  # see `arena.ladder.renaming`
    is_forgotten: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    # Random, since after a restore an id can go to somebody else. It is empty for an author from schema 2.
    key: str = Field(default_factory=lambda: secrets.token_hex(8), sa_column_kwargs={"server_default": ""})
    closes: datetime | None = None  # in UTC: its own deadline, which counts if it is later than the ladder's


class PersonRow(SQLModel, table=True):
    """Somebody behind a name. Only the organiser may see this."""

    __tablename__ = "person"

    id: int = Field(default=None, primary_key=True)
    author: int = Field(foreign_key="author.id")
    full_name: str
    details: dict[str, str] = Field(default_factory=dict, sa_type=JSON)  # their row in a roster, by heading
    team: str = ""  # as the roster calls it
    token_hash: str | None = Field(default=None, unique=True)  # None until they are invited


class Upload(SQLModel, table=True):
    """A bot that was handed in, or a wish to go back to an earlier version."""

    id: int = Field(default=None, primary_key=True)  # in the order of arrival
    author: int = Field(foreign_key="author.id", index=True)
    arrived: datetime  # in UTC
    by_organiser: bool
    kind: str  # "sample", "file" or "folder", as in a `Source`
    file_name: str  # or the sample's name
    key: str  # names its places in uploads/, bots/ and builds/
    state: str = Field(index=True)  # see `UploadState`
    outcome: str = ""  # one line for its author
    evidence: str = ""  # the build's output, or the failing position
    version: int | None = Field(default=None, foreign_key="entrant.id")  # what it became, if it was accepted
    is_trial: bool = Field(default=False, sa_column_kwargs={"server_default": false()})  # it never becomes a version


class VersionRow(SQLModel, table=True):
    __tablename__ = "version"
    __table_args__ = (Index("ix_version_number", "author", "number", unique=True),)

    entrant: int = Field(foreign_key="entrant.id", primary_key=True)
    author: int = Field(foreign_key="author.id")
    number: int  # from 1, for each name
    upload: int = Field(foreign_key="upload.id")  # the one that brought its files
    accepted: datetime  # in UTC
    # What its last check found, and under what it was built:
    start_s: float = Field(default=0.0, sa_column_kwargs={"server_default": "0"})
    decision_s: float = Field(default=0.0, sa_column_kwargs={"server_default": "0"})
    build_network: bool = Field(default=False, sa_column_kwargs={"server_default": false()})


class Draw(SQLModel, table=True):
    """A round of tables. It is stored before it is played, so that a kill loses none and none is drawn again."""

    round: int = Field(primary_key=True)  # from 1
    first_match: int = Field(sa_type=BigInteger)  # its number; the others follow it, table by table
    tables: list[list[int]] = Field(sa_type=JSON)  # entrants' ids, clockwise
