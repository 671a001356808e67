"""`arena ranking` and each page, on 100,000 stored matches among 16 bots against 100."""

import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from functools import partial
from itertools import islice
from pathlib import Path

from arena.competition.opening import created
from arena.progress import ignore
from benchmarks.measure import ARENA, timed
from benchmarks.synthetic import as_played, field

PAGES = ["../../", "index.html", "bot-1.html", "matches.html", "matches.html?bot=1&result=won", "match-r1t9m1.html"]


def fill(out: Path, matches: int) -> None:
    with created(field(bots=16, rounds=14), out, ignore) as tournament:
        pairings = islice(tournament.schedule.pairings(rounds=14), matches)
        tournament.store.add([as_played(pairing.fixture("seed", fresh=False)) for pairing in pairings])
        began = time.perf_counter()
        tournament.refresh_standings()
        print(f"{matches:,} matches: figures built from the records in {time.perf_counter() - began:.1f} s")


def readings(out: Path) -> dict[str, float]:
    found = {"arena ranking": timed(lambda: subprocess.check_output([*ARENA, "ranking", out]), 5)}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen([*ARENA, "serve", out, "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            base = f"{server.stderr.readline().split()[2]}t/{out.name}/"
            for page in PAGES:
                found[page] = timed(partial(lambda url: opener.open(url).read(), urllib.parse.urljoin(base, page)), 15)
        finally:
            server.terminate()
    return found


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        for matches in (100, 100_000):
            fill(Path(home, str(matches)), matches)
        small, large = readings(Path(home, "100")), readings(Path(home, "100000"))
    for what, seconds in small.items():
        print(f"{what:32}{seconds * 1000:6.0f} ms{large[what] * 1000:6.0f} ms   {large[what] / seconds:.2f} times")


if __name__ == "__main__":
    main()
