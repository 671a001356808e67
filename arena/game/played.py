"""A finished match with what is kept beside its record."""

from dataclasses import dataclass

from arena.game.notes import Note
from arena.game.record import MatchRecord
from arena.game.style import Styles


@dataclass(slots=True)
class ThinkTime:
    """One seat's use of the clock in one match. A frame's time is shared among its answers."""

    decisions: int = 0
    seconds: float = 0.0
    longest: float = 0.0
    processor: float = 0.0  # seconds that all its processes computed; not known of a remote bot
    grace: float = 0.0  # seconds of time away and of excused overruns


@dataclass(frozen=True)
class Evidence:
    """What the author of a forfeiting bot needs. It holds the bot's own words, so it is never published."""

    decision: int  # how many decisions the seat had made before
    position: str
    answer: str
    output: str


@dataclass(frozen=True)
class Played:
    number: int  # its place in the schedule, from 0
    record: MatchRecord
    times: tuple[ThinkTime, ...]
    evidence: Evidence | None = None
    notes: tuple[Note, ...] = ()  # only on the way to the store, which gives them out by themselves
    styles: Styles = ()  # as its referee counted them; they are not stored, since the record tells them too
