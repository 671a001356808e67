"""One seed gives one result, also for a bot that iterates over sets."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support import arena, export, require, tournament_file

BOT = """
import enum
import zlib

from arena.sdk import Bot, run

Mood = enum.Enum("Mood", "calm bold wary rash sly meek")


class Mine(Bot):
    def choose(self, view):
        sets = [set(view.legal), set(view.hand), set(view.history), set(Mood), set(map(str, view.hand))]
        sets.append({frozenset([str(card)]) for card in view.hand})
        if WITH_NONE:
            sets.append({(card, None) for card in view.hand})
        order = zlib.crc32(repr(sets).encode())
        print("order", view.seed, order)
        return view.legal[order % len(view.legal[:2])]


if __name__ == "__main__":
    run(Mine)
"""


def can_steady_none():
    """Before Python 3.12 it takes a system call that only Linux has, and that containers may refuse."""
    if sys.version_info >= (3, 12):
        return True
    return bool(shutil.which("setarch")) and subprocess.run(["setarch", "-R", "true"]).returncode == 0


def with_hash_seed(seed):
    return os.environ | {"PYTHONHASHSEED": seed}


def play(folder, name, *flags, hash_seed):
    file = tournament_file(folder, {"sets": 'path = "sets"', "greedy": "greedy"}, 'rounds = 1\ndeals = "fresh"')
    arena("tournament", "run", file, "--out", folder / name, *flags, env=with_hash_seed(hash_seed))
    records = export(folder / name)
    assert [record["fault"] for record in records] == [None, None]
    return records


@pytest.fixture
def contest(tmp_path):
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets" / "bot.py").write_text(f"WITH_NONE = {can_steady_none()}\n{BOT}")
    return tmp_path


@pytest.mark.long
def test_the_sandbox_the_users_hash_seed_and_debugging_change_no_order(contest):
    require(shutil.which("bwrap"), "bubblewrap")
    assert play(contest, "plain", hash_seed="1") == play(contest, "confined", "--sandbox", hash_seed="2")
    words = ["bot", "debug", "sets", "plain", "--match", "r1t1m1", "--decision", 1]
    debugged = arena(*words, cwd=contest, env=with_hash_seed("3"))
    [order] = re.findall(r"order \d+ \d+", debugged.stdout)
    assert order in (contest / "plain" / "logs" / "sets.log").read_text()


@pytest.mark.long
def test_an_environment_of_its_own_changes_no_order(contest):
    without = play(contest, "without", hash_seed="random")
    (contest / "sets" / "requirements.txt").write_text("")
    assert play(contest, "with", hash_seed="random") == without


def test_play_match_repeats_sets_of_the_games_own_values_under_any_hash_seed():
    script = """
from arena.sdk import Bot, Rules, play_match

class Mine(Bot):
    def choose(self, view):
        print(set(view.legal), set(view.hand), set(view.history), {card.suit for card in view.hand})
        return next(iter(set(view.legal[:2])))

play_match([Mine, Mine], Rules.of("online", deal_limit=2))
"""
    first, second = (subprocess.check_output([sys.executable, "-c", script], env=with_hash_seed(seed)) for seed in "12")
    assert first == second != b""
