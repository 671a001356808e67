"""One match between players, which can be asked and told."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from arena.game.deal import VOTE, Deal
from arena.game.match import Match
from arena.game.moves import Move
from arena.game.notes import NOTES_IN_A_MATCH, Note
from arena.game.played import Evidence, ThinkTime
from arena.game.record import Fault, FaultKind
from arena.game.style import StyleCounter
from arena.game.view import DealResult, MatchResult, View


@dataclass(frozen=True)
class Failure:
    """What a player did wrong."""

    kind: FaultKind
    detail: str  # in the referee's words only
    answer: str = ""  # what it sent
    output: str = ""  # the last lines that it printed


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
    grace_s: float = 0.0  # what its match drew on the bot's grace while it waited
    note: str = ""  # that came with its answer
    values: dict[Move, float] | None = None  # likewise; None unless they are wanted

    @property
    def number(self) -> int:
        """Among its seat's decisions in the match, from 1. Their ids count up from the seat's match id."""
        return self.id - self.match_id

    @property
    def is_vote(self) -> bool:
        return self.view.phase is VOTE


def is_lone_vote(frame: Sequence[Question]) -> bool:
    """Only such a frame has the claim time as its limit."""
    return len(frame) == 1 and frame[0].is_vote


class Player(Protocol):
    """Whoever fills a seat in a match: a bot or a person."""

    hears_deals: bool  # whether it wants each deal's result
    skips_forced_moves: bool  # whether its only legal move is made without asking it

    def ask(self, question: Question) -> None: ...

    def tell(self, match_id: int, result: DealResult | MatchResult) -> None: ...


def question_for(match: Match, seat: int, asker: Asker) -> Question:
    # This runs for every decision, and a Question takes 0.3 µs to make by position but 0.6 µs by keyword.
    return Question(match.decision_id(seat), match.keys[seat], match.view(seat), asker)


class Play:
    """Asks whoever is to move until the match is over, then calls `on_finished`."""

    def __init__(self, match: Match, players: Sequence[Player], on_finished: Callable[["Play"], None]) -> None:
        self.match = match
        self.players = players
        self.times = tuple(ThinkTime() for _ in players)
        self.evidence: Evidence | None = None
        self.notes: list[Note] = []
        self.style_counter = StyleCounter(len(players), match.rules.round_to)
        self._room_for_notes = [NOTES_IN_A_MATCH] * len(players)
        self._on_finished = on_finished
        self._open: list[Question] = []
        self._faults: dict[Fault, Evidence] = {}

    def start(self) -> None:
        self._go_on()

    def answered(self, question: Question, move: Move, seconds: float) -> None:
        if self.match.end:  # a seat was abandoned meanwhile
            return
        seat = question.view.seat
        time = self.times[seat]
        time.decisions += 1
        time.seconds += seconds
        time.grace += question.grace_s
        if seconds > time.longest:
            time.longest = seconds
        if question.note:
            self._keep_note(question)
        self._open.remove(question)
        if not self._faults:  # else the other voter has failed, and the match ends without this move
            finished_deal = self.match.apply(seat, move)
            if finished_deal:
                self._end_deal(finished_deal)
        self._go_on()

    def _keep_note(self, question: Question) -> None:
        seat = question.view.seat
        self._room_for_notes[seat] -= len(question.note)
        if self._room_for_notes[seat] >= 0:
            self.notes.append(Note(seat, question.number, question.note))

    def _end_deal(self, deal: Deal) -> None:
        assert deal.outcome is not None
        self.style_counter.add(deal.outcome, players=deal.sheet.active)
        for seat, player in enumerate(self.players):
            if player.hears_deals:
                player.tell(self.match.keys[seat], self.match.deal_result(deal, seat))

    def failed(self, question: Question, failure: Failure) -> None:
        """The question may be one that was answered before: a second answer comes after the first."""
        if self.match.end:
            return
        if question in self._open:
            self._open.remove(question)
            self.times[question.view.seat].grace += question.grace_s
        evidence = Evidence(
            decision=question.number - 1, position=str(question.view), answer=failure.answer, output=failure.output
        )
        fault = Fault(question.view.seat, failure.kind, failure.detail)
        self._faults.setdefault(fault, evidence)
        self._go_on()

    def abandon(self, seat: int, failure: Failure) -> None:
        """A person may leave out of turn. The match ends at once, whoever is being asked."""
        if not self.match.end:
            self._open.clear()
            self.failed(question_for(self.match, seat, self), failure)

    def _go_on(self) -> None:
        """Make moves that need no asking, until somebody is asked or the match is over."""
        if self._open:  # both votes are awaited, since either may be the fault that counts
            return
        match = self.match
        if self._faults:
            match.forfeit(*self._faults)
            assert match.fault is not None
            self.evidence = self._faults[match.fault]
        while not match.end:
            deal = match.deal
            if len(deal.waiting) > 1:
                self._ask_together(deal.waiting)
                return
            (seat,) = deal.waiting
            player = self.players[seat]
            legal = deal.legal(seat)
            if len(legal) > 1 or not player.skips_forced_moves:
                question = question_for(match, seat, self)
                self._open.append(question)
                player.ask(question)
                return
            if match.apply(seat, legal[0]):
                self._end_deal(deal)
        for seat, player in enumerate(self.players):
            player.tell(match.keys[seat], match.result(seat))
        self._on_finished(self)

    def _ask_together(self, seats: Sequence[int]) -> None:
        """All are open before any is asked, since a player may answer at once."""
        questions = [question_for(self.match, seat, self) for seat in seats]
        self._open += questions
        for question in questions:
            self.players[question.view.seat].ask(question)
