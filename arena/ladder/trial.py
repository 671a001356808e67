"""Plays a trial upload briefly against the house bots. Nothing of it is stored or rated."""

import secrets
import threading
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice
from statistics import fmean
from typing import NamedTuple

from arena.build.cache import Holds
from arena.build.entry import Entry, build_all
from arena.competition.ladder import Ladder
from arena.game.fixture import Fixture
from arena.game.played import Played
from arena.intake.source import Source, from_sample
from arena.pairing.schedule import RoundRobin
from arena.progress import ignore
from arena.referee.worker.messages import Event, Heat, Logged
from arena.referee.worker.process import RefereeProcess, play_once
from arena.text import count, duration, indent

_SERIES = 3
_LONGEST_S = 20.0
_LOG_SHOWN = 4000  # characters
_OWN = "your bot"
_WITHOUT_HOUSE_BOTS = ("greedy", "cautious", "counter")


class Trial(NamedTuple):
    outcome: str
    evidence: str


def play_trial(ladder: Ladder, source: Source, *, content_hash: str, key: str) -> Trial:
    own = Entry(replace(source, name=_OWN), content_hash, workshop=ladder.folder.build(key), sandbox=ladder.sandbox)
    entries = [own, *_rivals(ladder)]
    settings = ladder.settings
    with closing(Holds()) as holds:
        programs, broken = build_all(entries, ignore, holds)
        if broken:
            cause = f"{broken[0].name} {broken[0].reason}"
            return Trial(f"the trial passed its check, but was not played, since {cause}; nothing is replaced", "")
        schedule = RoundRobin(list(programs), settings.seats)
        seed = secrets.token_hex(16)
        fixtures = [each.fixture(seed, fresh=True) for series in schedule.series(_SERIES) for each in series]
        events = _play(Heat(settings.rules, settings.limits, programs), fixtures)
    matches = sorted((event for event in events if isinstance(event, Played)), key=lambda played: played.number)
    log = "".join(event.text for event in events if isinstance(event, Logged) and event.bot == _OWN)
    printed = [f"The end of its log:\n{indent(log[-_LOG_SHOWN:])}"] if log else []
    return Trial(_outcome_of(matches), evidence="\n".join([*map(_line_for, matches), *printed]))


def _rivals(ladder: Ladder) -> list[Entry]:
    """Enough to fill a table, under names of their own if one must come twice."""
    house_bots = ladder.house_bots()
    entries = [entry for name, entry in ladder.entries().items() if name in house_bots]
    entries = entries or [
        Entry(from_sample(name), content_hash=name, workshop=ladder.folder.build(name), sandbox=ladder.sandbox)
        for name in _WITHOUT_HOUSE_BOTS
    ]
    rivals = []
    for number, entry in enumerate(islice(cycle(entries), ladder.settings.seats - 1)):
        name = entry.source.name if number < len(entries) else f"{entry.source.name} ({number + 1})"
        rivals.append(replace(entry, source=replace(entry.source, name=name), log=None))
    return rivals


def _play(heat: Heat, fixtures: list[Fixture]) -> list[Event]:
    referee = RefereeProcess()
    time_limit = threading.Timer(_LONGEST_S, referee.stop)
    time_limit.start()
    try:
        referee.begin(heat)
        referee.add(fixtures)
        referee.add(None)
        return list(play_once(referee))
    finally:
        time_limit.cancel()


def _outcome_of(matches: list[Played]) -> str:
    if not matches:
        return f"the trial passed its check, but no match ended within its {duration(_LONGEST_S)}; nothing is replaced"
    records = [played.record for played in matches]
    places = [record.places[record.seats.index(_OWN)] for record in records]
    forfeits = sum(record.fault is not None and record.seats[record.fault.seat] == _OWN for record in records)
    played = f"played {count(len(records), 'match')} with a mean place of {fmean(places):.1f}"
    return f"the trial passed its check, and {played} and {count(forfeits, 'forfeit')}; nothing is replaced"


def _line_for(played: Played) -> str:
    record = played.record
    line = ", ".join(f"{name} {total}" for name, total in zip(record.seats, record.totals, strict=True))
    if not record.fault:
        return line
    offender = record.seats[record.fault.seat]
    line += f"; {offender} {record.fault.detail}"
    return f"{line}\n{indent(played.evidence.position)}" if offender == _OWN and played.evidence else line
