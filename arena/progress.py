"""What long work tells its caller on the way. These are facts; the command line finds the words for them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path


class Progress:
    """Something that the user may want to know now."""


Report = Callable[[Progress], None]


def ignore(_progress: Progress) -> None:
    """A `Report` for work that nobody watches."""


# Getting the bots ready


@dataclass(frozen=True)
class SandboxTurnedOn(Progress):
    """Nobody asked for it, but these bots are other people's code."""

    handed_in: list[str]


@dataclass(frozen=True)
class Building(Progress):
    bot: str


@dataclass(frozen=True)
class BuiltAgain(Progress):
    """What plays is not the build that a ladder checked."""

    bot: str


@dataclass(frozen=True)
class Shipping(Progress):
    workers: int


@dataclass(frozen=True)
class StartingBots(Progress):
    bots: int


@dataclass(frozen=True)
class BotSkipped(Progress):
    """It cannot be built or started, and the tournament goes on without it."""

    bot: str
    reason: str
    details: str


@dataclass(frozen=True)
class FileChanged(Progress):
    """A file that a bare command names is no longer what it was when the tournament began."""

    bot: str
    path: str


@dataclass(frozen=True)
class SampleChanged(Progress):
    sample: str


# Playing a tournament


@dataclass(frozen=True)
class PlayBegins(Progress):
    name: str
    bots: int
    summary: str
    folder: Path
    seed_hash: str


@dataclass(frozen=True)
class TooManyTables(Progress):
    """A round robin has so many tables that the organiser probably wants a balanced schedule."""

    tables: int
    balanced_tables: int


@dataclass(frozen=True)
class GuessableSeed(Progress):
    """Bots that are not trusted play on a seed that a person seems to have typed."""


@dataclass(frozen=True)
class DuplicateDealsInSandbox(Progress):
    """Bots that are not trusted will meet the same cards from several seats."""


@dataclass(frozen=True)
class TimeShare:
    bot: str
    share: float  # of the time that all bots were on the clock
    decision_s: float  # its mean


@dataclass(frozen=True)
class TimeLeft:
    seconds: float


@dataclass(frozen=True)
class EffectSoFar:
    series: int
    effect: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class OnTrial:
    """The matches are only played to measure the pace."""


@dataclass(frozen=True)
class Settling:
    """How many of a ladder's names still need matches."""

    unsettled: int
    names: int


GoalStatus = TimeLeft | EffectSoFar | OnTrial | Settling


@dataclass(frozen=True)
class Advanced(Progress):
    stored: int
    planned: int
    goal: GoalStatus | None = None  # None if the goal is just to play all that is planned
    slowest: Sequence[TimeShare] = ()


@dataclass(frozen=True)
class Forfeited(Progress):
    bot: str
    match: str
    kind: str
    detail: str


@dataclass(frozen=True)
class LostItsState(Progress):
    """The bot was restarted for an overrun that cost it no match."""

    bot: str


@dataclass(frozen=True)
class BotWithdrawn(Progress):
    bot: str
    reason: str
    output: str


@dataclass(frozen=True)
class RefereeDied(Progress):
    matches_left: int


# A ladder


@dataclass(frozen=True)
class LadderBegins(Progress):
    name: str
    summary: str


@dataclass(frozen=True)
class UploadChecked(Progress):
    name: str
    accepted: bool
    outcome: str


@dataclass(frozen=True)
class CheckFailed(Progress):
    """The check itself died, or the machine failed it. The upload waits."""

    name: str
    files: Path
    output: str


@dataclass(frozen=True)
class VersionOutOfPlay(Progress):
    label: str
    reason: str
    output: str


@dataclass(frozen=True)
class VersionPlays(Progress):
    name: str
    number: int


@dataclass(frozen=True)
class AllSettled(Progress):
    names: int


@dataclass(frozen=True)
class TooFewNames(Progress):
    names: int
    seats: int


@dataclass(frozen=True)
class LadderStillOpen(Progress):
    """A final is played before the deadline."""

    closes: datetime


@dataclass(frozen=True)
class AbandonedLeftOut(Progress):
    """Of a final, since all their people have moved to other teams."""

    names: list[str]


@dataclass(frozen=True)
class CutTooClose(Progress):
    """The results cannot tell these finalists from these names that are out."""

    inside: list[str]
    outside: list[str]


@dataclass(frozen=True)
class CheckingAgain(Progress):
    changed: list[str]  # the settings in which a final differs from where its bots qualified


# Remote bots, as the organiser sees them


@dataclass(frozen=True)
class AwaitingRemoteBots(Progress):
    host: str
    port: int
    certificate: str | None
    token_files: dict[str, Path]  # by bot
    absence_s: float


@dataclass(frozen=True)
class RemoteBotMoved(Progress):
    bot: str
    present: bool
    missing: list[str]


# A remote bot, as its author sees it


@dataclass(frozen=True)
class Connected(Progress):
    address: str


@dataclass(frozen=True)
class Redialling(Progress):
    address: str
    tls: bool
    patience_s: float


@dataclass(frozen=True)
class Restarting(Progress):
    detail: str  # what the bot did


@dataclass(frozen=True)
class BotPrinted(Progress):
    text: str


@dataclass(frozen=True)
class AwaitingDebugger(Progress):
    variables: dict[str, str]
    command: list[str]
    directory: str


# Marks


@dataclass(frozen=True)
class WritingFeedback(Progress):
    """The sheet is written, and the entries' folders follow."""

    sheet: Path
    done: int
    total: int


# The site


@dataclass(frozen=True)
class Serving(Progress):
    host: str
    port: int
    root_path: str


@dataclass(frozen=True)
class TableBotFailed(Progress):
    table: str
    bot: str
    detail: str  # what the bot did
    output: str  # the last lines that it printed


@dataclass(frozen=True)
class TableMatchNotSaved(Progress):
    table: str
    reason: str


@dataclass(frozen=True)
class TableMatchSavedLate(Progress):
    table: str
