import json

import pytest

from arena.authoring.check import check_bot
from arena.authoring.positions import Contest, decision_kinds
from arena.game.rules import PRESETS, Rules
from arena.intake.source import parse_one_bot
from arena.protocol.limits import Limits
from tests.referee.test_faults import FAULTS, fault_cases
from tests.support import arena, bad, write_files


def steps_of(bot, **limits):
    steps = []
    returned = check_bot(parse_one_bot(bot), Limits(move=0.6, claim=0.6, **limits), steps.append)
    assert returned == steps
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
    last = steps_of(sample)[-1]
    assert (last.name, last.passed) == ("the last results", True)


def test_a_failed_check_shows_the_answer_and_exits_with_1():
    shown = arena("bot", "check", bad("faulty", "illegal"), status=1).stdout
    assert "FAIL the first lead" in shown and "answer   index 99" in shown


def bot_that(first="pass", each_turn="pass"):
    return (
        f"from arena.sdk import Bot, run\n{first}\n"
        f"class Mine(Bot):\n    def choose(self, view):\n        {each_turn}\n        return view.legal[0]\n"
        "run(Mine)\n"
    )


@pytest.mark.parametrize(("bot", "needed"), [("mine/bot.py", "weights"), ("mine", "out/weights"), ("mine", "../far")])
def test_a_file_that_a_tournament_would_not_copy_is_missed(tmp_path, bot, needed):
    files = {"bot.py": bot_that(f"open({needed!r})"), "bot.toml": 'ignore = ["out"]', needed: ""}
    write_files(tmp_path / "mine", files)
    step = steps_of(str(tmp_path / bot))[-1]
    assert not step.passed
    assert "FileNotFoundError" in step.evidence


def test_a_bot_for_one_contest_passes_its_check_and_hears_of_the_allowances(tmp_path):
    code = bot_that(each_turn="assert (view.rules.preset, len(view.totals)) == ('classic', 3)")
    write_files(tmp_path / "mine", {"inner/main.py": code, "inner/requirements.txt": "-e /home/ola/arena"})
    done = arena("bot", "check", tmp_path / "mine", "--rules", "Classic", "--seats", 3, "--format", "json")
    (bot,) = json.loads(done.stdout)
    assert (bot["name"], bot["passed"]) == ("mine", True)
    assert [allowance.split()[0] for allowance in bot["allowances"]] == ["found", "took", "left"]
    assert [step["name"] for step in bot["steps"] if "matches" in step["name"]] == ["classic matches"]
    assert not steps_of(str(tmp_path / "mine"))[-1].passed


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_contest_has_only_its_own_decisions(seats):
    online, classic = (set(decision_kinds(Contest(PRESETS[name], seats))) for name in ("online", "classic"))
    assert online - classic == {"a gift or a bomb", "a claim in mid-trick", "a vote on a claim"}
    assert classic - online == {"a forced pass", "four nines", "a final raise"}
    assert "a card at two seats" not in online


def test_house_rules_add_their_own_decisions():
    def kinds(preset, seats, **switches):
        return set(decision_kinds(Contest(Rules.of(preset, **switches), seats)))

    discards = {"the first discard", "the second discard", "unseen discards"}
    locked = {"a bid when locked", "a defence when locked"}
    barrel = {"a bid on the barrel", "no bomb on the barrel"}
    released = kinds("online", 3) | kinds("classic", 3)
    assert kinds("polish", 2) - released == {*discards, *locked, "a capped bid", "a capped raise"}
    assert kinds("russian", 3) - released == {*barrel, "a defence on two bolts", "a third bomb"}
    assert "a gift or a bomb" not in kinds("polish", 2)
    assert not barrel & kinds("russian", 3, target=500)


def test_a_bot_that_knows_only_the_first_presets_passes_with_a_note(tmp_path):
    write_files(tmp_path, {"mine.py": bot_that(each_turn="assert view.rules.preset in ('online', 'classic')")})
    steps = steps_of(str(tmp_path / "mine.py"))
    assert {"online matches", "classic matches"} <= {step.name for step in steps}
    assert steps[-1].passed
    assert steps[-1].allowances == ("it is not ready for the polish rules; to see why, add --rules polish",)


def test_a_bot_that_counts_on_the_bomb_fails_on_the_barrel(tmp_path):
    took_talon = "view.phase.name == 'EXCHANGE' and str(view.history[-1].move) == 'pass'"
    code = bot_that(each_turn=f"assert not ({took_talon}) or 'bomb' in map(str, view.legal)")
    write_files(tmp_path, {"mine.py": code})
    steps = []
    check_bot(parse_one_bot(str(tmp_path / "mine.py")), Limits(), steps.append, contest=Contest(PRESETS["russian"]))
    assert (steps[-1].name, steps[-1].passed) == ("no bomb on the barrel", False)
    assert "barrel, try 3 of 3" in steps[-1].evidence


@pytest.mark.parametrize("seats", [2, 3])
def test_a_bot_that_counts_on_a_low_bid_fails_when_the_auction_is_past_it(tmp_path, seats):
    bids_110 = "if view.phase is Phase.AUCTION and marriages(view.hand): return Move.parse('bid 110')"
    write_files(tmp_path, {"bot.py": bot_that("from arena.sdk import Move, Phase, marriages", each_turn=bids_110)})
    shown = arena("bot", "check", tmp_path, "--rules", "online", "--seats", seats, status=1).stdout
    assert "FAIL a late bid" in shown
