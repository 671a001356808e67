"""What ten times the matches cost, and how many matches a second the coordinator alone can take in."""

import pickle
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from arena.game.fixture import Fixture
from arena.game.match_id import MatchId
from arena.launcher.entry import Broken, Entry
from arena.protocol.limits import Limits
from arena.referee.messages import Ended, Event, Heat
from arena.scheduler.goal import Goal
from arena.scheduler.tournament import created, play
from benchmarks.measure import RULE_BASED, measured, use_two_cores
from benchmarks.synthetic import Silence, as_played, field

SMALL, FED_ROUNDS = 500, 3


class InstantWorkers:
    """Report real records at once, pickled as a worker's are, so that only the coordinator's work is left."""

    capacity = 16

    def make_ready(self, entries: Sequence[Entry], limits: Limits, say: Callable[[str], None]) -> list[Broken]:
        return []

    def start(self, heat: Heat, fixtures: Sequence[Fixture], report: Callable[[Event], None]) -> "InstantWorkers":
        def feed() -> None:
            for fixture in fixtures:
                report(pickle.loads(pickle.dumps(as_played(fixture))))
            report(Ended())

        threading.Thread(target=feed, daemon=True).start()
        return self

    def stop(self) -> None: ...


def main() -> None:
    use_two_cores()
    with tempfile.TemporaryDirectory() as home:
        small, large = (
            measured("tournament", "run", *RULE_BASED, "--rounds", matches // 4, "--out", Path(home, str(matches)))
            for matches in (SMALL, 10 * SMALL)
        )
        for what, few, many in zip(("seconds", "MB in the runner", "MB in all"), small, large, strict=True):
            print(f"{what:17}{few:7.1f} for {SMALL:,} matches,{many:7.1f} for {10 * SMALL:,}: {many / few:.2f} times")
        print(
            f"stored: {Path(home, str(10 * SMALL), 'tournament.db').stat().st_size / (10 * SMALL):,.0f} bytes a match"
        )
        as_played(
            Fixture(0, MatchId(1, 1, 1), (), b"")
        )  # plays the stock of records, which is not the coordinator's work
        with created(field(16, FED_ROUNDS), "seed", Path(home, "fed"), Silence()) as store:
            began = time.perf_counter()
            intake = play(store, InstantWorkers(), Silence(), Goal()).matches / (time.perf_counter() - began)
    per_core = 10 * SMALL / large.seconds / 2
    print(f"coordinator: {intake:,.0f} matches/s, rating included")
    print(f"a core plays {per_core:.0f}, so that feeds {intake / per_core:.0f}")


if __name__ == "__main__":
    main()
