from dataclasses import replace
from itertools import pairwise
from statistics import fmean

import pytest

from arena.ranking.by_name import by_label, by_name
from arena.ranking.gaps import Gaps
from benchmarks.ladder_fairness import ranks_by_uploads, rows_while_provisional, shown_gain
from benchmarks.rerolling import Copies
from benchmarks.simulated_ladder import SimulatedLadder, version


def ladder_of(skills, **options):
    ladder = SimulatedLadder(seed=0, **options)
    for number, skill in enumerate(skills):
        ladder.upload(f"name{number}", skill)
    ladder.settle()
    return ladder


def test_equal_skill_gives_equal_rank_however_often_a_name_uploads():
    ranks = [ranks_by_uploads(SimulatedLadder(seed, matches_each=40), names=20, uploads=5) for seed in range(4)]
    once, often = map(fmean, zip(*ranks, strict=True))
    assert abs(once - often) < 3  # by mu - 3 sigma it is 8, of 10 at most


def test_a_real_improvement_shows_also_after_many_uploads():
    ladder = ladder_of([20 + number / 3 for number in range(32)], matches_each=200)
    assert 0.7 <= shown_gain(ladder, true_gain=1, earlier_versions=3) <= 1.3


@pytest.mark.long
def test_idle_time_washes_out_the_luck_of_thirty_tries():
    copies = Copies(ladder_of(range(20, 31)), copies=40, idle=True)
    assert copies.gain(max, tries=30, authors=200) <= 0.25


def test_a_leader_keeps_its_place_while_its_new_version_is_provisional():
    rows = rows_while_provisional(ladder_of([20, 22, 24, 26, 30]), "name4")
    assert [row.provisional for row in (rows[0], rows[1], rows[-1])] == [False, True, False]
    assert {row.rank for row in rows} == {1}
    assert rows[1].rating == rows[0].rating
    assert rows[-1].rating == rows[-1].mu


def test_a_new_version_starts_from_the_one_that_it_replaced_and_a_new_name_from_the_bottom():
    ladder = ladder_of([22, 24, 26, 30], matches_each=60)
    ladder.upload("name3", 15)
    ladder.settle()
    old = [version(label, is_current=not label.startswith("name3")) for label in ladder.skills]
    after_going_back = replace(version("name3@3", is_current=True), replaced=1)
    versions = [*old, after_going_back, version("newcomer@1", is_current=True)]
    ranking = by_name(ladder.rate(ladder.results), versions, matches_each=60, seats=4).ranking
    assert (ranking[0].name, ranking[-1].name) == ("name3", "newcomer")


def test_a_version_has_one_rating_wherever_it_is_shown():
    ladder = ladder_of([22, 24, 26, 28], matches_each=60)
    for _ in range(3):
        ladder.settle()
        ladder.upload("name0", 22)
    ladder.play_round()
    rated = ladder.rate(ladder.results)
    shown = ladder.shown(rated)
    ratings = {f"{row.name}@{row.version}": row.rating for row in shown.versions}
    assert all(row.rating == ratings[f"{row.name}@{row.version}"] for row in shown.ranking)
    versions = [version(label, is_current=False) for label in ladder.skills]
    assert {row.name: row.rating for row in by_label(rated, versions, matches_each=60, seats=4).ranking} == ratings


@pytest.mark.parametrize(("names", "seats"), [(2, 2), (4, 4), (12, 4)])
def test_the_chance_of_being_better_agrees_with_the_full_covariance(names, seats):
    ladder = ladder_of([25 + number / 3 for number in range(names)], seats=seats, matches_each=200)
    rated = ladder.rate(ladder.results)
    gaps = Gaps(rated.ranking)
    for row, below in pairwise(rated.ranking):
        assert gaps.chance_better(row, below) == pytest.approx(row.better_than_next, abs=0.025)
