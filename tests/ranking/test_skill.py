import math

import numpy as np
import pytest

from arena.ranking import skill
from arena.ranking.update import ENVIRONMENT, SIGMA, array_update, package_update, trueskill
from tests.ranking.simulation import ledger_from, rows_of, simulate


def test_one_match_gives_what_the_package_gives():
    rows = rows_of(ledger_from([[0, 1, 2, 3]], [[1, 2, 3, 4]]))
    # The package's well-known figures, which its default drift moves by a thousandth.
    assert [row.mu for row in rows] == pytest.approx([33.207, 27.401, 22.599, 16.793], abs=0.002)
    assert [row.sigma for row in rows] == pytest.approx([6.348, 5.787, 5.787, 6.348], abs=0.002)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_array_update_equals_the_packages_rate(seats):
    rng = np.random.default_rng(seats)
    mean = rng.normal(25, 10, (200, seats))
    precision = rng.uniform(SIGMA**-2, 4, (200, seats))
    tied = rng.random((200, seats - 1)) < 0.2
    for ours, theirs in zip(array_update(mean, precision, tied), package_update(mean, precision, tied), strict=True):
        assert ours == pytest.approx(theirs, abs=2e-5)


def test_the_ratings_are_those_of_plain_expectation_propagation_over_the_package():
    ledger = simulate(np.random.default_rng(0), [20, 24, 26, 30], 2)
    prior = np.array([SIGMA**-2, 25 * SIGMA**-2])
    messages = np.zeros((len(ledger), 4, 2))  # by match and bot: pi and tau
    for _ in range(150):
        for match, row in enumerate(ledger):
            without = (prior + messages.sum(axis=0) - messages[match])[row["bots"]]
            teams = [(trueskill.Rating(tau / pi, pi**-0.5),) for pi, tau in without]
            rated = ENVIRONMENT.rate(teams, list(row["places"]))
            messages[match, row["bots"]] = [(rating.pi, rating.tau) for (rating,) in rated] - without
    pi, tau = (prior + messages.sum(axis=0)).T
    assert [row.mu for row in rows_of(ledger)] == pytest.approx(tau / pi, abs=0.002)
    assert [row.sigma for row in rows_of(ledger)] == pytest.approx(pi**-0.5, abs=0.002)


def test_shuffled_results_give_the_same_standings():
    rng = np.random.default_rng(1)
    ledger = simulate(rng, [22, 24, 25, 26, 28], 6)
    ledger["places"][::17] = [1, 2, 2, 4]
    assert rows_of(rng.permutation(ledger)) == rows_of(ledger)
    assert np.mean([row.mu for row in rows_of(np.tile(ledger, 1000))]) == pytest.approx(25, abs=0.001)


@pytest.mark.parametrize("matches", [1, 30, 100_000])
@pytest.mark.parametrize(
    "places", [[[1, 2]], [[1, 2, 3, 4]], [[1, 1, 1, 1]], [[1, 2, 3, 4], [2, 1, 4, 3]], [[1, 2, 2, 4]]], ids=str
)
def test_one_sided_results_converge_to_finite_ratings(matches, places, monkeypatch):
    ledger = ledger_from([range(len(places[0]))] * matches * len(places), places * matches)
    rows = rows_of(ledger)
    assert all(math.isfinite(value) for row in rows for value in (row.rating, row.mu_low, row.mu_high))
    assert rows[0].mu >= rows[-1].mu - 0.01
    monkeypatch.setattr(skill, "_MOST_SWEEPS", 101)  # an oscillation would show as a difference
    assert [row.mu for row in rows_of(ledger)] == pytest.approx([row.mu for row in rows], abs=0.002)


def test_a_forfeit_lowers_only_the_forfeiter():
    ledger = simulate(np.random.default_rng(2), [22, 24, 25, 26, 28], 3)
    forfeit = ledger_from([[0, 1, 2, 3]], [[1, 1, 4, 1]], forfeiter=2)
    before = rows_of(ledger)
    after = rows_of(np.concatenate([ledger, forfeit]))
    assert after[2].rating < before[2].rating and after[2].forfeits == 1
    for bot in (0, 1, 3, 4):
        assert after[bot].rating == before[bot].rating
        assert after[bot].wins == before[bot].wins
        assert after[bot].mean_place == before[bot].mean_place


@pytest.mark.parametrize("share", [0.3, 1.0])
def test_a_crashing_bot_leaves_the_gaps_between_the_others_within_their_error(share):
    rng = np.random.default_rng(3)
    skills = [21, 24, 26, 29, 25]
    shifts = []
    for _ in range(10):
        ledger = simulate(rng, skills, 200)
        met = (ledger["bots"] == 4).any(axis=1)
        without = rows_of(ledger[~met])
        crashes = met & (rng.random(len(ledger)) < share)
        ledger["forfeiter"][crashes] = (ledger["bots"][crashes] == 4).argmax(axis=1)
        ledger["places"][crashes] = np.where(ledger["bots"][crashes] == 4, 4, 1)
        rows = rows_of(ledger)
        error = math.hypot(without[0].sigma, without[3].sigma)
        gap = rows[3].mu - rows[0].mu
        gap_without = without[3].mu - without[0].mu
        shifts.append((gap - gap_without) / error)
        assert rows[4].mu < rows[1].mu
    assert abs(np.mean(shifts)) < 1


def test_ratings_stay_finite_when_every_match_is_a_forfeit():
    rows = rows_of(ledger_from([[0, 1, 2]] * 50_000, [[3, 1, 1]] * 50_000, forfeiter=0))
    assert math.isfinite(rows[0].rating) and rows[0].rating < 0
    assert (rows[1].mu, rows[1].wins, rows[1].mean_place) == (25, 0, None)


def test_outcomes_among_very_many_bots_are_told_apart():
    # In base 65,536, the first of five digits would fall off the end of 64 bits.
    finishers = np.array([[1, 5, 6, 7], [2, 5, 6, 7], [1, 5, 6, 7]])
    first, second, third = skill._outcome_codes(finishers, np.zeros((3, 3), bool), count=2**16)
    assert first == third != second
