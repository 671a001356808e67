import functools
import shutil
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from arena.build.prepare import prepare
from arena.game.moves import Kind
from arena.game.rules import Rules
from arena.intake.source import parse_one_bot
from arena.sandbox.sandbox import Sandbox
from tests.support import arena, certificate, export, play_heat, read_until, require, running

pytestmark = pytest.mark.xdist_group("starters")
QUICK_TO_BUILD = ["python", "javascript", "go"]
SLOW_TO_BUILD = ["cpp", "rust", "java"]
LANGUAGES = [*QUICK_TO_BUILD, *(pytest.param(language, marks=pytest.mark.long) for language in SLOW_TO_BUILD)]
TOOLCHAINS = {
    "python": [],
    "javascript": ["node", "npm"],
    "go": ["go"],
    "cpp": ["c++", "make", "pkg-config", "protoc", "grpc_cpp_plugin"],
    "rust": ["cargo"],
    "java": ["javac", "mvn"],
}


def has_toolchain(language):
    found = all(map(shutil.which, TOOLCHAINS[language]))
    return found and (language != "cpp" or not subprocess.call(["pkg-config", "--exists", "grpc++"]))


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    home = tmp_path_factory.mktemp("starters")

    def make(language):
        require(has_toolchain(language), f"the {language} toolchain")
        folder = home / language
        if not folder.exists():
            arena("bot", "new", folder, "--language", language)
            if language == "java":  # Maven 3.8 has no variable for this
                (folder / ".mvn").mkdir()
                (folder / ".mvn" / "maven.config").write_text("--offline")
        return folder

    return make


@pytest.fixture(scope="module")
def built(starter):
    return functools.cache(lambda language: prepare(parse_one_bot(str(starter(language)))))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_passes_the_check(starter, language):
    lines = arena("bot", "check", starter(language)).stdout.splitlines()
    assert len(lines) >= 19 and all(line.startswith("ok") for line in lines)


@pytest.mark.long
def test_four_starters_play_at_one_table_one_of_them_over_tls(starter, tmp_path):
    local = map(starter, QUICK_TO_BUILD)
    far = starter("cpp")
    (cert, key), out = certificate(tmp_path), tmp_path / "out"
    bots = [word for bot in (*local, "cpp=remote") for word in ("--bot", bot)]
    with running("tournament", "run", *bots, "--rounds", 1, "--tls-cert", cert, "--tls-key", key, "--out", out) as run:
        invitation = read_until(run, "cpp: arena bot run BOT (.*)")[1]
        assert "TLS failed" in arena("bot", "run", "bold", *invitation.split()[:-2], "--tls", status=1).stderr
        assert "The tournament is over" in arena("bot", "run", far, *invitation.split()).stderr
        assert run.wait(30) == 0
    records = export(out)
    assert [record["end"] for record in records] == ["target"] * 4
    assert all(sum(record["totals"]) > 1000 for record in records)  # they play sensibly


@pytest.mark.long
@pytest.mark.parametrize("others", [("python", "javascript"), ("go", "cpp")], ids="-".join)
def test_six_languages_play_at_tables_together_without_a_fault(built, others):
    table = {language: built(language) for language in (*others, "rust", "java")}
    played, _ = play_heat(table, 4)
    assert [each.record.fault for each in played] == [None] * 4


@pytest.mark.long
@pytest.mark.parametrize("language", ["rust", "java"])
def test_a_starter_makes_the_same_moves_as_the_python_one(built, language):
    def matches_of(language):
        played, _ = play_heat({"starter": built(language), "greedy": "greedy", "bold": "bold"}, 6)
        return [each.record for each in played]

    assert matches_of(language) == matches_of("python")


@pytest.mark.long
@pytest.mark.parametrize("language", [*QUICK_TO_BUILD[1:], *SLOW_TO_BUILD])
def test_a_starter_discards_as_the_python_one_does(built, language):
    def matches_of(language):
        rules = Rules.of("polish", deal_limit=10)
        played, _ = play_heat({"starter": built(language), "cautious": "cautious"}, 2, rules)
        return [each.record for each in played]

    records = matches_of(language)
    assert records == matches_of("python")
    discarders = {seat for deal in records[0].deals for seat, move in deal.turns if move.kind is Kind.DISCARD}
    assert records[0].seats.index("starter") in discarders


@pytest.mark.long
@pytest.mark.parametrize("language", ["rust", "java"])
def test_a_starter_run_by_hand_says_that_a_referee_starts_it(built, language):
    program = built(language)
    done = subprocess.run(program.command, cwd=program.directory, capture_output=True, text=True)
    assert done.returncode == 2
    assert "a referee starts a bot. Try: arena bot check ." in done.stderr


def test_a_folder_in_use_is_not_overwritten(starter):
    assert "not an empty folder" in arena("bot", "new", starter("python"), status=2).stderr


@pytest.mark.long
def test_a_build_runs_once_and_its_errors_are_shown(tmp_path):
    bot, builds = tmp_path / "mine", tmp_path / "builds"
    arena("bot", "new", bot)
    (bot / "bot.toml").write_text('build = "echo line 3: oops && exit 4"')
    errors = arena("tournament", "run", "--bot", bot, "--bot", "bold", cwd=tmp_path, status=1).stderr
    assert "its build command exited with status 4" in errors and "    line 3: oops" in errors
    (bot / "bot.toml").write_text(f'build = "echo built >> {builds} && cp bot.py made.py"\nrun = "python made.py"')
    arena("tournament", "run", "--bot", bot, "--bot", "bold", "--rounds", 1, cwd=tmp_path)
    arena("tournament", "resume", "--rounds", 2, cwd=tmp_path)
    assert builds.read_text() == "built\n" and not (bot / "made.py").exists()


@pytest.mark.long
def test_requirements_give_a_bot_its_own_cached_environment(tmp_path):
    bot = tmp_path / "mine"
    arena("bot", "new", bot)
    with zipfile.ZipFile(bot / "lucky-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("lucky.py", "import os; assert os.environ['OMP_NUM_THREADS'] == '1'")
        wheel.writestr("lucky-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: lucky\nVersion: 1\n")
        wheel.writestr("lucky-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("lucky-1.dist-info/RECORD", "")
    (bot / "bot.toml").unlink()
    (bot / "bot.py").write_text(
        f"import lucky; open('{tmp_path}/where', 'a').write(lucky.__file__ + ' ')\n" + (bot / "bot.py").read_text()
    )
    wheel_aside = (bot / "lucky-1-py3-none-any.whl").rename(tmp_path / "lucky-1-py3-none-any.whl")
    assert "No module named 'lucky'" in arena("bot", "check", bot, status=1).stdout
    wheel_aside.rename(bot / wheel_aside.name)
    (bot / "requirements.txt").write_text("thousand-arena\n./lucky-1-py3-none-any.whl\n")
    arena("bot", "check", bot)
    installed = Path((tmp_path / "where").read_text().split()[0])
    installed.write_text("# kept, if the environment is not made again")
    arena("bot", "check", bot)
    assert "kept" in installed.read_text()


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_plays_in_the_sandbox(built, language):
    """It is built outside, from the libraries on this machine; a build inside would fetch them."""
    require(shutil.which("bwrap"), "bubblewrap")
    program = built(language)
    played, _ = play_heat({"starter": replace(program, sandbox=Sandbox()), "greedy": "greedy"}, 2)
    assert [each.record.fault for each in played] == [None, None]
