import pytest

from arena.authoring.check import check_bot
from arena.launcher.source import parse_one_bot
from arena.protocol.limits import Limits
from tests.referee.test_faults import FAULTS, fault_cases
from tests.support import arena, bad


def steps_of(bot, **limits):
    steps = []
    passed = check_bot(parse_one_bot(bot), Limits(move=0.6, claim=0.6, **limits), steps.append)
    assert passed == steps[-1].passed
    assert all(step.passed for step in steps[:-1])
    return steps


@pytest.mark.parametrize("fault", fault_cases("crash", "twice"))
def test_a_faulty_bot_fails_at_its_first_card(fault):
    step = steps_of(bad("faulty", fault))[-1]
    assert (step.name, step.passed) == ("the first lead", False)
    kind, detail = FAULTS[fault]
    assert step.outcome.startswith(kind) and detail in step.outcome
    assert "legal    play" in step.evidence and f"about to be bad: {fault}" in step.evidence


@pytest.mark.parametrize(
    ("habit", "name"),
    [
        (["slow-start", 60], "handshake"),
        pytest.param(["text"], "a bid", marks=pytest.mark.long),
        pytest.param(["sleep", 1], "a bid", marks=pytest.mark.long),
        (["mute"], "a vote on a claim"),
        (["crash-idle"], "online matches"),
    ],
)
def test_a_rude_bot_fails_at_the_right_step(habit, name):
    step = steps_of(bad("rude", *habit), start=3)[-1]
    assert (step.name, step.passed) == (name, False)


@pytest.mark.parametrize("sample", ["random", "greedy", "cautious", "bold", "counter"])
def test_each_sample_plays_every_decision_preset_and_seat_count(sample):
    assert steps_of(sample)[-1].passed


def test_a_failed_check_shows_the_answer_and_exits_with_1():
    shown = arena("bot", "check", bad("faulty", "illegal"), status=1).stdout
    assert "FAIL the first lead" in shown and "answer   index 99" in shown
