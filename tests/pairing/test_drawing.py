from collections import Counter
from random import Random
from statistics import fmean

import pytest

from arena.pairing.contender import Contender
from arena.pairing.drawing import LARGEST_SHARE, MOST_TABLES, MOST_VERSIONS, ROUND_S, Drawing, count_drawn
from benchmarks.simulated_ladder import SimulatedLadder


def ladder_of(names, seats=4, matches_each=100, seed=0):
    ladder = SimulatedLadder(seed, seats=seats, matches_each=matches_each)
    for number in range(names):
        ladder.upload(f"name{number}", skill=5 + 40 * number / names)
    return ladder


def settled(names, **options):
    ladder = ladder_of(names, **options)
    ladder.settle()
    return ladder


def labels_in(tables):
    return {label for table in tables for label in table}


@pytest.mark.parametrize(("names", "seats"), [(2, 2), (4, 4), (5, 3), (30, 2), (40, 4)])
def test_a_field_settles_in_one_piece_with_few_matches_to_spare(names, seats):
    ladder = ladder_of(names, seats)
    rounds = ladder.settle()
    assert min(contender.drawn for contender in ladder.current.values()) >= 100
    assert len(ladder.results) <= 1.3 * names * 100 / seats
    connected = set(rounds[0][0])
    for tables in rounds:
        assert len(labels_in(tables)) <= MOST_VERSIONS
        assert len(tables) <= MOST_TABLES
        assert all(len(set(table)) == seats for table in tables)
        assert connected & labels_in(tables)
        connected |= labels_in(tables)


def test_too_few_names_get_no_table():
    assert ladder_of(3).play_round() == []


def test_a_newcomers_rounds_grow_and_end_when_it_is_settled():
    ladder = settled(20, matches_each=400)
    label = ladder.upload("new", 25)
    rounds = ladder.settle()
    assert [len(tables) for tables in rounds] == [1, 2, 6, 18, 32, 32, 9]
    assert all(label in table for tables in rounds for table in tables)


def test_a_newcomer_meets_many_rivals_of_about_its_strength():
    ladder = settled(60)
    ladder.matches_each = 400
    for contender in ladder.current.values():
        contender.drawn = 400
    label = ladder.upload("name0", skill=40)  # its predecessor was the weakest
    tables = [table for tables in ladder.settle() for table in tables]
    met = Counter(rival for table in tables for rival in table if rival != label)
    gaps = [abs(ladder.skills[rival] - 40) for rival in met.elements()]
    gaps_at_random = [abs(skill - 40) for skill in ladder.skills.values()]
    assert fmean(gaps) < 0.6 * fmean(gaps_at_random)
    assert max(met.values()) <= LARGEST_SHARE * len(tables)


def test_a_lone_near_rival_is_not_met_beyond_its_share():
    far = [Contender(f"far{number}", mu=0, sigma=0.3, played=400, drawn=400) for number in range(20)]
    near = Contender("near", mu=40, sigma=0.3, played=400, drawn=400)
    new = Contender("new", mu=40, sigma=0.3)  # it has no results, so each round is one table
    field = {each.label: each for each in (*far, near, new)}
    drawing = Drawing(seats=2, random=Random(0))
    while tables := drawing.draw(list(field.values()), matches_each=400):
        for table in tables * 2:
            count_drawn([field[label] for label in table], matches_each=400)
    assert near.drawn - 400 == LARGEST_SHARE * 400


def test_every_cyclic_order_is_played():
    ladder = settled(4, matches_each=200)
    assert len({labels for labels, _ in ladder.results}) == 24


def test_many_newcomers_all_play_before_any_has_a_second_round():
    ladder = settled(20)
    waiting = {ladder.upload(f"name{number}", 25) for number in range(10)}
    while waiting:
        seated = labels_in(ladder.play_round())
        assert seated & waiting
        waiting -= seated


def test_a_slow_bot_gets_single_tables_and_does_not_hold_up_a_quick_one():
    ladder = settled(20)
    slow = ladder.upload("slow", 25, think_s=4 * ROUND_S)
    ladder.play_round()
    quick = ladder.upload("quick", 25)
    rounds = ladder.settle()
    with_quick = [number for number, tables in enumerate(rounds) if tables[0][0] == quick]
    assert with_quick == list(range(len(with_quick)))
    assert all(slow not in labels_in(rounds[number]) for number in with_quick)
    assert all(len(tables) == 1 for tables in rounds if slow in labels_in(tables))
    assert ladder.current["slow"].drawn == 100


def test_a_version_whose_speed_is_still_unknown_stays_out_of_other_rounds():
    ladder = settled(8)
    unknown = ladder.upload("unknown", 25)
    ladder.current["unknown"].drawn = 4
    ladder.upload("quick", 25)
    while ladder.current["quick"].drawn < 100:
        assert unknown not in labels_in(ladder.play_round())


def test_a_stream_of_quick_newcomers_does_not_starve_a_slow_bot():
    ladder = settled(20)
    ladder.upload("slow", 25, think_s=ROUND_S)
    for _ in range(100):
        if "quick" not in ladder.current or ladder.current["quick"].drawn >= 100:
            ladder.upload("quick", 25)
        ladder.play_round()
    assert ladder.current["slow"].drawn >= 3 * ladder.seats
