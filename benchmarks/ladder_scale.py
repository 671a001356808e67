"""A ladder of 200 names and 2,000 versions, with a million matches against 10,000.

`python -m benchmarks.ladder_scale 100000` gives the large one another number of matches.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

from arena.competition.kinds import open_ladder, read_ladder
from arena.ladder.draws import store_draw, unplayed_draws
from arena.ladder.matchmaker import Matchmaker
from arena.store.folder import Folder
from arena.store.versions import current_versions
from arena.web.ladder.pages import LadderSite
from arena.web.ladder.private import authors_panels
from arena.web.results.match_list import MatchFilter
from benchmarks.measure import timed
from benchmarks.synthetic_ladder import SyntheticLadder

SMALL = 10_000
LARGE = 1_000_000
LATEST = 400  # matches that come after the first refresh
TIMES = 9
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def refresh(path: Path) -> str:
    began, processor_began = time.perf_counter(), time.process_time()
    with read_ladder(Folder(path)) as ladder:
        matches = ladder.write_ranking().matches
    seconds = time.perf_counter() - began
    processor_s = time.process_time() - processor_began
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_PER_MB
    return f"{matches:,} matches in {seconds:.1f} s ({processor_s:.1f} s of processor time), peak {peak_mb:,.0f} MB"


def fill(path: Path, matches: int, fresh_process: ProcessPoolExecutor) -> None:
    ladder = SyntheticLadder(path, names=200, versions=2000, matches=matches)
    ladder.store_matches(until=matches - LATEST)
    ladder.keep_ledger()
    print("First refresh:", fresh_process.submit(refresh, path).result(), flush=True)
    ladder.store_matches(until=matches)
    print("Next refresh: ", fresh_process.submit(refresh, path).result(), flush=True)


def readings(path: Path) -> dict[str, float]:
    def page(make: Callable[[LadderSite], str]) -> float:
        def open_and_make() -> None:
            with read_ladder(Folder(path)) as ladder:
                make(LadderSite(ladder))

        return timed(open_and_make, TIMES)

    found = {
        "The ranking page": page(LadderSite.ranking),
        "A bot's page": page(lambda site: site.bot(1)),
        "The list of matches": page(
            lambda site: site.matches(MatchFilter(bot=None, result=None), after=None, before=None)
        ),
        "A name's matches": page(lambda site: site.matches(MatchFilter(bot=1, result=None), after=None, before=None)),
        "An author's page": timed(lambda: authors_panels(Folder(path), "name0"), TIMES),
    }
    with open_ladder(path) as ladder, ladder.folder.writing():
        current = current_versions(ladder.store)
        found["Starting to draw"] = timed(lambda: (unplayed_draws(ladder.store), Matchmaker(ladder)), 3)
        matchmaker = Matchmaker(ladder)

        rounds = []
        for _ in range(TIMES):
            began = time.perf_counter()
            tables = matchmaker.draw_quick(current, held_up=Counter())
            matchmaker.expect(store_draw(ladder.store, tables))
            rounds.append((time.perf_counter() - began, len(tables)))
        found["Drawing a round"] = median(seconds for seconds, _ in rounds)
        found["Drawing a table"] = median(seconds / tables for seconds, tables in rounds)
    return found


def main() -> None:
    sizes = (SMALL, int(sys.argv[1]) if sys.argv[1:] else LARGE)
    # Forked from a server that starts while this process is small, since a child inherits its parent's peak.
    context = multiprocessing.get_context("forkserver")
    with (
        tempfile.TemporaryDirectory() as home,
        ProcessPoolExecutor(1, mp_context=context, max_tasks_per_child=1) as fresh_process,
    ):
        paths = [Path(home, name) for name in ("small", "large")]
        for path, matches in zip(paths, sizes, strict=True):
            fill(path, matches, fresh_process)
        small, large = map(readings, paths)
    for what, seconds in small.items():
        print(f"{what:22}{seconds * 1000:8.1f} ms{large[what] * 1000:8.1f} ms   {large[what] / seconds:.2f} times")


if __name__ == "__main__":
    main()
