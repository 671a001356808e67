"""Whether slow bots and slow builds hold up an honest upload, and how well a ladder foresees its own pace.

It runs real sandboxed ladders, and takes about four minutes.
"""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.competition.kinds import open_ladder
from arena.competition.ladder import Ladder
from arena.intake.samples import sample_folder
from arena.intake.source import parse_one_bot
from arena.ladder.forecast import seconds_to_settle
from arena.ladder.uploads import queue_organisers
from arena.store.draws import matches_played
from arena.store.versions import Version, versions_of
from benchmarks.measure import ARENA

SLOW_BUILDS = 4
THINKING = """
import time
from arena.sdk import Bot, run

class Thinker(Bot):
    def choose(self, view):
        until = time.monotonic() + ({seconds} if {is_due} else 0)
        while time.monotonic() < until:
            pass
        return view.legal[0]

run(Thinker)  # {name}
"""


@contextmanager
def running_ladder(folder: Path, *flags: str) -> Iterator[Ladder]:
    for words in (["create", folder, "--sandbox", *flags], ["add", folder, "greedy", "cautious", "counter"]):
        subprocess.run([*ARENA, "ladder", *map(str, words)], check=True, stdout=subprocess.DEVNULL)
    command = [*ARENA, "ladder", "run", str(folder)]
    with open_ladder(folder) as ladder, subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
        try:
            yield ladder
        finally:
            run.terminate()


def upload(ladder: Ladder, name: str, files: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for file, text in files.items():
            Path(folder, file).write_text(text)
        queue_organisers(ladder, parse_one_bot(f"{name}={folder}"))


def seconds_until(condition: Callable[[], object]) -> float:
    began = time.monotonic()
    while not condition():
        time.sleep(0.25)
    return time.monotonic() - began


def is_settled(ladder: Ladder, version: Version) -> bool:
    return matches_played(ladder.store, version.id) >= ladder.terms.matches_each


def honest_upload(ladder: Ladder, name: str) -> tuple[float, float]:
    """The seconds to its verdict, and from there until it is settled."""
    upload(ladder, name, {"bot.py": (sample_folder("counter") / "bot.py").read_text() + f"# {name}\n"})
    verdict_s = seconds_until(lambda: versions_of(ladder.store, name))
    (version,) = versions_of(ladder.store, name)
    return verdict_s, seconds_until(lambda: is_settled(ladder, version))


def beside_offenders(home: Path) -> None:
    with running_ladder(home / "offenders") as ladder:
        honest_upload(ladder, "first")  # which settles the house bots too
        usual = honest_upload(ladder, "usual")
        # It is quick in its check, so that the ladder has no warning.
        after_its_check = f"time.time() > {time.time() + 12}"
        upload(ladder, "slow", {"bot.py": THINKING.format(seconds=0.9, is_due=after_its_check, name="slow")})
        seconds_until(lambda: versions_of(ladder.store, "slow"))
        time.sleep(20)
        for number in range(SLOW_BUILDS):
            files = {"bot.toml": f'build = "sleep 88{number}"\nrun = "python bot.py"', "bot.py": ""}
            upload(ladder, f"sleeper{number}", files)
        time.sleep(5)
        hindered = honest_upload(ladder, "hindered")
    print(f"Alone:            a verdict in {usual[0]:.0f} s, settled {usual[1]:.0f} s later")
    print(f"Beside offenders: a verdict in {hindered[0]:.0f} s, settled {hindered[1]:.0f} s later")
    print(f"From upload to settled, {sum(hindered) / sum(usual):.1f} times as long")


def with_half_the_class_slow(home: Path) -> None:
    names = ["slow0", "slow1", "slow2"]
    with running_ladder(home / "class", "--matches-each", "12") as ladder:
        for name in names:
            upload(ladder, name, {"bot.py": THINKING.format(seconds=0.03, is_due=True, name=name)})
        seconds_until(lambda: all(versions_of(ladder.store, name) for name in names))
        foreseen_s = max(seconds_to_settle(ladder, ladder.standings(complete=True)).values())
        versions = [versions_of(ladder.store, name)[0] for name in names]
        taken_s = seconds_until(lambda: all(is_settled(ladder, version) for version in versions))
    print(f"Half the class slow: the last was foreseen to settle in {foreseen_s:.0f} s, and did in {taken_s:.0f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        beside_offenders(Path(scratch))
        with_half_the_class_slow(Path(scratch))
