"""The whole `arena tournament run` against the no-game gRPC ceiling, on two cores."""

import tempfile
from pathlib import Path

from arena.store.folder import Folder
from benchmarks.ceiling import ceiling
from benchmarks.measure import RULE_BASED, decisions_in, measured, use_two_cores

MATCHES = 2000


def main() -> None:
    use_two_cores()
    with tempfile.TemporaryDirectory() as home:
        out = Path(home, "out")
        top, run = ceiling(), measured("tournament", "run", *RULE_BASED, "--rounds", MATCHES // 4, "--out", out)
        rate = decisions_in(out) / run.seconds
        print(f"ceiling      {top:9,.0f} decisions/s")
        print(f"tournament   {rate:9,.0f} decisions/s, {rate / top:.2f} of the ceiling")
        print(f"stored       {Folder(out).database.stat().st_size / MATCHES:9,.0f} bytes a match")


if __name__ == "__main__":
    main()
