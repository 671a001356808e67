"""How many matches duplicate deals save `arena compare` against fresh ones.

Each pair plays the same number of four-seat series both ways, in this process. The sequential test is then run on
many resamples of those series, since the length of a single comparison varies widely.
"""

from random import Random
from statistics import fmean, median, stdev
from typing import Any

from arena.competition.measures import mid_places
from arena.pairing.schedule import Duel
from arena.ranking.sequential import SequentialTest
from arena.sdk import Move, Phase, View, play_match, sample_bot

SERIES = 200
RESAMPLES = 200


class Timid(sample_bot("counter")):  # type: ignore[misc]
    """A small change, as an author would make: it never bids above 110."""

    def choose(self, view: View) -> Move:
        move: Move = super().choose(view)
        return view.legal[0] if view.phase is Phase.AUCTION and move.amount > 110 else move


def effects(new: Any, old: Any, fresh: bool) -> list[float]:
    found = []
    for series in Duel(versions=["new"], rivals=["a", "b", "c"], seats=4).series(SERIES):
        places = []
        for pairing in series:
            bots = [new if name == "new" else old for name in pairing.seats]
            record = play_match(bots, match_id=str(pairing.id), fresh=fresh, names=pairing.seats)
            places.append(mid_places(record)["new"])
        new_place = fmean(places)
        old_place = (10 - new_place) / 3  # the four places add up to 10
        found.append(old_place - new_place)
    return found


def matches_needed(sampled: list[float], rng: Random) -> int:
    test = SequentialTest(2, 0.1)
    while test.verdict == "undecided":
        test.add(rng.choice(sampled))
    return 4 * test.count


def main() -> None:
    pairs = {
        "counter, greedy": (sample_bot("counter"), sample_bot("greedy")),
        "counter, a small change": (sample_bot("counter"), Timid),
    }
    for label, (new, old) in pairs.items():
        duplicate = effects(new, old, fresh=False)
        fresh = effects(new, old, fresh=True)
        # Both have the same true effect, so both get the best estimate of it.
        mean = fmean(duplicate)
        shift = mean - fmean(fresh)
        fresh = [max(-2, min(2, effect + shift)) for effect in fresh]
        rng = Random(0)
        needed = [median(matches_needed(each, rng) for _ in range(RESAMPLES)) for each in (duplicate, fresh)]
        print(f"{label}: effect {mean:+.2f}, variance cut {(stdev(fresh) / stdev(duplicate)) ** 2:.1f} times")
        print(f"  median matches: {needed[0]:.0f} duplicate, {needed[1]:.0f} fresh, {needed[1] / needed[0]:.1f} times")


if __name__ == "__main__":
    main()
