"""How many matches `arena compare --by points` saves between close versions, and how often its verdict is false.

Each pair plays four-seat series in this process. Both tests are then run on the same resamples of those series, since
the length of a single comparison varies widely.

Usage: python -m benchmarks.by_points [SERIES]
"""

import sys
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean, median, stdev
from typing import Any

from arena.competition.measures import POINTS_BOUND, Sides, effect_in_places, effect_in_points
from arena.game.record import MatchRecord
from arena.pairing.schedule import Duel
from arena.ranking.sequential import SequentialTest
from arena.sdk import Kind, Move, Phase, View, play_match, sample_bot

RESAMPLES = 100
MOST_SERIES = 2500  # as by default
SIDES = Sides("new", "a", old_copies=frozenset("abc"), rivals=frozenset())
COUNTER: Any = sample_bot("counter")
TESTS = {"places": (2.0, 0.1), "points": (POINTS_BOUND, 20.0)}  # the bound and the margin

Change = Callable[[View, Move], Move]  # from a position and `counter`'s move there, to the changed version's move


def _bids_up_to_120(view: View, move: Move) -> Move:
    return view.legal[0] if view.phase is Phase.AUCTION and move.amount > 120 else move


def _bids_less_often(view: View, move: Move) -> Move:
    return view.legal[0] if view.phase is Phase.AUCTION and view.rng.random() < 0.25 else move


def _seldom_bombs(view: View, move: Move) -> Move:
    return view.legal[0] if move.kind is Kind.BOMB and view.rng.random() < 0.3 else move


def _slips_in_defence(view: View, move: Move) -> Move:
    is_defending = view.phase is Phase.TRICKS and view.seat != view.declarer
    return view.rng.choice(view.legal) if is_defending and view.rng.random() < 0.15 else move


def _slips_as_declarer(view: View, move: Move) -> Move:
    cards = [each for each in view.legal if each.kind is Kind.PLAY]
    return view.rng.choice(cards) if cards and view.seat == view.declarer and view.rng.random() < 0.04 else move


CHANGES: list[Change] = [_bids_up_to_120, _bids_less_often, _seldom_bombs, _slips_in_defence, _slips_as_declarer]


def changed(change: Change) -> Any:
    class Changed(COUNTER):  # type: ignore[misc]
        def choose(self, view: View) -> Move:
            return change(view, super().choose(view))

    return Changed


def played_series(new: Any, count: int) -> list[list[MatchRecord]]:
    return [
        [
            play_match(
                [new if name == "new" else COUNTER for name in each.seats], match_id=str(each.id), names=each.seats
            )
            for each in series
        ]
        for series in Duel(versions=["new"], rivals=sorted(SIDES.old_copies), seats=4).series(count)
    ]


def run_test(effects: Sequence[float], by: str, seed: int) -> SequentialTest:
    rng = Random(seed)
    test = SequentialTest(*TESTS[by])
    while test.verdict == "undecided" and test.count < MOST_SERIES:
        test.add(effects[rng.randrange(len(effects))])
    return test


def median_matches(effects: Sequence[float], by: str) -> float:
    return 4 * median(run_test(effects, by, seed).count for seed in range(RESAMPLES))


def false_verdicts(effects: Sequence[float]) -> int:
    """Of as many comparisons in which the true effect is zero, but the series are as skewed and tied as these."""
    gains = sum(effect for effect in effects if effect > 0)
    losses = -sum(effect for effect in effects if effect < 0)
    smaller = min(gains, losses)
    balanced = [effect * smaller / (gains if effect > 0 else losses) if effect else 0.0 for effect in effects]
    return sum(run_test(balanced, "points", seed).verdict in ("better", "worse") for seed in range(RESAMPLES))


def main(series_count: int) -> None:
    ratios = []
    false = 0
    for change in CHANGES:
        all_series = played_series(changed(change), series_count)
        places = [effect_in_places(series, SIDES) for series in all_series]
        points = [effect_in_points(series, SIDES) for series in all_series]
        by_places, by_points = median_matches(places, "places"), median_matches(points, "points")
        ratios.append(by_points / by_places)
        false += false_verdicts(points)
        effects = (
            f"{fmean(places):+.2f} ± {stdev(places):.2f} places, {fmean(points):+.0f} ± {stdev(points):.0f} points"
        )
        print(f"{change.__name__.strip('_').replace('_', ' ')}: a series gives {effects}")
        print(f"  median matches: {by_places:.0f} by places, {by_points:.0f} by points ({ratios[-1]:.2f})", flush=True)
    print(f"By points takes {median(ratios):.2f} of the matches, in the median of these pairs.")
    print(f"False verdicts by points: {false / (RESAMPLES * len(CHANGES)):.1%} of {RESAMPLES * len(CHANGES)}.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 250)
