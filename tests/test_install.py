import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support import ROOT


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("origin", ["wheel", pytest.param("git", marks=pytest.mark.long)])
def test_an_installed_arena_works_outside_the_checkout(origin, tmp_path):
    source, home = tmp_path / "source", tmp_path / "elsewhere"
    for part in ("arena", "sample_bots", "protos"):
        shutil.copytree(ROOT / part, source / part, ignore=shutil.ignore_patterns("__pycache__"))
    for part in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / part, source)
    build_output = source / "sample_bots" / "starters" / "rust" / "target"
    build_output.mkdir(exist_ok=True)
    (build_output / "bot").touch()
    # A new environment, which borrows this one's libraries (but not its Arena) so as to need no network.
    run(sys.executable, "-m", "venv", "--without-pip", home)
    (next(home.glob("lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    pip, offline = [home / "bin" / "python", "-m", "pip"], ["--no-deps", "--no-index", "--no-build-isolation"]
    if origin == "wheel":
        run(*pip, "wheel", *offline, "--wheel-dir", tmp_path, source)
        (target,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost"]
        run(*git, "init"), run(*git, "add", "."), run(*git, "commit", "-m", "Test")
        target = f"git+{source.as_uri()}"
    run(*pip, "install", "--ignore-installed", *offline, target)
    shutil.rmtree(source)
    here = {"cwd": home, "env": {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}}
    assert run(home / "bin" / "python", "-c", "import arena; print(arena.__file__)", **here).startswith(str(home))
    arena = home / "bin" / "arena"
    assert "counter" in run(arena, "tournament", "run", "--bot", "counter", "--bot", "random", "--rounds", 1, **here)
    run(arena, "bot", "new", "mine", **here)
    assert (home / "mine" / "protos" / "arena" / "protocol" / "v1" / "referee.proto").exists()
    starters = next(home.glob("lib/*/site-packages")) / "arena" / "sample_bots" / "starters"
    assert (starters / "rust" / "Cargo.lock").exists() and (starters / "java" / "src" / "Bot.java").exists()
    assert not (starters / "rust" / "target").exists()
    assert "classic matches" in run(arena, "bot", "check", "mine", **here)
