"""Matches with no gRPC and no clock, for unit tests and self-play."""

from collections.abc import Callable, Sequence

from arena.game.match import Match
from arena.game.moves import Move
from arena.game.record import MatchRecord
from arena.game.rules import Rules
from arena.game.shuffle import fresh_key, series_key
from arena.game.view import View
from arena.sdk.bot import Bot, overrides


def play_match(
    bots: Sequence[Callable[[], Bot]],
    rules: Rules | None = None,
    seed: str | int = 0,
    *,
    match_id: str = "r1t1m1",
    fresh: bool = False,
    names: Sequence[str] | None = None,
) -> MatchRecord:
    """Play one match between these classes, by seat. A bot's exception or illegal move is raised, not forfeited.

    The record is the one that the referee makes for `match_id` in a tournament with this seed.
    """
    # Any text is taken as an id, not only a MatchId: what stands before its last "m" names the series.
    series, _, rotation = match_id.rpartition("m")
    key = fresh_key(str(seed), series, int(rotation)) if fresh else series_key(str(seed), series)
    match = Match.from_key(rules or Rules(), len(bots), key)
    seated = [bot() for bot in bots]
    listeners = [seat for seat, bot in enumerate(seated) if overrides(type(bot), "deal_ended")]
    choosers = [_chooser(bot) for bot in seated]
    skips_forced = [type(bot).skip_forced_moves for bot in seated]
    while waiting := match.waiting:
        seat = waiting[0]
        if skips_forced[seat] and len(legal := match.legal(seat)) == 1:
            move = legal[0]
        else:
            move = choosers[seat](match.view(seat))
        finished_deal = match.apply(seat, move)
        if finished_deal:
            for listener in listeners:
                seated[listener].deal_ended(match.deal_result(finished_deal, listener))
    for seat, bot in enumerate(seated):
        bot.match_ended(match.result(seat))
    return match.record(match_id, series, names or [type(bot).__name__ for bot in seated])


def _chooser(bot: Bot) -> Callable[[View], Move]:
    """As under a referee, `choose_many` is asked if the bot has one, even beside a `choose`."""
    if overrides(type(bot), "choose_many"):
        return lambda view: bot.choose_many([bot], [view])[0]
    return bot.choose
