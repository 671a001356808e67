from collections import Counter
from itertools import combinations, islice

import pytest

from arena.pairing.heats import Heats, Pace, unplayed
from arena.pairing.schedule import RoundRobin


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("bots", range(4, 9))
def test_six_rounds_even_out_seats_pairs_and_neighbours_exactly(bots, seats):
    lineups = [lineup for series in RoundRobin("abcdefgh"[:bots], seats).series(6) for lineup in series.lineups]
    by_seat = Counter(pair for lineup in lineups for pair in enumerate(lineup))
    pairs = Counter(pair for lineup in lineups for pair in combinations(sorted(lineup), 2))
    follows = Counter((lineup[seat - 1], lineup[seat]) for lineup in lineups for seat in range(seats))
    assert (len(by_seat), len(pairs), len(follows)) == (bots * seats, bots * (bots - 1) // 2, bots * (bots - 1))
    assert [len(set(counts.values())) for counts in (by_seat, pairs, follows)] == [1, 1, 1]


def test_the_order_ids_and_keys_never_change():
    series = list(RoundRobin("abcde", 4).series(2))
    assert ["".join(each.lineups[0]) for each in series[:7]] == ["abcd", "abec", "adbe", "adec", "becd", "abdc", "acbe"]
    fixture = series[6].fixture(1, "seed", fresh=False)
    assert (fixture.number, str(fixture.id), fixture.id.series, "".join(fixture.seats)) == (
        25,
        "r2t2m2",
        "r2t2",
        "eacb",
    )
    assert (fixture.key.hex()[:16], series[6].fixture(1, "seed", fresh=True).key.hex()[:16]) == (
        "6d56233e6d24ded8",
        "4e35da05e1d0474d",
    )


def test_a_series_shares_its_cards_unless_deals_are_fresh():
    series = list(RoundRobin("abcde", 4).series(2))
    for fresh, distinct in ((False, 10), (True, 40)):
        assert len({each.fixture(lineup, "seed", fresh).key for each in series for lineup in range(4)}) == distinct


def test_the_schedule_is_lazy():
    schedule = RoundRobin([str(bot) for bot in range(256)], 4)
    assert [series.id for series in islice(schedule.series(10**9), 2)] == ["r1t1", "r1t2"]


def test_heats_cover_what_is_not_stored_and_never_repeat_cards():
    stored = [0, 1, 2, 3, 5, 40, 199]
    heats, taken = Heats(unplayed(RoundRobin("abcde", 4).series(10), iter(stored)), 49, 1, Pace()), []
    while heat := heats.take():
        assert len({slot.series.id for slot in heat}) == len(heat)
        heats.timed(len(heat), 1.0)
        taken.append([slot.number for slot in heat])
    assert sorted(sum(taken, stored)) == list(range(200))
    assert len(taken[0]) < len(taken[-1])
