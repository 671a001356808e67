"""Other people's code runs in the sandbox, in every command, unless --no-sandbox is given."""

import json
import os
import shutil
import zipfile

import pytest

from arena.intake.source import parse_bot
from arena.settings.flags import Flags
from arena.settings.ladder import resolve_ladder
from arena.settings.resolve import resolve, resolve_for_check
from arena.settings.trust import is_handed_in
from tests.ladder.ladders import bot_text, rows
from tests.support import arena, require, running, write_files

SHORT = ("--seats", 2, "--rule", "deal_limit=1")
QUICK_CHECK = ("--rules", "online", "--seats", 2)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Each of its entries leaves a mark outside its own folder, if it can."""
    require(shutil.which("bwrap"), "bubblewrap")
    monkeypatch.chdir(tmp_path)
    intruder = bot_text(before=f"try: open({str(tmp_path / 'mark')!r}, 'x')\nexcept OSError: pass")
    write_files(tmp_path, {"entries/a.py": intruder, "entries/b.py": intruder})
    (tmp_path / "moodle").mkdir()
    for place in ("a.zip", "moodle/a.zip"):
        with zipfile.ZipFile(tmp_path / place, "w") as archive:
            archive.writestr("bot.py", intruder)
    return tmp_path


def stored_settings(folder):
    ((settings,),) = rows(folder, "SELECT settings FROM tournament")
    return json.loads(settings)


@pytest.mark.parametrize(
    ("bot", "expected"),
    [("entries/*", True), ("a.zip", True), ("moodle", True), ("entries/a.py", False), ("greedy", False)],
)
def test_a_pattern_or_an_archive_brings_the_sandbox_and_fresh_deals(home, bot, expected):
    settings = resolve(None, Flags(bots=[bot, "bold"]))
    assert (settings.sandbox, settings.deals == "fresh") == (expected, expected)
    assert not resolve(None, Flags(bots=[bot, "bold"], sandbox=False)).sandbox


def test_a_file_cannot_turn_it_off(home):
    (home / "cup.toml").write_text('sandbox = false\nmemory = "300MB"\n[[bots]]\npath = "entries/*"')
    for settings in (resolve(home / "cup.toml", Flags()), resolve_ladder(home / "cup.toml", Flags(), {})):
        assert (settings.sandbox, settings.deals, settings.memory_mb) == (True, "fresh", 300)
    assert resolve_for_check(home / "cup.toml", Flags()).sandbox


@pytest.mark.parametrize(
    "words",
    [
        ("tournament", "run", "--bot", "entries/*", "--rounds", 1, *SHORT),
        pytest.param(("bot", "check", "entries/a.py", "entries/b.py", *QUICK_CHECK), marks=pytest.mark.long),
        pytest.param(("bot", "check", "a.zip", *QUICK_CHECK), marks=pytest.mark.long),
        pytest.param(("compare", "a.zip", "bold", "--max-matches", 2, *SHORT), marks=pytest.mark.long),
        pytest.param(
            ("compare", "greedy", "bold", "--against", "entries/a.py", "entries/b.py", "--max-matches", 4, *SHORT),
            marks=pytest.mark.long,
        ),
    ],
    ids=["tournament", "several paths", "archive", "compare", "against"],
)
def test_only_no_sandbox_lets_it_out(home, words):
    assert "Using the sandbox" in arena(*words).stderr
    assert not (home / "mark").exists()
    assert "--no-sandbox" in arena(*words, env=os.environ | {"PATH": str(home)}, status=2).stderr
    assert not (home / "mark").exists()
    arena(*words, "--no-sandbox")
    assert (home / "mark").exists()


@pytest.mark.long
def test_debug_review_and_serve_confine_an_archive_and_ones_own_file_runs_as_ever(home):
    arena("tournament", "run", "--bot", "a=greedy", "--bot", "bold", "--rounds", 1, "--out", "cup", *SHORT)
    arena("bot", "debug", "a.zip", "cup", "--match", "r1t1m1", "--decision", 1)
    arena("bot", "review", "a.zip", "cup")
    with running("serve", "cup", "--bot", "a.zip", "--port", 0) as server:
        assert any("Serving" in line for line in server.stderr)
    assert not (home / "mark").exists()
    arena("bot", "review", "entries/a.py", "cup")
    assert (home / "mark").exists()


@pytest.mark.long
def test_what_comes_out_of_a_sandboxed_competition_stays_in_the_sandbox(home):
    arena("compare", "entries/a.py", "bold", "--sandbox", "--max-matches", 2, "--out", "cup", *SHORT)
    assert stored_settings(home / "cup")["deals"] == "fresh"
    assert is_handed_in(*parse_bot("cup/bots/a/a.py"))
    (home / "final.toml").write_text("sandbox = false")
    arena("tournament", "run", "final.toml", "--from", "cup", "--rounds", 1)
    assert not (home / "mark").exists()


@pytest.mark.long
def test_a_ladder_takes_on_the_sandbox_for_entries_or_refuses_them(home):
    for name in ("new", "played"):
        arena("ladder", "create", name, "--matches-each", 2, *SHORT)
    arena("ladder", "add", "new", "entries/a.py", "entries/b.py")
    arena("ladder", "run", "new", "--until-settled")
    assert (stored_settings(home / "new")["sandbox"], stored_settings(home / "new")["deals"]) == (True, "fresh")

    arena("ladder", "add", "played", "greedy", "bold")
    arena("ladder", "run", "played", "--until-settled")
    assert "--no-sandbox" in arena("ladder", "add", "played", "a.zip", status=2).stderr
    assert not (home / "mark").exists()
    arena("ladder", "add", "played", "a.zip", "--no-sandbox")
    assert (home / "mark").exists()
