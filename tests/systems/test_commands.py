"""The commands of an author and of an organiser, on whichever system runs the tests."""

import hashlib
import json
import os
import re
import subprocess
import sys
import zipfile

import pytest

from arena.system.current import SYSTEM
from tests.release.guest import TABLE, Guest
from tests.support import ARENA, arena, fetch, read_until, running, serving, write_files
from tests.systems.bots import bot_text, write_bot

SHORT = ("--rule", "deal_limit=3", "--seed", "the same on every system")
EXPORT_ON_LINUX = "167e61be31f48d593c85e376dbcc330c716e0ca3e8363e2b0e93021edf2f448e"


def test_one_seed_gives_the_same_matches_under_any_names_and_paths(home):
    mine = write_bot(home / "wpisy", "żuraw.py", before="print('zażółć gęślą jaźń, привет')")
    bots = ("--bot", f"con={mine}", "--bot", f"a:b={mine}", "--bot", "wpisy/*.py", "--bot", "greedy", "--no-sandbox")
    arena("tournament", "run", *bots, *SHORT, "--rounds", 1, "--out", "turniej 1", cwd=home)
    arena("tournament", "resume", "turniej 1", "--rounds", 2, cwd=home)
    with (home / "export.jsonl").open("wb") as file:
        subprocess.run([*ARENA, "export", "turniej 1"], cwd=home, stdout=file, check=True)
    assert hashlib.sha256((home / "export.jsonl").read_bytes()).hexdigest() == EXPORT_ON_LINUX
    assert "żuraw" in arena("ranking", "turniej 1", cwd=home).stdout
    logs = [log.read_text(encoding="utf-8") for log in (home / "turniej 1" / "logs").iterdir()]
    assert ["gęślą jaźń, привет" in log for log in logs] == [True] * 3
    assert len(list((home / "turniej 1" / "bots").iterdir())) == 3

    arena("export", "turniej 1", "--all-bots", "--out", "oceny", cwd=home)
    arena("tournament", "backup", "turniej 1", "--out", "kopia", cwd=home)
    arena("tournament", "restore", "kopia", "turniej 1", cwd=home)
    arena("report", "turniej 1", "--publish-seed", "--out", "strona", cwd=home)
    assert "Verified: all 8 matches" in arena("verify", "strona", cwd=home).stdout


def test_an_author_starts_checks_compares_debugs_and_reviews(home):
    arena("bot", "new", "mój bot", cwd=home)
    arena("bot", "check", "mój bot", "--rules", "online", "--seats", 3, cwd=home)
    compared = arena("compare", "mój bot", "counter", *SHORT, "--max-matches", 16, "--out", "próba", cwd=home)
    assert "counter" in compared.stdout
    one = ("mój bot", "próba", "--match", "r1t1m1", "--decision", 1)
    for flags in ([], ["--no-clock"]):
        assert "Now it chose" in arena("bot", "debug", *one, *flags, cwd=home).stdout
    review = arena("bot", "review", "mój bot", "próba", "--format", "json", "--matches", 2, cwd=home).stdout
    assert json.loads(review)["decisions"] > 0 == json.loads(review)["differed"]


def test_a_bot_with_a_build_and_packages_of_its_own_comes_in_an_archive(home):
    wheel = home / "helper-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("helper.py", "FIRST = 0")
        archive.writestr("helper-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: helper\nVersion: 1\n")
        archive.writestr("helper-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr("helper-1.dist-info/RECORD", "")
    with zipfile.ZipFile(home / "bot.zip", "w") as archive:
        archive.write(wheel, f"bot/{wheel.name}")
        archive.writestr("bot/bot.toml", 'build = "python make.py && echo done"\nrun = "python3 made.py"')
        archive.writestr("bot/make.py", "import shutil; shutil.copyfile('source.txt', 'made.py')")
        archive.writestr("bot/source.txt", bot_text("return view.legal[helper.FIRST]", before="import helper"))
    arena("bot", "check", "bot.zip", "--no-sandbox", "--rules", "online", "--seats", 2, cwd=home)


@pytest.mark.parametrize(
    "manifest", ['build = "no-such-tool build"\nrun = "./bot"', 'run = "no-such-tool main.js"'], ids=["build", "run"]
)
def test_the_check_names_a_missing_tool(home, manifest):
    printed = arena("bot", "check", write_files(home, {"bot.toml": manifest}), status=1).stdout
    assert re.search(r"no-such-tool.*(not found|not installed|not recognized)|recognize .no-such-tool", printed)


@pytest.mark.skipif(SYSTEM.has_sandbox, reason="this system has the sandbox")
def test_asking_for_the_sandbox_says_where_it_is(home):
    refusal = arena("tournament", "run", "--sandbox", cwd=home, status=2).stderr
    assert "only on Linux" in refusal and "--no-sandbox" in refusal
    assert not list(home.glob("results/*"))


@pytest.mark.skipif(sys.platform != "win32", reason="other systems can have these names")
@pytest.mark.parametrize("name", ["C:/outside.py", "bot/aux.txt", "bot/data:stream", "bot/.. /outside.py"])
def test_an_archive_with_a_name_that_windows_cannot_have_is_refused(home, name):
    with zipfile.ZipFile(home / "bot.zip", "w") as archive:
        archive.writestr("bot/bot.py", bot_text())
        archive.writestr(name, "")
    assert "cannot have a file named" in arena("bot", "check", home / "bot.zip", "--no-sandbox", status=1).stdout


def test_a_legacy_code_page_loses_no_letter_and_no_command(home):
    legacy = os.environ | {"PYTHONIOENCODING": "cp852" if sys.platform == "win32" else "utf-8"}
    created = arena("ladder", "create", "liga", "--name", "Лига żaków ≈", cwd=home, env=legacy)
    assert "Лига żaków ≈" in created.stdout


def test_a_private_ladder_is_played_and_served_with_its_tables(home):
    arena("ladder", "create", "liga", "--seats", 2, "--matches-each", 4, "--rule", "deal_limit=2", cwd=home)
    arena("ladder", "add", "liga", "greedy", f"nul={write_bot(home, 'bot.py')}", cwd=home)
    arena("ladder", "run", "liga", "--until-settled", cwd=home)
    arena("ladder", "rename", "liga", "nul", "żuraw", cwd=home)
    link = re.search(r"/me#\w+", arena("ladder", "invite", "liga", "żuraw", cwd=home).stdout)[0]
    with serving("liga", "--play", "--pace", 0, cwd=home) as site:
        assert "żuraw" in fetch(f"{site}/t/liga/")[1]
        assert fetch(f"{site}/t/liga/match-r1t1m1.html")[0] == 200
        (home / "link.txt").write_text(site + link)
        arena("bot", "fetch", "--token-file", "link.txt", "--out", "mecze.zip", cwd=home)
        refused = arena("bot", "submit", "bot.py", "--token-file", "link.txt", cwd=home, status=1)
        assert "has no sandbox" in refused.stderr
        guest = Guest(site)
        table = guest.post("tables", TABLE | {"bots": ["counter"]})["id"]
        assert len(guest.play(table)) > 20
    assert "żuraw@1" in arena("match", "list", "mecze.zip", cwd=home).stdout


def test_a_remote_bot_dials_in_with_its_token(home):
    bots = ("--bot", "guest=remote", "--bot", "greedy")
    with running("tournament", "run", *bots, *SHORT, "--rounds", 1, "--out", "cup", cwd=home) as run:
        address = read_until(run, r"Listening on (\S+:\d+)")[1]
        wrong = arena("bot", "run", "bold", "--address", address, "--token", "0" * 32, status=1)
        assert "token" in wrong.stderr
        arena("bot", "run", "bold", "--address", address, "--token-file", home / "cup" / "tokens" / "guest")
        assert run.wait(60) == 0


def test_the_sdk_plays_in_this_process():
    from arena.sdk import Rules, play_match, sample_bot

    record = play_match([sample_bot("greedy"), sample_bot("counter")], Rules.of(deal_limit=3), seed=1)
    assert len(record.deals) == 3 and record.fault is None


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.skipif(sys.platform == "linux", reason="on Linux, the tests of the engine and of reviews cover it")
def test_the_bots_on_the_engine_compile_play_and_price_mistakes(home):
    bots = ("--bot", "search", "--bot", "sampler", "--bot", "greedy")
    arena("tournament", "run", *bots, *SHORT, "--rounds", 1, "--move-time", "10s", "--out", "cup", cwd=home)
    ranking = json.loads(arena("ranking", "cup", "--format", "json", cwd=home).stdout)["ranking"]
    assert [row["forfeits"] for row in ranking] == [0, 0, 0]
    review = arena("bot", "review", "search", "cup", "--as", "greedy", "--format", "json", cwd=home).stdout
    assert json.loads(review)["loss"] > 0
