from collections import Counter
from itertools import combinations, islice

import numpy as np
import pytest

from arena.pairing.large_fields import Balanced, Gauntlet, patterns
from arena.scheduler import goals
from tests.ranking.simulation import rows_of, simulate


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("bots", [4, 5, 9, 30, 64])
def test_each_balanced_round_seats_all_equally_and_keeps_pairs_even(bots, seats):
    schedule, met = Balanced(range(bots), seats), Counter()
    for tables in map(list, islice(schedule.rounds(), 25)):
        by_seat = Counter(
            pair for table in tables for seating in schedule.seatings(table) for pair in enumerate(seating)
        )
        assert len(by_seat) == bots * seats and set(by_seat.values()) == {seats}
        met.update(pair for table in tables for pair in combinations(sorted(table), 2))
        counts = [met[pair] for pair in combinations(range(bots), 2)]
        assert max(counts) - min(counts) <= 2


def test_the_patterns_never_change():
    assert list(islice(patterns(30, 4), 3)) == [(0, 1, 3, 7), (0, 5, 8, 17), (0, 10, 25, 11)]


def test_in_a_gauntlet_each_table_has_one_challenger_and_the_field_is_even():
    seatings = [pairing.seats for pairing in Gauntlet("XY", "abcdefg", 4).pairings(2)]
    assert all(sum(name in "XY" for name in seating) == 1 for seating in seatings)
    by_seat = Counter(pair for seating in seatings for pair in enumerate(seating))
    assert {(name in "XY", count) for (_, name), count in by_seat.items()} == {(True, 14), (False, 12)}


def test_three_balanced_rounds_order_64_bots():
    rng, found = np.random.default_rng(64), []
    for _ in range(5):
        skills = rng.normal(25, 3, 64)
        ledger = simulate(rng, skills, 3, luck=0.5, schedule=Balanced(range(64), 4))
        found.append(np.corrcoef([-row.rank for row in rows_of(ledger)], skills.argsort().argsort())[0, 1])
    print(f"{len(ledger)} matches: rank correlation {min(found):.3f} to {max(found):.3f}")
    assert min(found) > 0.95


def test_a_deadline_plays_the_whole_rounds_that_fit(monkeypatch):
    now = 0.0
    monkeypatch.setattr(goals, "time", type("Time", (), {"monotonic": lambda: now}))
    deadline, rounds, more = goals.Deadline(3600, 10**9), 0, 1
    while more:
        now, rounds = now + 70 * more, rounds + more
        deadline.saw([None] * 20 * more)
        more = deadline.more_rounds(rounds, 20)
    assert rounds == 3600 // 70
