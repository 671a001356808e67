"""Who forfeits after a bot fails. A frame holds decisions of many matches, and a failure should cost only one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from arena.game.record import FaultKind
from arena.referee.play import Failure, Question, is_lone_vote

MAX_DROPS = 3  # a remote bot that loses this many connections on one decision is not excused again


@dataclass(frozen=True)
class Charge:
    """A failure, and the decision whose match pays for it."""

    question: Question
    failure: Failure


@dataclass(frozen=True, kw_only=True)
class Incident:
    """All that is known of a failure."""

    failure: Failure
    frame: Sequence[Question]  # the decisions that were open, oldest first
    answered: int = 0  # how many of the first of them the reply answered properly
    culprit: Question | None = None  # the decision that caused the failure, if the reply shows which
    came_back: bool = False  # a remote bot connected again within its grace
    away: bool = False  # a remote bot is not connected now


@dataclass(frozen=True, kw_only=True)
class Ruling:
    """What becomes of the open decisions. Those that it does not name were answered."""

    forfeit: Charge | None = None
    objection: Question | None = None  # a vote that counts as "object"
    ask_again: list[Question] = field(default_factory=list)  # in ordinary frames
    ask_alone: list[Question] = field(default_factory=list)  # one to a frame, in this order
    excused: bool = False  # the connection failed, not the bot
    suspect: Charge | None = None  # forfeits when it is next answered, unless another decision fails first


def may_be_excused(failure: Failure, frame: Sequence[Question]) -> bool:
    """Whether it is worth waiting to see if the bot comes back."""
    if failure.kind is not FaultKind.CRASH or not frame:
        return False
    drops_with_this = frame[0].drops + 1
    return drops_with_this < MAX_DROPS


def blame(incident: Incident, suspect: Charge | None = None) -> Ruling:
    """`suspect` is that of the last ruling, if it has not been answered since."""
    failure, frame = incident.failure, incident.frame
    if incident.culprit:
        return _blame_culprit(incident, incident.culprit, suspect)
    if not frame:
        return Ruling(suspect=suspect)
    oldest, *others = frame
    if failure.kind is FaultKind.TIMEOUT and is_lone_vote(frame):
        return Ruling(objection=oldest, suspect=suspect)
    if incident.came_back and may_be_excused(failure, frame):
        return Ruling(ask_alone=list(frame), excused=True, suspect=suspect)
    gone_for_now = failure.kind is FaultKind.CRASH and incident.away
    if not others or gone_for_now:
        return Ruling(forfeit=Charge(oldest, failure), ask_again=others)
    return _search_frame(failure, frame, suspect)


def _blame_culprit(incident: Incident, culprit: Question, suspect: Charge | None) -> Ruling:
    """A wrong answer does not explain an earlier crash, so another decision stays suspect."""
    if suspect and suspect.question is culprit:
        suspect = None
    unanswered = incident.frame[incident.answered :]
    return Ruling(
        forfeit=Charge(culprit, incident.failure),
        ask_again=[question for question in unanswered if question is not culprit],
        suspect=suspect,
    )


def _search_frame(failure: Failure, frame: Sequence[Question], suspect: Charge | None) -> Ruling:
    """Any of several decisions may be the cause, so each is asked by itself."""
    oldest, *others = frame
    # A timeout needs no suspect: the decisions may only have been too many for one frame.
    if failure.kind is not FaultKind.TIMEOUT:
        detail = f"{failure.detail} with several decisions open, of which this was the oldest"
        suspect = Charge(oldest, replace(failure, detail=detail))
    # The oldest goes last: by then it is known whether another decision explains the failure.
    return Ruling(ask_alone=[*others, oldest], suspect=suspect)


@dataclass(frozen=True)
class Overdraft:
    """A waiting decision whose match has just drawn on more grace than it has."""

    question: Question
    used_s: float
    times_spared: int  # earlier overdrafts of this match for which other matches paid


def blame_overdrafts(overdrafts: Sequence[Overdraft], *, cost_a_match: bool) -> list[Question]:
    """Which of them are forfeited. `cost_a_match` says that the same failure has already cost one.

    One outage can spend the grace of hundreds of matches, and should cost only one. But the others have had the time
    too, so the price doubles whenever a match that was spared draws again.
    """
    if not overdrafts:
        return []
    worst_first = sorted(overdrafts, key=lambda each: (each.times_spared, each.used_s), reverse=True)
    price = 2 ** worst_first[0].times_spared
    if cost_a_match:
        price -= 1
    return [each.question for each in worst_first[:price]]
