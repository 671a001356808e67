"""How many matches duplicate deals save `arena compare` against fresh ones.

Each pair plays the same number of four-seat series both ways, in this process. The sequential test is then run on
many resamples of those series, since the length of a single comparison varies widely.
"""

import runpy
from random import Random
from statistics import median, stdev
from typing import Any

from arena.launcher.samples import sample_folder
from arena.pairing.schedule import Duel
from arena.ranking.sequential import SequentialTest
from arena.scheduler.compare import mid_places
from arena.sdk import Move, Phase, View, play_match

SERIES, RESAMPLES = 200, 200


def sample(name: str) -> Any:
    return runpy.run_path(str(sample_folder(name) / "bot.py"))[name.title()]


class Timid(sample("counter")):  # type: ignore[misc]
    """A small change, as an author would make: it never bids above 110."""

    def choose(self, view: View) -> Move:
        move: Move = super().choose(view)
        return view.legal[0] if view.phase is Phase.AUCTION and move.amount > 110 else move


def effects(new: Any, old: Any, fresh: bool) -> list[float]:
    found = []
    for series in Duel(["new", "a", "b", "c"], 4, against=False).series(SERIES):
        places = 0.0
        for number, names in enumerate(series.lineups, 1):
            bots = [new if name == "new" else old for name in names]
            places += mid_places(play_match(bots, match_id=f"{series.id}m{number}", fresh=fresh, names=names))["new"]
        found.append((10 - places / 4) / 3 - places / 4)  # the four places add up to 10
    return found


def matches_needed(sampled: list[float], rng: Random) -> int:
    test = SequentialTest(2, 0.1)
    while test.verdict == "undecided":
        test.add(rng.choice(sampled))
    return 4 * test.count


def main() -> None:
    pairs = {
        "counter, greedy": (sample("counter"), sample("greedy")),
        "counter, a small change": (sample("counter"), Timid),
    }
    for label, (new, old) in pairs.items():
        duplicate, fresh = effects(new, old, False), effects(new, old, True)
        # Both have the same true effect, so both get the best estimate of it.
        mean = sum(duplicate) / SERIES
        fresh = [max(-2, min(2, effect - sum(fresh) / SERIES + mean)) for effect in fresh]
        rng = Random(0)
        needed = [median(matches_needed(each, rng) for _ in range(RESAMPLES)) for each in (duplicate, fresh)]
        print(f"{label}: effect {mean:+.2f}, variance cut {(stdev(fresh) / stdev(duplicate)) ** 2:.1f} times")
        print(f"  median matches: {needed[0]:.0f} duplicate, {needed[1]:.0f} fresh, {needed[1] / needed[0]:.1f} times")


if __name__ == "__main__":
    main()
