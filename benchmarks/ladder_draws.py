"""How soon a new version settles on a ladder of 200 names, whether intervals cover, and whether the ranking is fair.

It counts simulated matches, not time. To run only some parts, name them: settling, coverage, ages, gains, places or
rerolls.
"""

import sys
from collections.abc import Callable, Sequence
from math import exp, log
from statistics import fmean, stdev

from arena.ranking.standings import Standing
from arena.store.versions import label_of
from benchmarks.ladder_fairness import ranks_by_uploads, rows_while_provisional, shown_gain
from benchmarks.rerolling import Copies
from benchmarks.simulated_ladder import Result, SimulatedLadder

NAMES = 200
SPREAD = 5.0  # the standard deviation of the names' skills
ACCURACY = 1.0  # a rating has settled when its 95% interval is no wider than this either way
NEWCOMERS = 30
LADDERS = 8
UPDATES = 60  # on each ladder
AUTHORS = 600
CLASS = 60  # names


def settled_ladder(seed: int, names: int = NAMES) -> SimulatedLadder:
    ladder = SimulatedLadder(seed)
    for number in range(names):
        ladder.upload(f"name{number}", ladder.random.gauss(25, SPREAD))
    ladder.settle()
    return ladder


def settling() -> None:
    """Each newcomer's skill has nothing to do with its predecessor's, which is the hardest case for the drawing."""
    ladder = settled_ladder(seed=0)
    before = list(ladder.results)
    least = NAMES * ladder.matches_each // ladder.seats
    print(f"{NAMES} names settled in {len(before):,} matches; the least possible is {least:,}.")
    stints: dict[str, list[Result]] = {}
    for number in range(NEWCOMERS):
        label = ladder.upload(f"name{number}", ladder.random.gauss(25, SPREAD))
        start = len(ladder.results)
        ladder.settle()
        stints[label] = ladder.results[start:]

    def drawn(matches: int) -> list[Result]:
        return before + [result for stint in stints.values() for result in stint[:matches]]

    even_results: list[Result] = []
    field = [contender.label for contender in ladder.current.values()]

    def even(matches: int) -> list[Result]:
        while len(even_results) < matches:
            ladder.random.shuffle(field)
            for start in range(0, NAMES, ladder.seats):
                even_results.extend(ladder.series(tuple(field[start : start + ladder.seats])))
        return before + even_results[:matches]

    print("The ladder's draws:")
    ours = _matches_to_settle(ladder, list(stints), drawn, start=64)
    print("Even draws:")
    theirs = _matches_to_settle(ladder, list(stints), even, start=4000)
    own_matches = theirs * ladder.seats / NAMES
    print(f"Settled after {ours:,.0f} against {theirs:,.0f} matches: {ours / theirs:.3f} (target: at most 0.2).")
    print(f"Of those, it played {ours:,.0f} against {own_matches:,.0f} itself.")


def _matches_to_settle(
    ladder: SimulatedLadder, newcomers: Sequence[str], results_after: Callable[[int], list[Result]], start: int
) -> float:
    """Doubles the matches until the mean margin is within ACCURACY, and interpolates between the last two."""

    def margin_after(matches: int) -> float:
        rated = ladder.rate(results_after(matches))
        truth = ladder.true_mu(rated)
        rows = [row for row in rated.ranking if row.name in newcomers]
        margin = fmean(row.mu_high - row.mu for row in rows)
        error = fmean((row.mu - truth[row.name]) ** 2 for row in rows) ** 0.5
        print(f"  after {matches:,} matches: interval ±{margin:.2f}, true error {error:.2f} (root mean square)")
        return margin

    matches = start
    wider = margin_after(matches)
    while (narrower := margin_after(2 * matches)) > ACCURACY:
        matches, wider = 2 * matches, narrower
    return matches * exp(log(2) * log(wider / ACCURACY) / log(wider / narrower))


def coverage() -> None:
    """After all have settled, some names upload versions a little better or worse, three at a time."""
    hits: dict[str, list[bool]] = {"all versions": [], "later versions": [], "rows of names": []}
    chances: list[tuple[float, bool]] = []
    for seed in range(1, LADDERS + 1):
        ladder = settled_ladder(seed)
        for update in range(1, UPDATES + 1):
            name = ladder.random.choice(list(ladder.current)[: UPDATES // 2])
            ladder.upload(name, ladder.skills[ladder.current[name].label] + ladder.random.gauss(0.5, 1))
            if update % 3 == 0:
                ladder.settle()
        rated = ladder.rate(ladder.results)
        truth = ladder.true_mu(rated)
        shown = ladder.shown(rated)
        every = shown.versions or []
        hits["all versions"] += [_covers(row, truth[_label(row)]) for row in every]
        hits["later versions"] += [_covers(row, truth[_label(row)]) for row in every if row.version != 1]
        hits["rows of names"] += [_covers(row, truth[_label(row)]) for row in shown.ranking]
        for row, below in zip(shown.ranking, shown.ranking[1:], strict=False):
            chances.append((row.better_than_next or 0, truth[_label(row)] > truth[_label(below)]))
    for group, covered in hits.items():
        print(f"Intervals of {group}: {fmean(covered):.1%} of {len(covered):,} cover (target: 93 to 97%).")
    chances.sort()
    for part in (chances[: len(chances) // 2], chances[len(chances) // 2 :]):
        said, happened = map(fmean, zip(*part, strict=True))
        print(f"Better than the next: said {said:.1%}, and true of {happened:.1%} of {len(part)} rows.")


def _label(row: Standing) -> str:
    return label_of(row.name, row.version or 1)


def _covers(row: Standing, mu: float) -> bool:
    return row.mu_low <= mu <= row.mu_high


def ages() -> None:
    ranks = [ranks_by_uploads(SimulatedLadder(seed), names=CLASS, uploads=5) for seed in range(3 * LADDERS)]
    once, often = zip(*ranks, strict=True)
    error = stdev(once) / len(once) ** 0.5
    print(f"Mean rank among {CLASS} equal names: {fmean(once):.1f} after one upload, {fmean(often):.1f} after five")
    print(f"  (each give or take {error:.1f}; target: both {(CLASS + 1) / 2}).")


def gains() -> None:
    for true_gain, earlier in ((0.5, 1), (1, 1), (1, 10), (2, 1)):
        shown = shown_gain(settled_ladder(seed=0, names=CLASS), true_gain=true_gain, earlier_versions=earlier)
        print(f"A true gain of {true_gain} after {earlier} equal versions shows as {shown:+.2f} (target for 1: 0.7).")


def places() -> None:
    ladder = settled_ladder(seed=0, names=CLASS)
    rating_moves = []
    rank_moves = []
    for name in list(ladder.current)[:NEWCOMERS]:
        before, *meanwhile = rows_while_provisional(ladder, name)
        rating_moves.append(max(abs(row.rating - before.rating) for row in meanwhile))
        rank_moves.append(max(abs(row.rank - before.rank) for row in meanwhile))
    print(f"While an equal version is provisional, its name's rating strays by {fmean(rating_moves):.2f} on average,")
    print(f"  and its rank among {CLASS} by {fmean(rank_moves):.1f}; at worst by {max(rank_moves)}.")


def rerolls() -> None:
    for title, idle in {"With idle time after each try": True, "With none": False}.items():
        copies = Copies(settled_ladder(seed=0, names=CLASS), copies=100, idle=idle)
        print(f"{title}, one upload's standard error is {copies.error:.2f}. The gain of 30 (target: at most 0.25):")
        for name, tactic in copies.tactics().items():
            print(f"  {name}: {copies.gain(tactic, tries=30, authors=AUTHORS):+.2f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (settling, coverage, ages, gains, places, rerolls)}
    for part_name in sys.argv[1:] or parts:
        parts[part_name]()
