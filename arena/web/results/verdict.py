"""A comparison's result for its pages, which are read again and again while it runs."""

import threading
from dataclasses import dataclass
from pathlib import Path

from arena.competition.comparison import ComparisonResult, Tally
from arena.competition.tournament import Tournament


@dataclass
class _Reading:
    stamp: str
    tally: Tally
    matches: int = 0  # how many the tally has been given


_readings: dict[Path, _Reading] = {}  # by folder, so that each match is read once
_lock = threading.Lock()


def comparison_result(tournament: Tournament) -> ComparisonResult | None:
    """None unless the tournament is a comparison."""
    if not tournament.settings.comparison:
        return None
    store = tournament.store
    with _lock:
        stored = store.count()
        reading = _readings.pop(store.folder.path, None)  # so that a failure leaves no half-fed tally behind
        if not reading or reading.stamp != store.stamp() or reading.matches > stored:
            reading = _Reading(stamp=store.stamp(), tally=Tally(tournament.settings))
        for played in store.arrivals(after=reading.matches, until=stored, damaged=store.damaged):
            reading.tally.add(played)
        reading.matches = stored
        _readings[store.folder.path] = reading
        return reading.tally.result()
