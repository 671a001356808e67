"""The matches of a withdrawn bot, which are lost without being played."""

from arena.game.fixture import Fixture
from arena.game.played import Played, ThinkTime
from arena.game.record import Fault, FaultKind, MatchRecord
from arena.game.rules import Rules


def forfeited(fixture: Fixture, rules: Rules, withdrawn: dict[str, str]) -> Played | None:
    """The fixture's result if one of its bots is among `withdrawn`, which gives the reasons."""
    for seat, name in enumerate(fixture.seats):
        if name in withdrawn:
            fault = Fault(seat, FaultKind.WITHDRAWN, withdrawn[name])
            record = MatchRecord.unplayed(str(fixture.id), fixture.id.series, rules, fixture.seats, fault)
            times = tuple(ThinkTime() for _ in fixture.seats)
            return Played(fixture.number, record, times)
    return None
