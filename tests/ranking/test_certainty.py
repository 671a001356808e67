import numpy as np
import pytest

from arena.ranking import skill
from arena.ranking.sequential import SequentialTest
from tests.ranking.simulation import rows_of, simulate


@pytest.fixture(autouse=True)
def without_the_slow_package(monkeypatch):
    monkeypatch.setattr(skill, "PACKAGE_OUTCOMES", 0)


@pytest.mark.long
@pytest.mark.parametrize(("rounds", "luck"), [(6, 0.0), (6, 0.7), (30, 0.7)])
def test_the_intervals_cover_the_skill_that_endless_play_would_show(rounds, luck):
    rng = np.random.default_rng(rounds)
    skills = [22, 24, 25, 26, 28]
    truth = [row.mu for row in rows_of(simulate(rng, skills, 6000, luck))]
    trials = [rows_of(simulate(rng, skills, rounds, luck)) for _ in range(150)]
    coverage = np.mean(
        [row.mu_low <= mu <= row.mu_high for rows in trials for row, mu in zip(rows, truth, strict=True)]
    )
    print(f"coverage {coverage:.1%}")
    assert 0.93 <= coverage <= 0.98


@pytest.mark.parametrize("luck", [0.0, 0.8, 1.0])
def test_four_copies_of_one_bot_are_not_separated(luck):
    rng = np.random.default_rng(4)
    trials = [rows_of(simulate(rng, [25] * 4, 24, luck)) for _ in range(60)]
    assert np.mean([any(row.separated and row.rank < 4 for row in rows) for rows in trials]) <= 0.05


def test_clearly_different_bots_are_separated():
    assert all(row.separated for row in rows_of(simulate(np.random.default_rng(5), [19, 23, 27, 31], 50)))


def decide(effects, bound=2.0):
    test = SequentialTest(bound, 0.1)
    for effect in effects:
        test.add(effect)
        if test.verdict != "undecided":
            break
    assert test.interval[0] <= test.effect <= test.interval[1]  # which no NaN satisfies
    return test


@pytest.mark.long
@pytest.mark.parametrize(
    ("outcomes", "chances", "false"),
    [
        ([-1, 0, 1], [0.3, 0.4, 0.3], {"better", "worse"}),
        ([-2, 0, 2], [0.01, 0.98, 0.01], {"better", "worse"}),
        ([-2, 0.1], [1 / 21, 20 / 21], {"better", "worse"}),  # small gains, paid for by a rare disaster
        ([-1, 0, 1], [0.25, 0.4, 0.35], {"equal", "worse"}),  # just at the margin
        ([0, 2], [0.95, 0.05], {"equal", "worse"}),  # and so, though most series tie exactly
    ],
)
def test_false_verdicts_stay_under_five_percent(outcomes, chances, false):
    rng = np.random.default_rng(6)
    verdicts = [decide(rng.choice(outcomes, 2500, p=chances)).verdict for _ in range(100)]
    print(f"false {np.mean([verdict in false for verdict in verdicts]):.1%}")
    assert sum(verdict in false for verdict in verdicts) <= 5
    assert verdicts.count("undecided") <= 5


@pytest.mark.parametrize(("effect", "verdict", "most"), [(0, "equal", 100), (2, "better", 12), (-2, "worse", 12)])
def test_identical_bots_and_one_sided_results_end_quickly(effect, verdict, most):
    test = decide([effect] * 1000)
    assert test.verdict == verdict and test.count <= most
