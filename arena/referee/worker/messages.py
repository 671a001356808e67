"""What a referee process takes and what it reports: plain data, pickled between Arena's own processes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.game.fixture import Fixture
from arena.game.played import Played
from arena.game.rules import Rules
from arena.process.program import Program
from arena.protocol.limits import Limits
from arena.protocol.listener import Listener


@dataclass(frozen=True)
class Heat:
    """A referee's orders. Batches of fixtures follow them, and then None."""

    rules: Rules
    limits: Limits
    programs: dict[str, Program]
    cores: int = 1  # how many launched bots may think at once
    pinned: tuple[int, ...] = ()  # the cores that the referee and its bots keep to from now on, if not all
    tokens: dict[str, str] = field(default_factory=dict)  # of remote bots
    listener: Listener | None = None
    roll_call: bool = False  # only see whether each program starts


@dataclass(frozen=True)
class Pause:
    """An order during a heat: let no bot have another turn, or let them again. No clock runs between turns."""

    is_on: bool


@dataclass(frozen=True)
class Paused:
    """The last turn has ended, so the heat's cores are free."""


@dataclass(frozen=True)
class Logged:
    """Text for a bot's log file: its own output, or a line about its failure."""

    bot: str
    text: str


@dataclass(frozen=True)
class TimeUsed:
    """What a bot has spent on the clock and on restarts since the last such event.

    A slow bot's matches come too late to tell.
    """

    bot: str
    seconds: float
    decisions: int


@dataclass(frozen=True)
class Restarted:
    """The bot overran its time. That cost it no match, but it has lost whatever it had in memory."""

    bot: str


@dataclass(frozen=True)
class Withdrawn:
    """The bot cannot be started or reached."""

    bot: str
    reason: str
    output: str
    is_offence: bool = False  # it was killed for harming the others


@dataclass(frozen=True)
class Presence:
    """A remote bot came or went."""

    bot: str
    present: bool


@dataclass(frozen=True)
class Listening:
    port: int


@dataclass(frozen=True)
class Refused:
    """The orders cannot be carried out, and trying again would not help."""

    reason: str


@dataclass(frozen=True)
class Ended:
    """A heat's last event. With an `error`, the referee died before its matches were all played."""

    error: str | None = None


Order = Heat | Sequence[Fixture] | Pause | None
Event = Played | Logged | TimeUsed | Restarted | Withdrawn | Presence | Listening | Paused | Refused | Ended
