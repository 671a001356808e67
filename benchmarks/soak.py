"""Thousands of matches beside a bot that fails at random: nothing may be lost, doubled or blamed on another."""

import tempfile
from collections import Counter
from pathlib import Path

from arena.competition.tournament import Tournament
from arena.store.folder import Folder
from arena.store.store import Store
from benchmarks.measure import RULE_BASED, measured, use_two_cores

FLAKY = Path(__file__).with_name("flaky_bot.py")
MATCHES_A_ROUND = 20


def soak(matches: int, out: Path) -> bool:
    rounds = matches // MATCHES_A_ROUND
    run = measured(
        "tournament", "run", *RULE_BASED, "--bot", FLAKY, "--rounds", rounds, "--move-time", "500ms", "--out", out
    )
    with Tournament(Store(Folder(out))) as tournament:
        due = Counter(str(pairing.id) for pairing in tournament.schedule.pairings(rounds))
        records = [played.record for played in tournament.store.matches()]
    found = Counter(record.id for record in records)
    faults = [(record.seats[record.fault.seat], record.fault.kind.value) for record in records if record.fault]
    lost = (due - found).total()
    doubled = (found - due).total()
    unjust = len([bot for bot, _ in faults if bot != FLAKY.stem])
    print(f"{matches:,} matches in {run.seconds:.0f} s: {lost} lost, {doubled} doubled, {unjust} faults of sound bots")
    print(f"  faults: {dict(Counter(kind for _, kind in faults))}")
    print(f"  peak memory: {run.runner_mb:.0f} MB in the runner, {run.total_mb:.0f} MB in all")
    return bool(faults) and not (lost or doubled or unjust)


if __name__ == "__main__":
    use_two_cores()
    with tempfile.TemporaryDirectory() as home:
        sound = [soak(matches, Path(home, str(matches))) for matches in (500, 5000)]
    raise SystemExit(not all(sound))
