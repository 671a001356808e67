"""The time that a bot is given."""

from dataclasses import dataclass

from arena.protocol import MAX_DECISIONS


@dataclass(frozen=True)
class Limits:
    """Times are in seconds."""

    move: float = 1.0
    start: float = 30.0
    claim: float = 20.0
    grace: float = 30.0  # in each match, for time away and excused overruns together
    absence: float = 600.0  # after which an absent remote bot is withdrawn
    frame: int = MAX_DECISIONS  # the most decisions in a frame
