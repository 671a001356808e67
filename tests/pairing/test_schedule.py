from collections import Counter
from itertools import combinations, islice

import pytest

from arena.pairing.heats import Heats, Pace, unplayed
from arena.pairing.schedule import RoundRobin


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("bots", range(4, 9))
def test_six_rounds_even_out_seats_pairs_and_neighbours_exactly(bots, seats):
    seatings = [pairing.seats for pairing in RoundRobin("abcdefgh"[:bots], seats).pairings(6)]
    by_seat = Counter(pair for seating in seatings for pair in enumerate(seating))
    pairs = Counter(pair for seating in seatings for pair in combinations(sorted(seating), 2))
    follows = Counter((seating[seat - 1], seating[seat]) for seating in seatings for seat in range(seats))
    assert (len(by_seat), len(pairs), len(follows)) == (bots * seats, bots * (bots - 1) // 2, bots * (bots - 1))
    assert [len(set(counts.values())) for counts in (by_seat, pairs, follows)] == [1, 1, 1]


def test_the_order_ids_and_keys_never_change():
    series = list(RoundRobin("abcde", 4).series(2))
    first_seatings = ["".join(each[0].seats) for each in series[:7]]
    assert first_seatings == ["abcd", "abec", "adbe", "adec", "becd", "abdc", "acbe"]
    pairing = series[6][1]
    assert (pairing.number, str(pairing.id), pairing.id.series) == (25, "r2t2m2", "r2t2")
    assert "".join(pairing.seats) == "eacb"
    assert pairing.fixture("seed", fresh=False).key.hex()[:16] == "6d56233e6d24ded8"
    assert pairing.fixture("seed", fresh=True).key.hex()[:16] == "4e35da05e1d0474d"


def test_a_series_shares_its_cards_unless_deals_are_fresh():
    pairings = list(RoundRobin("abcde", 4).pairings(2))
    for fresh, distinct in ((False, 10), (True, 40)):
        assert len({pairing.fixture("seed", fresh=fresh).key for pairing in pairings}) == distinct


def test_the_schedule_is_lazy():
    schedule = RoundRobin([str(bot) for bot in range(256)], 4)
    assert [series[0].id.series for series in islice(schedule.series(10**9), 2)] == ["r1t1", "r1t2"]


def test_heats_cover_what_is_not_stored_and_never_repeat_cards():
    stored = [0, 1, 2, 3, 5, 40, 199]
    left = unplayed(RoundRobin("abcde", 4).series(10), iter(stored))
    heats = Heats(left, series_left=49, series_size=4, jobs=2, fresh=False, pace=Pace())
    taken = []
    while heat := heats.take():
        assert len({pairing.id.series for pairing in heat}) == len(heat)
        heats.timed(len(heat), 1.0)
        taken.append([pairing.number for pairing in heat])
    assert sorted(sum(taken, stored)) == list(range(200))
    assert len(taken[0]) < len(taken[-1])


def heat_sizes(rounds, **options):
    heats = Heats(RoundRobin("abcd", 4).series(rounds), series_left=rounds, series_size=4, pace=Pace(), **options)
    sizes = []
    while heat := heats.take():
        heats.timed(len(heat), 1.0)
        sizes.append(len(heat))
    return sizes


def test_with_fresh_deals_a_short_run_starts_its_bots_once_for_each_job():
    assert heat_sizes(30, jobs=2, fresh=True) == [60, 60]
    assert heat_sizes(30, jobs=3, fresh=True) == [40, 40, 40]
    assert heat_sizes(30, jobs=2, fresh=False) == [30, 30, 30, 30]


def test_a_block_is_no_larger_than_the_goal_expects_to_need():
    assert heat_sizes(1000, jobs=2, fresh=False, series_wanted=lambda: 40)[:12:4] == [16, 40, 40]
