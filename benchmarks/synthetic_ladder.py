"""A ladder with a long history, written in bulk. Its results come from TrueSkill's own model."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from arena.competition.kinds import open_ladder
from arena.game.match_id import MatchId
from arena.game.played import Played, ThinkTime
from arena.ladder.creating import create_ladder
from arena.ranking.bookmark import Bookmark
from arena.ranking.kept_ledger import StoredLedger, keep_ledger
from arena.ranking.ledger import ledger_of
from arena.ranking.update import BETA, Ints
from arena.sdk import play_match, sample_bot
from arena.settings.flags import Flags
from arena.settings.ladder import resolve_ladder
from arena.store.folder import Folder
from arena.store.rows import match_row
from arena.store.schema import Author, Entrant, Upload, VersionRow
from arena.store.states import UploadState
from arena.store.versions import label_of

SEATS = 4
_CHUNK = 50_000  # matches written at once


class SyntheticLadder:
    """The names upload in turn, at an even pace. Every match has the moves of the same single deal."""

    def __init__(self, path: Path, *, names: int, versions: int, matches: int) -> None:
        self._path = path
        self._stored = 0
        # No version ever settles, so there are always tables to draw.
        flags = Flags(sandbox=False, seats=SEATS, switches=["deal_limit=1"])
        settings = resolve_ladder(None, flags, {"matches_each": 100_000})
        create_ladder(settings, path)
        self._add_versions(names, versions)

        random = np.random.default_rng(0)
        tables = _tables(random, names, versions, series=matches // SEATS)
        rotations = [np.roll(tables, -rotation, axis=1) for rotation in range(SEATS)]
        self._bots = np.stack(rotations, axis=1).reshape(-1, SEATS)
        skills = random.normal(0, BETA, versions)
        performances = random.normal(skills[self._bots], BETA)
        self._places = (-performances).argsort(axis=1).argsort(axis=1) + 1

        record = play_match([sample_bot("greedy") for _ in range(SEATS)], rules=settings.rules, seed=0)
        times = (ThinkTime(decisions=10, seconds=0.01, longest=0.001),) * SEATS
        self._pattern = Played(0, replace(record, id="r1t1m1"), times)

    def _add_versions(self, names: int, versions: int) -> None:
        now = datetime.now(UTC)
        with open_ladder(self._path) as ladder, ladder.store.changing() as session:
            authors = [Author(id=each, name=f"name{each}", folded_name=f"name{each}") for each in range(names)]
            owners = [(each, authors[each % names], each // names + 1) for each in range(versions)]
            session.add_all(authors)
            session.add_all(Entrant(id=each, name=label_of(owner.name, number)) for each, owner, number in owners)
            session.flush()
            alike: dict[str, Any] = {"arrived": now, "by_organiser": True, "kind": "sample", "file_name": "greedy"}
            session.add_all(
                Upload(id=each, author=owner.id, key=str(each), state=UploadState.ACCEPTED, version=each, **alike)
                for each, owner, _ in owners
            )
            session.flush()
            for each, owner, number in owners:
                session.add(VersionRow(entrant=each, author=owner.id, number=number, upload=each, accepted=now))
                owner.playing = each

    def store_matches(self, *, until: int) -> None:
        with closing(sqlite3.connect(Folder(self._path).database)) as database:
            database.execute("PRAGMA synchronous = OFF")
            for start in range(self._stored, until, _CHUNK):
                with database:
                    self._insert(database, range(start, min(start + _CHUNK, until)))
            with database:
                database.execute("UPDATE tournament SET planned = ?", (until,))
        self._stored = until

    def _insert(self, database: sqlite3.Connection, numbers: range) -> None:
        """Each series is a round of its own."""
        pattern = match_row(self._pattern, dict.fromkeys(self._pattern.record.seats, 0))
        alike = (json.dumps(pattern["totals"]), pattern["end"], json.dumps(pattern["times"]), pattern["deals"])
        matches, seats, draws = [], [], []
        all_bots = self._bots[numbers.start : numbers.stop].tolist()
        all_places = self._places[numbers.start : numbers.stop].tolist()
        for number, bots, places in zip(numbers, all_bots, all_places, strict=True):
            match_id = MatchId(round=number // SEATS + 1, table=1, rotation=number % SEATS + 1)
            matches.append((number, str(match_id), match_id.series, str(bots), str(places), *alike))
            seats += [(bot, number, "won" if place == 1 else "lost") for bot, place in zip(bots, places, strict=True)]
            if match_id.rotation == 1:
                draws.append((match_id.round, number, str([bots])))
        database.executemany(
            "INSERT INTO match (number, id, series, seats, places, totals, [end], times, deals, attempt)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            matches,
        )
        database.executemany("INSERT INTO seat (entrant, number, result) VALUES (?, ?, ?)", seats)
        database.executemany("INSERT INTO draw (round, first_match, tables) VALUES (?, ?, ?)", draws)

    def keep_ledger(self) -> None:
        """As if the stored matches had been read."""
        rows = ledger_of([self._pattern], self._pattern.record.seats, SEATS).repeat(self._stored)
        numbers = np.arange(self._stored)
        rows["number"] = numbers
        rows["series"] = numbers - numbers % SEATS
        rows["round"] = numbers // SEATS + 1
        rows["bots"] = self._bots[: self._stored]
        rows["places"] = self._places[: self._stored]
        with open_ladder(self._path) as ladder:
            keep_ledger(ladder.store, StoredLedger(Bookmark.at_the_end(ladder.store), rows, damaged=[]))


def _tables(random: np.random.Generator, names: int, versions: int, *, series: int) -> Ints:
    """Each is drawn evenly from the versions that were current at its time, which are the latest `names`."""
    oldest_current = np.linspace(0, versions - names, series).round().astype(np.int64)
    seated = [random.choice(names, SEATS, replace=False) for _ in range(series)]
    return np.asarray(oldest_current[:, None] + np.array(seated))
