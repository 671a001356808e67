"""What ten times the matches cost, and how many matches a second the coordinator alone can take in."""

import pickle
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from arena.build.entry import Broken, Entry
from arena.competition.opening import created
from arena.game.fixture import Fixture
from arena.progress import Report, ignore
from arena.protocol.limits import Limits
from arena.referee.worker.messages import Ended, Heat
from arena.scheduler.goals import Goal
from arena.scheduler.play import play
from arena.scheduler.workers.interface import Listen
from benchmarks.measure import RULE_BASED, Run, measured, use_two_cores
from benchmarks.synthetic import as_played, field, stock_of_styles

FEW = 500  # matches
MANY = 10 * FEW


class InstantWorkers:
    """Report real records at once, pickled as a worker's are, so that only the coordinator's work is left."""

    capacity = 16

    spare_cores: tuple[int, ...] = ()

    def free_spare_cores(self, wanted: bool) -> None:
        pass

    def admit(self, entry: Entry, report: Report) -> None:
        pass

    def dismiss(self, name: str) -> None:
        pass

    def make_ready(self, entries: Sequence[Entry], limits: Limits, report: Report) -> list[Broken]:
        return []

    def start(self, heat: Heat, fixtures: Sequence[Fixture], listen: Listen) -> "InstantWorkers":
        def feed() -> None:
            for fixture in fixtures:
                listen(pickle.loads(pickle.dumps(as_played(fixture))))
            listen(Ended())

        threading.Thread(target=feed, daemon=True).start()
        return self

    def stop(self) -> None:
        """Its heats end by themselves."""

    def give_way(self) -> None:
        pass

    def resume(self) -> bool:
        return False


def tournament_of(matches: int, out: Path) -> Run:
    return measured("tournament", "run", *RULE_BASED, "--rounds", matches // 4, "--out", out)


def coordinator_rate(out: Path) -> float:
    """Matches a second."""
    stock_of_styles()  # playing and reading the stock is not the coordinator's work
    with created(field(bots=16, rounds=3), out, ignore) as tournament:
        began = time.perf_counter()
        standings = play(tournament, InstantWorkers(), ignore, Goal())
        return standings.matches / (time.perf_counter() - began)


def main() -> None:
    use_two_cores()
    with tempfile.TemporaryDirectory() as home:
        short_run = tournament_of(FEW, Path(home, "few"))
        long_run = tournament_of(MANY, Path(home, "many"))
        stored_bytes = Path(home, "many", "tournament.db").stat().st_size
        intake = coordinator_rate(Path(home, "fed"))
    for what, few, many in zip(("seconds", "MB in the runner", "MB in all"), short_run, long_run, strict=True):
        print(f"{what:17}{few:7.1f} for {FEW:,} matches,{many:7.1f} for {MANY:,}: {many / few:.2f} times")
    print(f"stored: {stored_bytes / MANY:,.0f} bytes a match")
    played_by_a_core = MANY / long_run.seconds / 2
    print(f"coordinator: {intake:,.0f} matches/s, rating included")
    print(f"a core plays {played_by_a_core:.0f}, so that feeds {intake / played_by_a_core:.0f}")


if __name__ == "__main__":
    main()
