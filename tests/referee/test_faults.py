import pytest

from arena.game.rules import Rules
from arena.game.shuffle import seat_keys
from arena.referee.worker.messages import Logged, Withdrawn
from tests.support import bad, finish_heat, play_heat, start_heat

FAULTS = {
    "crash": ("crash", "exited with status 1"),
    "segfault": ("crash", "was killed by SIGSEGV"),
    "hang": ("timeout", "gave no answer within 0.6 s"),
    "freeze": ("timeout", "gave no answer within 0.6 s"),
    "late": ("timeout", "gave no answer within 0.6 s"),
    "illegal": ("illegal", "chose none of the"),
    "twice": ("protocol", "answered a decision twice"),
    "echo": ("protocol", "answered a decision twice"),
    "stranger": ("protocol", "other than the one that was due"),
    "silent": ("protocol", "without answering"),
    "garbage": ("protocol", "other than a PlayRequest"),
    "huge": ("protocol", "over the limit of 1 MiB"),
}


def fault_cases(*quick):
    """Every fault, with all but these left to the long tests. Who is blamed is also tested without processes."""
    return [pytest.param(fault, marks=() if fault in quick else pytest.mark.long) for fault in FAULTS]


@pytest.mark.parametrize("fault", fault_cases("crash", "freeze", "huge"))
def test_a_fault_costs_only_the_match_that_caused_it(fault):
    process, fixtures = start_heat({"bad": bad("faulty", fault, 23), "good": bad("rude", "none")}, 40, move=0.6)
    played, _ = finish_heat(process)
    doomed = [str(fixture.id) for fixture in fixtures if seat_keys(fixture.key, 2)[0] % 23 == 0]
    forfeits = [each for each in played if each.record.fault]
    assert len(played) == 40 and doomed
    assert [each.record.id for each in forfeits] == doomed
    kind, detail = FAULTS[fault]
    for each in forfeits:
        assert (each.record.fault.seat, each.record.fault.kind, each.record.places) == (0, kind, (2, 1))
        assert detail in each.record.fault.detail
        assert "deal 1, tricks, seat 0 of 2" in each.evidence.position
        assert f"about to be bad: {fault}" in each.evidence.output
        if fault != "twice":  # whose first answer was good
            assert not any(seat == 0 and "play" in str(move) for seat, move in each.record.deals[0].turns)


@pytest.mark.long
def test_a_crash_that_does_not_recur_costs_one_match(tmp_path):
    played, _ = play_heat({"bad": bad("rude", "crash-once", tmp_path / "count"), "good": "greedy"}, 40)
    (fault,) = [each.record.fault for each in played if each.record.fault]
    assert (len(played), fault.seat, fault.kind) == (40, 0, "crash")


def test_a_crash_with_no_decision_open_costs_nothing():
    played, events = play_heat({"bad": bad("rude", "crash-idle"), "good": "greedy"}, 1)
    assert played[0].record.fault is None and "exited with status 7" in events[-1].text


@pytest.mark.long
def test_silence_on_a_claim_is_only_an_objection():
    bots = {"mute": bad("rude", "mute"), "claimer": bad("rude", "claim")}
    (played,), _ = play_heat(bots, 1, Rules.of(deal_limit=2), claim=0.3)
    assert played.record.fault is None
    assert "1: claim, 0: object, 1: play" in str(played.record.deals[0].turns)


def test_a_bot_that_fails_three_restarts_is_withdrawn(tmp_path):
    (tmp_path / "count").write_text(".")
    played, events = play_heat({"bad": bad("rude", "die-for-good", tmp_path / "count"), "good": "greedy"}, 30)
    (withdrawal,) = [event for event in events if isinstance(event, Withdrawn)]
    assert (withdrawal.bot, withdrawal.output) == ("bad", "no licence")
    assert (tmp_path / "count").read_text() == "." * 5
    assert len(played) == 30 and all(each.record.fault.seat == 0 for each in played)
    assert (played[-1].record.fault.kind, played[-1].record.deals) == ("withdrawn", ())


def test_the_sdk_says_what_a_bot_returned_instead_of_a_move():
    (played,), _ = play_heat({"bad": bad("rude", "text"), "good": "greedy"}, 1)
    assert played.record.fault.kind == "illegal"
    assert "'pass' (of type str, not Move)" in played.evidence.output


def test_a_flood_of_output_causes_no_timeout_and_its_end_is_kept():
    (played,), events = play_heat({"bad": bad("rude", "flood"), "good": "greedy"}, 1)
    logs = [event.text for event in events if isinstance(event, Logged)]
    assert played.record.fault is None
    assert max(map(len, logs)) < 70_000
    assert logs[-1].endswith("\\x1b[2Jdeal 3 is the last word\n")


@pytest.mark.long
def test_a_restarted_bot_is_not_told_of_a_match_that_it_cannot_know(tmp_path):
    played, _ = play_heat({"bad": bad("rude", "forgetful", tmp_path / "count"), "good": "greedy"}, 10)
    assert [each.record.fault.kind for each in played if each.record.fault] == ["illegal"]
