"""One match between players, which can be asked and told."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from arena.game.match import Match
from arena.game.moves import Move
from arena.game.played import Evidence, ThinkTime
from arena.game.record import Fault, FaultKind
from arena.game.view import DealResult, MatchResult, View


@dataclass(frozen=True)
class Failure:
    """What a player did wrong."""

    kind: FaultKind
    detail: str  # in the referee's words only
    answer: str = ""
    output: str = ""


class Asker(Protocol):
    def answered(self, question: "Question", move: Move, seconds: float) -> None: ...

    def failed(self, question: "Question", failure: Failure) -> None: ...


@dataclass(slots=True, eq=False)
class Question:
    """A decision put to a player, who must call its asker's `answered` or `failed`."""

    id: int
    match_id: int
    view: View
    asker: Asker
    encoded: bytes = b""  # for a bot
    drops: int = 0  # connections lost while it was open


class Player(Protocol):
    hears_deals: bool

    def ask(self, question: Question) -> None: ...

    def tell(self, match_id: int, result: DealResult | MatchResult) -> None: ...


class Play:
    """Asks whoever is to move until the match is over, then calls `finished`."""

    def __init__(self, match: Match, players: Sequence[Player], finished: Callable[["Play"], None]) -> None:
        self.match, self.players = match, players
        self.times = tuple(ThinkTime() for _ in players)
        self.evidence: Evidence | None = None
        self._finished = finished
        self._open: list[Question] = []
        self._faults: dict[Fault, Evidence] = {}

    def start(self) -> None:
        match = self.match
        asked = self._open
        for seat in match.waiting:  # all are open before any is asked, since a player may answer at once
            asked.append(Question(match.decision_id(seat), match.keys[seat], match.view(seat), self))
        for question in asked[:]:
            self.players[question.view.seat].ask(question)

    def answered(self, question: Question, move: Move, seconds: float) -> None:
        if self.match.end:  # a seat was abandoned meanwhile
            return
        seat = question.view.seat
        time = self.times[seat]
        time.decisions += 1
        time.seconds += seconds
        if seconds > time.longest:
            time.longest = seconds
        self._open.remove(question)
        if not self._faults and (deal := self.match.apply(seat, move)):
            for each, player in enumerate(self.players):
                if player.hears_deals:
                    player.tell(self.match.keys[each], self.match.deal_result(deal, each))
        self._go_on()

    def failed(self, question: Question, failure: Failure) -> None:
        """The question may be one that was answered before: a second answer comes after the first."""
        if self.match.end:
            return
        if question in self._open:
            self._open.remove(question)
        evidence = Evidence(question.id - question.match_id - 1, str(question.view), failure.answer, failure.output)
        self._faults.setdefault(Fault(question.view.seat, failure.kind, failure.detail), evidence)
        self._go_on()

    def abandon(self, seat: int, failure: Failure) -> None:
        """A person may leave out of turn. The match ends at once, whoever is being asked."""
        if not self.match.end:
            self._open = [Question(self.match.decision_id(seat), self.match.keys[seat], self.match.view(seat), self)]
            self.failed(self._open[0], failure)

    def _go_on(self) -> None:
        if self._open:  # both votes are awaited, since either may be the fault that counts
            return
        match = self.match
        if self._faults:
            match.forfeit(*self._faults)
            assert match.fault is not None
            self.evidence = self._faults[match.fault]
        if not match.end:
            self.start()
            return
        for seat, player in enumerate(self.players):
            player.tell(match.keys[seat], match.result(seat))
        self._finished(self)
