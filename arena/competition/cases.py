"""Finds a stored decision again, exactly as it was sent."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from arena.competition.stored import Stored
from arena.errors import InputError
from arena.game.match import Match
from arena.game.moves import Move
from arena.game.played import Played
from arena.game.record import FaultKind, MatchRecord
from arena.game.replay import Replay
from arena.game.shuffle import seat_keys
from arena.game.view import View
from arena.protocol.limits import Limits
from arena.system.current import SYSTEM


@dataclass(frozen=True)
class Decision:
    number: int  # among the seat's own in the match, from 1
    id: int
    match_id: int
    view: View
    move: Move | None  # what was played; None at a forfeit


@dataclass(frozen=True)
class Case:
    """One bot's part in one stored match."""

    record: MatchRecord
    seat: int
    key: int  # the seat's, from which its ids and seeds follow
    limits: Limits
    fault: int | None  # the number of the decision at which this seat forfeited
    notes: dict[int, str]  # this seat's own, by the decision's number

    def decisions(self) -> Iterator[Decision]:
        if not self.record.deals:
            return
        # Only this seat is asked, so the other seats' keys do not matter.
        replay = Replay(self.record, [self.key] * len(self.record.seats))
        for turn in replay:
            if turn.seat == self.seat:
                yield self._decision(replay.match, turn.move)
        if self.seat in replay.match.waiting:
            yield self._decision(replay.match, move=None)

    def _decision(self, match: Match, move: Move | None) -> Decision:
        return Decision(
            number=match.decided[self.seat] + 1,
            id=match.decision_id(self.seat),
            match_id=self.key,
            view=match.view(self.seat),
            move=move,
        )


def stored_case(tournament: Stored, name: str, match_id: str | None) -> Case:
    """By default, the match of the bot's last fault."""
    entrants = tournament.entrants_named(name)
    played = tournament.store.match(match_id) if match_id else _last_fault(tournament, name)
    if set(entrants).isdisjoint(played.record.seats):
        match_list = SYSTEM.join_command(["arena", "match", "list", "--bot", name])
        raise InputError(f"{name} did not play in {played.record.id}; `{match_list}` shows its matches")
    return case_of(tournament, played, entrants)


def stored_cases(tournament: Stored, name: str) -> Iterator[Case]:
    entrants = tournament.entrants_named(name)
    return (
        case_of(tournament, played, entrants)
        for played in tournament.matches_of(name, back=tournament.reviews_newest_first)
    )


def case_of(tournament: Stored, played: Played, entrants: Collection[str]) -> Case:
    """`entrants` are those of one name, of which one played in this match."""
    record = played.record
    (seat,) = [seat for seat, entrant in enumerate(record.seats) if entrant in entrants]
    keys = seat_keys(tournament.key_of(record), len(record.seats))
    fault = None
    if record.fault and record.fault.seat == seat and played.evidence:
        fault = played.evidence.decision + 1
    notes = {note.decision: note.text for note in tournament.store.notes(played) if note.seat == seat}
    return Case(record=record, seat=seat, key=keys[seat], limits=tournament.settings.limits, fault=fault, notes=notes)


def _last_fault(tournament: Stored, name: str) -> Played:
    for played in tournament.matches_of(name, "forfeited", back=True):
        if played.record.fault and played.record.fault.kind is not FaultKind.WITHDRAWN:
            return played
    raise InputError(
        f"{name} has no fault in {tournament.folder}; name another tournament's folder, or a match with --match ID"
    )
