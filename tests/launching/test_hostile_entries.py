"""Whatever an entry's files hold, it is refused at once and alone."""

import os
import shutil
import socket
import stat
from pathlib import Path

import pytest

from arena.build.prepare import prepare
from arena.build.steps import BuildError
from arena.errors import InputError
from arena.intake import snapshot
from arena.intake.source import parse_one_bot
from arena.sandbox import build_space
from arena.sandbox.identity import is_root
from arena.sandbox.sandbox import Sandbox
from arena.system.files import cache_folder
from arena.toml import read_toml
from tests.support import ROOT, arena, export, require

pytestmark = pytest.mark.timeout(120)
HONEST = ROOT / "sample_bots" / "random" / "bot.py"


def sparse(path):
    with path.open("wb") as file:
        file.truncate(3 * 2**30)


def unix_socket(path):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(os.path.relpath(path))


ODD_FILES = {
    "pipe": os.mkfifo,
    "socket": unix_socket,
    "device": lambda path: path.symlink_to("/dev/zero"),
    "loop": lambda path: path.symlink_to(path.name),
    "sparse": sparse,
}
ODD_TOML = {
    "a." * 3000 + "a = 1": "dotted parts",
    "[" + '"=" . ' * 3000 + "a]": "dotted parts",
    "x = {y = '''#'''', " + "a." * 3000 + "a = 1}": "dotted parts",
    "run = " + "[" * 5000: "nested too deeply",
    "".join(f"k{number}.a.a.a.a.a = 1\n" for number in range(11_000)): "number over",
    "run = 0x" + "f" * 5000: "1,000 characters",
    '["at line 99"]\n["at line 99"]': "twice",
    "\n" * 500_000 + "?": "not valid TOML",
    r'run = "a\u0000"': "NUL",
    r'build = "a\u0000"': "NUL",
    f'build = "{"a" * 200_000}"': "100,000 bytes",
    f'ignore = ["{"[" * 300}"]': "255 characters",
}


@pytest.fixture
def bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    shutil.copy(HONEST, tmp_path / "mine")
    return tmp_path / "mine"


def prepared(bot, sandbox=None):
    return prepare(parse_one_bot(str(bot)), bot.parent / "workshop", sandbox)


@pytest.mark.parametrize("name", ["bot.toml", "bot.py", "requirements.txt", "pyproject.toml", "../alone.py"])
@pytest.mark.parametrize("kind", ODD_FILES)
def test_an_odd_file_is_refused(bot, name, kind):
    (bot / name).unlink(missing_ok=True)
    ODD_FILES[kind](bot / name)
    with pytest.raises(InputError, match=r"not an ordinary file|over the limit|links to outside"):
        prepared(bot / name if "alone" in name else bot)


@pytest.mark.parametrize(("text", "message"), ODD_TOML.items(), ids=range(len(ODD_TOML)))
def test_an_odd_manifest_is_refused(bot, text, message):
    (bot / "bot.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        prepared(bot)


def test_dots_in_texts_and_comments_are_no_keys(tmp_path):
    dots = "a." * 50
    (tmp_path / "a.toml").write_text(f'a = "\\"{dots}" # {dots}\nb = """\n{dots}"""\nc = [{"1.5, " * 50}]')
    assert read_toml(tmp_path / "a.toml") == {"a": f'"{dots}', "b": dots, "c": [1.5] * 50}


def test_a_manifest_that_links_to_another_file_is_not_quoted(bot):
    (bot.parent / "seed").write_text("the secret")
    (bot / "bot.toml").symlink_to("../seed")
    with pytest.raises(InputError, match="links to outside"):
        prepared(bot)


@pytest.mark.parametrize(
    ("folders", "message"), [(["a/" * 70], "nested more than 64"), (map(str, range(101)), "100 files or folders")]
)
def test_too_many_folders_are_refused(bot, monkeypatch, folders, message):
    monkeypatch.setattr(snapshot, "MAX_FILES", 100)
    for folder in folders:
        (bot / folder).mkdir(parents=True)
    with pytest.raises(InputError, match=message):
        prepared(bot)


def test_slow_patterns_are_refused(bot, monkeypatch):
    monkeypatch.setattr(snapshot, "LISTING_CPU_S", 0.05)
    (bot / "bot.toml").write_text(f"ignore = {['*' + '?' * 100 + 'b*'] * 900}")
    for number in range(500):
        (bot / f"{'a' * 240}{number}").touch()
    with pytest.raises(InputError, match="simplify its `ignore`"):
        prepared(bot)


def test_odd_entries_cost_only_themselves(bot, tmp_path):
    entries = tmp_path / "entries"
    entries.mkdir()
    honest = ["\U00020000" * 63, "\ufb2c" * 40, os.fsdecode(b"caf\xe9")]
    for name in honest:
        shutil.copy(HONEST, entries / f"{name}.py")
    for kind, make in ODD_FILES.items():
        make(entries / f"{kind}.py")
    (entries / "far.py").symlink_to("a" * 300)
    os.mkfifo(shutil.copytree(bot, entries / os.fsdecode(b"\xff")) / "bot.toml")
    (tmp_path / "cup.toml").write_text(
        'skip_broken = true\nseats = 3\nrounds = 1\n[rules]\ndeal_limit = 1\n[[bots]]\npath = "entries/*"'
    )
    done = arena("tournament", "run", "cup.toml", "--out", "out")
    assert done.stderr.count("is not a usable bot") == 7
    assert len({name for match in export("out") for name in match["seats"]}) == len(honest)
    assert arena("bot", "check", "entries/[a-z][!a]*.py", status=1).stdout.count("FAIL") == 5


def built_in_sandbox(bot, script):
    require(shutil.which("bwrap"), "bubblewrap")
    (bot / "make.sh").write_text(script)
    (bot / "bot.toml").write_text('build = "sh make.sh"')
    return Path(prepared(bot, Sandbox(build_space_mb=4)).directory)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("head -c 20M /dev/zero > big; true", "limit of 4 MiB"),
        ("fallocate --keep-size -l 20M bot.py", "No space left"),
        ("exec 3> hidden; rm hidden; head -c 20M /dev/zero >&3; sleep 60", "limit of 4 MiB"),
        ("truncate -s 20M sparse", "limit of 4 MiB"),
        ("seq 300 | xargs touch; sleep 60", "limit of 200 files"),
        (f"mkdir -p {'a/' * 70}", "nested more than 64"),
    ],
)
def test_a_sandboxed_build_cannot_fill_the_disk(bot, monkeypatch, script, message):
    monkeypatch.setattr(build_space, "MAX_FILES", 200)
    monkeypatch.setenv("XDG_CACHE_HOME", str(bot.parent / "cache"))
    with pytest.raises(BuildError, match=message):
        built_in_sandbox(bot, script)
    assert not any(path.is_dir() for path in (cache_folder() / "builds").iterdir())


def test_what_a_sandboxed_build_leaves_is_harmless(bot):
    secret = bot.parent / "secret"
    secret.touch(mode=0o200)
    script = f"mkfifo pipe; ln -s {secret} link; mkdir shut; echo hi > shut/a; chmod 4111 shut/a; chmod 0 shut ."
    built = built_in_sandbox(bot, script)
    assert sorted(os.listdir(built)) == ["bot.py", "bot.toml", "link", "make.sh", "shut"]
    assert (built / "link").readlink() == secret
    assert (built / "shut" / "a").read_text() == "hi\n"
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (built / "shut" / "a", secret)]
    assert modes == [0o555 if is_root() else 0o511, 0o200]


@pytest.mark.long
def test_pip_has_the_same_limit_and_the_cache_is_private(bot):
    require(shutil.which("bwrap"), "bubblewrap")
    cache_folder().mkdir(exist_ok=True)
    cache_folder().chmod(0o755)
    (bot / "requirements.txt").write_text("--no-index")
    with pytest.raises(BuildError, match="pip wrote more than"):
        prepared(bot, Sandbox(build_space_mb=4))
    assert os.path.exists(prepared(bot, Sandbox()).python_bin + "/python")
    assert stat.S_IMODE(cache_folder().stat().st_mode) == 0o700
