"""Plays one published match again, on the cards that the seed gives."""

from collections.abc import Set
from typing import Any

from arena.audit.difference import Difference, check_same
from arena.game.deal import IllegalMove
from arena.game.fixture import Fixture
from arena.game.match import Match
from arena.game.moves import Move
from arena.game.record import Fault, FaultKind, MatchRecord
from arena.game.rules import Rules


def verified_record(published: dict[str, Any], fixture: Fixture, rules: Rules, withdrawn: Set[str]) -> MatchRecord:
    """The record that the published moves give, if it is the published one."""
    record = _replayed(published, fixture, rules, withdrawn)
    # Rules are compared by what they mean: an older report lacks the switches that were added since.
    published_rules = Rules.from_json(published["rules"]).to_json()
    check_same(f"match {fixture.id}", published | {"rules": published_rules}, record.to_json())
    return record


def _replayed(published: dict[str, Any], fixture: Fixture, rules: Rules, withdrawn: Set[str]) -> MatchRecord:
    where = f"match {fixture.id}"
    match_id = str(fixture.id)
    fault = Fault.from_json(published["fault"])
    if fault and fault.seat not in range(len(fixture.seats)):
        raise Difference(f"{where}: there is no seat {fault.seat} to forfeit")
    if fault and fault.kind is FaultKind.WITHDRAWN:
        forfeiter = fixture.seats[fault.seat]
        if forfeiter not in withdrawn:
            raise Difference(f"{where}: {forfeiter} forfeits as withdrawn, but is not listed so")
        if not published["deals"]:
            return MatchRecord.unplayed(match_id, fixture.id.series, rules, fixture.seats, fault)
    match = Match.from_key(rules, len(fixture.seats), fixture.key)
    for number, deal in enumerate(published["deals"], 1):
        if len(match.deals) != number:
            before = "the last" if match.end else "not over"
            raise Difference(f"{where}, deal {number}: the deal before it was {before}")
        _replay_deal(match, deal, where=f"{where}, deal {number}")
    if not match.end:
        _forfeit(match, fault, where)
    return match.record(match_id, fixture.id.series, fixture.seats, fixture.attempt)


def _replay_deal(match: Match, published: dict[str, Any], where: str) -> None:
    hands = [[str(card) for card in hand] for hand in match.deal.dealt]
    check_same(f"{where}, hands", published["hands"], hands)
    check_same(f"{where}, talon", published["talon"], [str(card) for card in match.deal.talon])
    chosen_moves = published["moves"][1:]  # the opening bid makes itself
    for number, (seat, move) in enumerate(chosen_moves, 2):
        try:
            match.apply(seat, Move.parse(move))
        except IllegalMove as error:
            raise Difference(f"{where}, move {number}: {error}") from None


def _forfeit(match: Match, fault: Fault | None, where: str) -> None:
    if not fault:
        raise Difference(f"{where}: its moves stop before its end, and nobody forfeited")
    # Only a breach of the protocol, such as a second answer, can come out of turn.
    if fault.seat not in match.waiting and fault.kind is not FaultKind.PROTOCOL:
        raise Difference(f"{where}: seat {fault.seat} forfeits ({fault.kind}) when it was not to move")
    match.forfeit(fault)
