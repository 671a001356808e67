"""Whether a ladder's ranking follows skill alone, whoever uploads and how often."""

from statistics import fmean

from arena.ranking.standings import Standing
from benchmarks.simulated_ladder import SimulatedLadder


def ranks_by_uploads(ladder: SimulatedLadder, *, names: int, uploads: int) -> tuple[float, float]:
    """Among names of equal skill, the mean rank of the half that uploads once, and of the half that does so often."""
    everybody = [f"name{number}" for number in range(names)]
    busy = everybody[names // 2 :]
    for name in everybody:
        ladder.upload(name, skill=25.0)
    ladder.settle()
    for name in busy * (uploads - 1):
        ladder.upload(name, skill=25.0)
        ladder.settle()
    ranks = {row.name: row.rank for row in ladder.shown().ranking}
    return fmean(ranks[name] for name in everybody if name not in busy), fmean(ranks[name] for name in busy)


def shown_gain(ladder: SimulatedLadder, *, true_gain: float, earlier_versions: int) -> float:
    """The mean rise in rating when every other name of a settled ladder, after some equal versions, gets better."""
    names = list(ladder.current)[::2]
    for gain in [*[0.0] * (earlier_versions - 1), true_gain]:
        for name in names:
            ladder.upload(name, skill=ladder.skills[ladder.current[name].label] + gain)
        ladder.settle()
    ratings = {(row.name, row.version): row.rating for row in ladder.shown().versions or []}
    return fmean(ratings[name, earlier_versions + 1] - ratings[name, earlier_versions] for name in names)


def rows_while_provisional(ladder: SimulatedLadder, name: str) -> list[Standing]:
    """The name's row before it uploads an equal version, just after, and after each round until that has settled."""

    def its_row() -> Standing:
        return next(row for row in ladder.shown().ranking if row.name == name)

    rows = [its_row()]
    ladder.upload(name, skill=ladder.skills[ladder.current[name].label])
    rows.append(its_row())
    while ladder.play_round():
        rows.append(its_row())
    return rows
