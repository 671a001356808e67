"""Linux and Windows together. `make test-windows` runs these on Linux, with a way to run Windows's programs."""

import os
import signal
import subprocess

import pytest

from tests.support import alive, arena, export, stored, tagged, wait_for, write_files
from tests.systems.bots import bot_text, write_bot

WINE = os.environ.get("ARENA_WINE")
ON_WINDOWS = [WINE, "python", "-P", "-m", "arena"]
if not WINE:
    __test__ = False


def on_windows(*words, cwd):
    done = subprocess.run([*ON_WINDOWS, *map(str, words)], cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("first", "second"), [(arena, on_windows), (on_windows, arena)], ids=["to", "from"])
def test_a_folder_resumes_on_the_other_system_with_the_same_matches(home, first, second):
    write_bot(home, "żuraw.py")
    # Its build must be made again, as a compiler's would.
    build = "import sys; open('system.txt', 'w').write(sys.platform)"
    check = "assert open('system.txt').read() == sys.platform"
    files = {"bot.toml": 'build = "python make.py"', "make.py": build, "bot.py": bot_text(before=check)}
    write_files(home / "built", files)
    run = ("tournament", "run", "--bot", "con=żuraw.py", "--bot", "a:b=built", "--bot", "counter", "--seed", "one")
    first(*run, "--rule", "deal_limit=3", "--rounds", 1, "--out", "crossed", cwd=home)
    second("tournament", "resume", "crossed", "--rounds", 2, cwd=home)
    arena(*run, "--rule", "deal_limit=3", "--rounds", 2, "--out", "whole", cwd=home)
    assert export(home / "crossed") == export(home / "whole")


def test_ctrl_c_stops_a_run_on_windows_cleanly(home):
    """Wine turns SIGINT into the console's Ctrl-C."""
    command = [*ON_WINDOWS, "tournament", "run", "--rounds", "100000", "--out", "cup"]
    with subprocess.Popen(command, cwd=home, env=tagged(home), stdout=subprocess.PIPE, encoding="utf-8") as run:
        try:
            next(line for line in run.stdout if " left" in line)
            (python,) = [each for each in alive(home, "100000") if "python" in each.name()]
            python.send_signal(signal.SIGINT)
            messages = run.communicate(timeout=60)[0]
        finally:
            for process in alive(home, "100000"):
                process.kill()
    assert run.returncode == 130 and "What is stored is safe" in messages and "Traceback" not in messages
    wait_for(lambda: not [each for each in alive(home) if "python" in each.name()])
    assert stored(home / "cup") and not any(match["fault"] for match in export(home / "cup"))
