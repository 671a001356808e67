"""How long versions will take to settle."""

from statistics import fmean

from arena.competition.ladder import Ladder
from arena.game.length import decisions_in_a_match
from arena.ladder.pulse import machine_of
from arena.pairing.drawing import ROUND_S
from arena.ranking.standings import Standings
from arena.settings.model import Settings
from arena.store.versions import current_versions

_OVERHEAD_S = 0.07  # of a match in a round: the referee, and its share of starting the bots


def seconds_at_full_clock(settings: Settings) -> float:
    """Of one core, to settle a version that takes all of its time for every move."""
    assert settings.ladder is not None
    return settings.ladder.matches_each * decisions_in_a_match(settings.rules, settings.seats) * settings.limits.move


def seconds_to_settle(ladder: Ladder, standings: Standings) -> dict[str, float]:
    """By name, for each provisional version, if nothing more is uploaded. It is empty while nothing can be played.

    Names share the time evenly. So each waits for its own work, and for as much of everybody else's.
    """
    settings = ladder.settings
    rows = {row.name: row for row in standings.ranking}
    versions = [version for version in current_versions(ladder.store) if version.name in rows]
    if len(versions) < settings.seats or not any(row.provisional for row in rows.values()):
        return {}
    think_s = {}  # by name, in a match
    for version in versions:
        row = rows[version.name]
        if row.matches and row.think_ms is not None:
            think_s[row.name] = row.think_ms / 1000 * row.decisions / row.matches
        else:
            think_s[row.name] = version.decision_s * decisions_in_a_match(settings.rules, settings.seats)

    def work_s(name: str) -> float:
        # A provisional rival's thinking is its own work, and a much slower rival is not drawn.
        slowest_rival_s = max(ROUND_S / settings.seats, 2 * think_s[name])
        rivals = [other for other in think_s if other != name and think_s[other] <= slowest_rival_s]
        rival_s = fmean([0.0 if rows[other].provisional else think_s[other] for other in rivals] or [0.0])
        match_s = think_s[name] + (settings.seats - 1) * rival_s + _OVERHEAD_S
        return (ladder.terms.matches_each - rows[name].matches) * match_s

    work = {name: work_s(name) for name in think_s if rows[name].provisional}
    jobs = max(machine_of(ladder.folder).jobs, 1)
    return {name: sum(min(own, other) for other in work.values()) / jobs for name, own in work.items()}
