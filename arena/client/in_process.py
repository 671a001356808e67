"""Matches with no gRPC and no clock, for unit tests and self-play."""

from collections.abc import Callable, Mapping, Sequence

from arena.client.bot import Bot, overrides
from arena.game.deal import Deal
from arena.game.match import Match
from arena.game.match_id import MatchId
from arena.game.moves import Move
from arena.game.record import MatchRecord
from arena.game.rules import Rules, rules_from
from arena.game.shuffle import match_key


def play_match(
    bots: Sequence[Callable[[], Bot]],
    rules: Rules | str | None = None,
    seed: str | int = 0,
    *,
    match_id: str = "r1t1m1",
    fresh: bool = False,
    names: Sequence[str] | None = None,
) -> MatchRecord:
    """Play one match between these classes, by seat. A bot's exception or illegal move is raised, not forfeited.

    The record is the one that the referee makes for `match_id` in a tournament with this seed.
    """
    name = MatchId.parse(match_id)
    match = Match.from_key(rules_from(rules), len(bots), match_key(str(seed), name, fresh))
    seated = [bot() for bot in bots]
    table = SeatedBots(match, dict(enumerate(seated)))
    while waiting := match.waiting:
        table.let_move(waiting[0])
    table.tell_the_end()
    return match.record(match_id, name.series, names or [type(bot).__name__ for bot in seated])


class SeatedBots:
    """Asks and tells the bots of one match, as a referee would."""

    def __init__(self, match: Match, bots: Mapping[int, Bot]) -> None:
        """`bots` go by seat. A seat without one is moved from outside."""
        self._match = match
        self._bots = bots
        self._listeners = [seat for seat, bot in bots.items() if overrides(type(bot), "deal_ended")]
        # As under a referee, `choose_many` is asked if the bot has one, even beside a `choose`.
        self._choose_many = {seat for seat, bot in bots.items() if overrides(type(bot), "choose_many")}

    def let_move(self, seat: int) -> Deal | None:
        match = self._match
        bot = self._bots[seat]
        if bot.skip_forced_moves and len(legal := match.legal(seat)) == 1:
            return self.apply(seat, legal[0])
        if seat in self._choose_many:
            return self.apply(seat, bot.choose_many([bot], [match.view(seat)])[0])
        return self.apply(seat, bot.choose(match.view(seat)))

    def apply(self, seat: int, move: Move) -> Deal | None:
        """Returns the deal if the move ended it."""
        finished_deal = self._match.apply(seat, move)
        if finished_deal:
            for listener in self._listeners:
                self._bots[listener].deal_ended(self._match.deal_result(finished_deal, listener))
        return finished_deal

    def tell_the_end(self) -> None:
        for seat, bot in self._bots.items():
            bot.match_ended(self._match.result(seat))
