"""Notes, reviews, explained comparisons and debuggers."""

import csv
import json
import re
import shlex
import shutil
import subprocess
import sys
from functools import partial

import pytest

from arena.competition.measures import POINTS_BOUND, Sides, effect_in_points, points_gained
from arena.game.notes import NOTE_LENGTH, NOTES_IN_A_MATCH
from arena.game.record import Fault, FaultKind, MatchRecord
from arena.sdk import Phase, Rules, compare, play_match, sample_bot
from tests.support import SHORT, arena, export, fetch, play_heat, read_until, require, running, serving

# Unless it is TIMID, it plays as `greedy` does.
TALKER = """
from arena.sdk import Phase, run, sample_bot

class Talker(sample_bot("greedy")):
    skip_forced_moves = False
    asked = 0

    def choose(self, view):
        self.asked += 1
        view.note(f"{NAME}-secret <b>{self.asked}</b>")
        view.note("in time\\n" if 0 < view.time_left <= 20 else "no clock")
        return view.legal[0] if TIMID and view.phase is Phase.AUCTION else super().choose(view)

run(Talker)
"""
COUNTER = sample_bot("counter")


def talker(folder, name, timid=False):
    path = folder / f"{name}.py"
    path.write_text(f"NAME = {name!r}\nTIMID = {timid}\n{TALKER}")
    return path


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    home = tmp_path_factory.mktemp("cup")
    bots = ["--bot", talker(home, "ann"), "--bot", talker(home, "bob"), "--bot", "cautious"]
    arena("tournament", "run", *bots, "--rounds", 2, "--rule", "deal_limit=4", "--seed", "s", "--out", home / "cup")
    return home / "cup"


in_the_cup = pytest.mark.xdist_group("workbench")


@in_the_cup
def test_notes_and_numbers_agree_in_match_show_and_bot_debug(cup):
    shown = arena("match", "show", "r1t1m1", cup).stdout
    notes = re.findall(r"(ann|bob) #(\d+) notes: (\w+)-secret <b>(\d+)</b>; in time$", shown, flags=re.MULTILINE)
    assert len(notes) > 40
    assert all((name, number) == (writer, count) for name, number, writer, count in notes)

    listed = arena("bot", "debug", "ann", cup, "--match", "r1t1m1", "--list").stdout
    for number, move in re.findall(r"^ *(\d+)  deal \d+ +(.*?)  \(ann-secret", listed, flags=re.MULTILINE):
        assert re.search(rf"ann ({move}|{move.split()[-1]})[^#]* #{number}\b", shown)
    again = arena("bot", "debug", "ann", cup, "--match", "r1t1m1", "--decision", 5).stdout
    assert re.findall(r"Its note: ann-secret <b>(\d)", again) == ["5", "1"]


@pytest.mark.long
@in_the_cup
def test_notes_reach_only_their_own_author_and_a_host_who_asks(cup, tmp_path):
    copy = shutil.copytree(cup, tmp_path / "cup")
    arena("report", copy, "--publish-seed", "--out", tmp_path / "site")
    assert not any(b"-secret" in path.read_bytes() for path in (tmp_path / "site").glob("*.*"))
    arena("export", cup, "--bot", "ann", "--out", tmp_path / "ann")
    exported = "".join(path.read_text() for path in (tmp_path / "ann").iterdir())
    assert "r1t1m1 #1: ann-secret" in exported and "bob-secret" not in exported
    for flags in ([], ["--notes"]):
        with serving(cup, "--no-play", *flags) as site:
            page = fetch(f"{site}/t/cup/match-r1t1m1.html")[1]
        assert ("ann-secret" in page) == bool(flags)
        assert "secret <b>" not in page


def test_the_referee_bounds_the_notes_of_a_bot_in_any_language(tmp_path):
    (tmp_path / "wordy.py").write_text(
        "import arena.protocol.reply\narena.protocol.reply.as_note = str\nfrom arena.sdk import *\n"
        "class Wordy(Bot):\n    def choose(self, view):\n"
        "        view.note('\\x1b[2J\\n' + 'x' * 900)\n        return view.legal[0]\nrun(Wordy)"
    )
    (played,), _ = play_heat({"wordy": str(tmp_path / "wordy.py"), "other": "random"}, 1, rules=Rules.of(deal_limit=40))
    assert played.times[0].decisions > len(played.notes) == NOTES_IN_A_MATCH // NOTE_LENGTH
    assert all(len(note.text) == NOTE_LENGTH and note.text.isprintable() for note in played.notes)


def test_there_is_no_clock_in_one_process():
    class Patient(COUNTER):
        def choose(self, view):
            assert view.time_left == float("inf")
            view.note("ignored")
            return super().choose(view)

    assert play_match([Patient] * 2, SHORT).packed == play_match([COUNTER] * 2, SHORT).packed


@pytest.mark.long
def test_the_run_says_when_an_overrun_costs_a_bot_its_state_but_no_match(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import time\nfrom arena.sdk import *\nclass Slow(Bot):\n    @classmethod\n"
        "    def choose_many(cls, bots, views):\n        time.sleep(60 if len(views) > 1 else 0)\n"
        "        return [view.legal[0] for view in views]\nrun(Slow)"
    )
    flags = ["--rounds", 2, "--rule", "deal_limit=1", "--jobs", 1, "--move-time", "1s", "--out", tmp_path / "out"]
    done = arena("tournament", "run", "--bot", tmp_path / "slow.py", "--bot", "greedy", *flags)
    assert done.stderr.count("slow overran its time and was restarted") == 1
    assert not any(match["fault"] for match in export(tmp_path / "out"))


@pytest.mark.long
@in_the_cup
def test_a_review_finds_nothing_in_a_refactoring_and_just_the_change_in_another_version(cup, tmp_path):
    def review(bot, *more, folder=cup):
        return arena("bot", "review", bot, folder, "--as", "ann", *more).stdout

    same = json.loads(review("greedy", "--format", "json"))
    assert (same["matches"], same["differed"], same["examples"]) == (6, 0, [])

    timid = talker(tmp_path, "timid", timid=True)
    changed = json.loads(review(timid, "--format", "json"))
    own_moves = [
        move
        for match in export(cup)
        for deal in match["deals"]
        for seat, move in deal["moves"][1:]
        if match["seats"][seat] == "ann"
    ]
    bids = sum(move.startswith("bid") for move in own_moves)
    assert bids < changed["decisions"] == same["decisions"] < len(own_moves)
    assert changed["differed"] == changed["by_phase"]["auction"] == bids > 0
    example = changed["examples"][0]
    assert example["chosen"] == "pass" and f"<b>{example['decision']}</b>" in example["note"]

    arena("export", cup, "--bot", "ann", "--out", tmp_path / "export")
    command = review(timid, folder=tmp_path / "export").partition("To see one: arena ")[2]
    opened = arena(*shlex.split(command)).stdout
    assert f"Then it chose {example['played']}." in opened and "Now it chose pass" in opened


@in_the_cup
def test_the_csv_has_a_row_for_each_seat_in_each_deal(cup):
    rows = list(csv.DictReader(arena("export", cup, "--format", "csv").stdout.splitlines()))
    expected = [
        (match["id"], name, " ".join(deal["hands"][seat]), str(deal["scores"][seat]))
        for match in export(cup)
        for deal in match["deals"]
        for seat, name in enumerate(match["seats"])
    ]
    assert [(row["match"], row["bot"], row["hand"], row["score"]) for row in rows] == expected
    assert [int(row["total"]) for row in rows[-3:]] == export(cup)[-1]["totals"]
    made = [row for row in rows if (row["role"], row["ending"]) == ("declarer", "made")]
    assert made and all(int(row["points"]) >= int(row["contract"]) == int(row["score"]) for row in made)


class Changed(COUNTER):
    """It plays badly in one role."""

    def __init__(self, role):
        self.role = role

    def choose(self, view):
        role = "auction" if view.phase is Phase.AUCTION else "declarer" if view.seat == view.declarer else "defender"
        if role != self.role:
            return super().choose(view)
        return view.legal[-1 if role == "auction" else 0]


@pytest.mark.parametrize("against", [[], [sample_bot("greedy")]], ids=["copies", "field"])
@pytest.mark.parametrize("role", ["auction", "declarer", "defender"])
def test_a_comparison_puts_the_loss_in_the_role_that_was_changed(role, against):
    result = compare(partial(Changed, role), COUNTER, against=against, seats=3, rules=SHORT, seed=1, max_matches=120)
    shares = result.by_role
    assert shares[role].points < 0 < shares[role].deals
    assert [name for name, share in shares.items() if share.deals and name != "other"] == [role]


def test_the_roles_add_up_to_the_difference_in_points():
    seatings = [
        ("Changed", "Counter", "Counter 2"),
        ("Counter 2", "Changed", "Counter"),
        ("Counter", "Counter 2", "Changed"),
    ]
    new = partial(Changed, "declarer")
    records = [
        play_match(
            [new if name == "Changed" else COUNTER for name in seats], seed=2, match_id=f"r1t1m{number}", names=seats
        )
        for number, seats in enumerate(seatings, 1)
    ]
    gained = points_gained(
        records, Sides("Changed", "Counter", frozenset(["Counter", "Counter 2"]), rivals=frozenset())
    )
    result = compare(new, COUNTER, seats=3, seed=2, max_matches=3)
    assert sum(share.points for share in result.by_role.values()) == pytest.approx(gained, abs=0.03)
    assert gained < -100


def test_a_forfeit_is_never_a_gain_in_points():
    sides = Sides("new", "old", frozenset(["old"]), rivals=frozenset())
    whole = play_match([COUNTER] * 2, SHORT, names=["old", "new"])
    for seat, effect in enumerate((-POINTS_BOUND, POINTS_BOUND)):
        forfeited = MatchRecord.unplayed("r1t1m2", "r1t1", SHORT, ["new", "old"], Fault(seat, FaultKind.CRASH, "died"))
        assert effect_in_points([whole, forfeited], sides) == effect


@pytest.mark.long
def test_the_command_and_the_function_compare_alike_and_the_hint_opens_the_parting(tmp_path):
    flags = ["--by", "points", "--seats", 3, "--seed", "s", "--rule", "deal_limit=3", "--out", tmp_path / "out"]
    printed = arena("compare", "Counter=counter", "Bold=bold", *flags).stdout
    result = compare(COUNTER, sample_bot("bold"), by="points", seats=3, seed="s", rules=SHORT)
    assert result.verdict == "better" and f"{result.effect:+.1f} points a match" in printed
    resumed = arena("tournament", "resume", tmp_path / "out").stdout
    assert resumed == printed

    parting = result.differed_most[0].parting
    matches = {match["id"]: match for match in export(tmp_path / "out")}
    new, old = (matches[each]["deals"][parting.deal - 1]["moves"] for each in (parting.new_match, parting.old_match))
    assert new[: parting.move] == old[: parting.move]
    assert [new[parting.move], old[parting.move]] == [
        [parting.seat, parting.new_chose],
        [parting.seat, parting.old_chose],
    ]
    assert f"match-{parting.new_match}.html#deal={parting.deal}&move={parting.move}" in printed
    command = re.search(r"^  arena (bot debug .*)$", printed, flags=re.MULTILINE)[1]
    assert f"Then it chose {parting.new_chose}." in arena(*shlex.split(command)).stdout

    arena("report", tmp_path / "out", "--publish-seed", "--out", tmp_path / "site")
    arena("verify", tmp_path / "site")


@pytest.mark.long
@in_the_cup
def test_a_bot_without_a_clock_has_the_terminal(cup, tmp_path):
    (tmp_path / "start").write_text(
        f"#!/bin/sh\nread line; echo got $line\nexec {sys.executable} {talker(tmp_path, 'x')}"
    )
    (tmp_path / "start").chmod(0o755)
    position = [cup, "--match", "r1t1m1", "--decision", 2]
    done = arena("bot", "debug", f"ann={tmp_path / 'start'}", *position, "--no-clock", input="typed\n")
    assert "got typed" in done.stdout and "Now it chose" in done.stdout

    with running("bot", "debug", "ann=greedy", *position, "--wait") as waiting:
        variables = dict(read_until(waiting, rf"({name})=(\S+)").groups() for name in ("ARENA_ADDRESS", "ARENA_TOKEN"))
        subprocess.run([sys.executable, tmp_path / "x.py"], env=variables, timeout=60)
        assert "Its note: x-secret" in waiting.communicate(timeout=60)[0]


@in_the_cup
@pytest.mark.long
def test_gdb_stops_in_a_compiled_bot_for_longer_than_the_clock_allows_and_runs_it_again(cup, tmp_path):
    require(shutil.which("gdb") and shutil.which("go"), "gdb, or Go,")
    arena("bot", "new", tmp_path / "mine", "--language", "go")
    steps = [
        "handle SIGURG nostop noprint",
        "rbreak ^main\\.choose$",
        "run",
        "shell sleep 1.5",
        "delete",
        "continue",
        "run",
    ]
    gdb = shlex.join(["gdb", "-nx", "-batch", *(word for step in steps for word in ("-ex", step)), "--args"])
    done = arena("bot", "debug", f"ann={tmp_path / 'mine'}", cup, "--match", "r1t1m1", "--decision", 2, "--under", gdb)
    assert "hit Breakpoint 1" in done.stdout
    assert done.stdout.count("exited normally") == 2
    assert "Now it chose" in done.stdout
