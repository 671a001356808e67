from statistics import fmean

import pytest

from arena.ranking.by_name import by_name
from arena.ranking.rerolls import without_luck
from benchmarks.rerolling import Copies, as_rated
from benchmarks.simulated_ladder import SimulatedLadder, version


def ladder_of(skills, **options):
    ladder = SimulatedLadder(seed=0, **options)
    for number, skill in enumerate(skills):
        ladder.upload(f"name{number}", skill)
    ladder.settle()
    return ladder


def shown(ladder, rated):
    current = {contender.label for contender in ladder.current.values()}
    versions = [version(label, is_current=label in current) for label in ladder.skills]
    return by_name(rated, versions, matches_each=ladder.matches_each, seats=ladder.seats)


@pytest.fixture(scope="module")
def copies():
    return Copies(ladder_of(range(20, 31), matches_each=100), copies=40)


@pytest.mark.parametrize("tries", [10, 30])
def test_uploading_one_bot_again_and_again_gains_nothing(copies, tries):
    for name, tactic in copies.tactics().items():
        # An author who knows the truth and redoes only a very unlucky first try wins a little of that luck back.
        allowed = 0.1 * copies.error if name == "stops unless one error below it" else 0
        assert copies.gain(tactic, as_rated, tries=tries, authors=120) > 0.15 * copies.error, name
        assert copies.gain(tactic, without_luck, tries=tries, authors=120) < allowed, name


def test_a_real_improvement_shows(copies):
    by = 7 * copies.error
    rows = copies.improved(by, earlier=10, authors=120)
    assert fmean(row.rating for row in rows) - copies.rating > 0.8 * by


def test_only_the_row_of_a_name_with_lookalike_versions_is_changed():
    ladder = ladder_of([22, 24, 26, 28], matches_each=60)
    for _ in range(3):
        ladder.upload("name0", 22)
        ladder.settle()
    rated = ladder.rate(ladder.results)
    standings = shown(ladder, rated)
    ratings = {row.name: row.rating for row in rated.ranking}
    assert {f"{row.name}@{row.version}": row.rating for row in standings.versions} == ratings
    for row in standings.ranking:
        own_rating = ratings[f"{row.name}@{row.version}"]
        assert row.rating < own_rating if row.name == "name0" else row.rating == own_rating
        assert row.rating == pytest.approx(row.mu - 3 * row.sigma, abs=0.003)
        assert row.mu_low < row.mu < row.mu_high


@pytest.mark.parametrize(("names", "seats"), [(2, 2), (4, 4), (12, 4)])
def test_the_chance_of_being_better_agrees_with_the_full_covariance(names, seats):
    ladder = ladder_of([25 + number / 3 for number in range(names)], seats=seats, matches_each=200)
    rated = ladder.rate(ladder.results)
    exact = [row.better_than_next for row in rated.ranking]
    assert [row.better_than_next for row in shown(ladder, rated).ranking] == pytest.approx(exact, abs=0.025)
