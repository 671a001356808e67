"""Finds a stored decision again, exactly as it was sent."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.errors import InputError
from arena.game.match import Match
from arena.game.match_id import MatchId
from arena.game.moves import Move
from arena.game.played import Played
from arena.game.replay import Replay
from arena.game.shuffle import match_key, seat_keys
from arena.game.view import View
from arena.protocol.limits import Limits
from arena.store.store import Store
from arena.tournament.stored import settings_of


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

    played: Played
    seat: int
    key: int  # the seat's, from which its ids and seeds follow
    limits: Limits

    def decisions(self) -> Iterator[Decision]:
        record, seat = self.played.record, self.seat
        if not record.deals:
            return

        def decision(match: Match, move: Move | None) -> Decision:
            return Decision(match.decided[seat] + 1, match.decision_id(seat), self.key, match.view(seat), move)

        replay = Replay(record, [self.key] * len(record.seats))
        for turn in replay:
            if turn.seat == seat:
                yield decision(replay.match, turn.move)
        if seat in replay.match.waiting:
            yield decision(replay.match, None)

    def fault(self) -> int | None:
        """The number of the decision at which this seat forfeited."""
        fault, evidence = self.played.record.fault, self.played.evidence
        return evidence.decision + 1 if fault and fault.seat == self.seat and evidence else None


def stored_case(store: Store, name: str, match_id: str | None) -> Case:
    """By default, the match of the bot's last fault."""
    name = store.entrant(name).name
    return case_of(store, store.match(match_id) if match_id else _last_fault(store, name), name)


def case_of(store: Store, played: Played, name: str) -> Case:
    record, settings = played.record, settings_of(store)
    if name not in record.seats:
        raise InputError(f"{name} did not play in {record.id}; `arena match list --bot '{name}'` shows its matches")
    key = match_key(store.tournament.seed, MatchId.parse(record.id), settings.deals == "fresh", record.attempt)
    seat = record.seats.index(name)
    return Case(played, seat, seat_keys(key, len(record.seats))[seat], settings.limits)


def _last_fault(store: Store, name: str) -> Played:
    beyond = None
    while page := store.page(100, beyond, back=True, bot=name, result="forfeited"):
        for played in page:
            if played.record.fault and played.record.fault.kind != "withdrawn":
                return played
        beyond = page[-1].number
    raise InputError(
        f"{name} has no fault in {store.folder}; name another tournament's folder, or a match with --match ID"
    )
