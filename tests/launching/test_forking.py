"""A forked bot is compared with the same bot launched in the plain way."""

import contextlib
import json
import os
import sys

import psutil
import pytest

from arena.process.forker import Forker
from arena.process.process import Process
from arena.process.program import Program
from arena.system.process_tags import new_mark
from tests.support import wait_for, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="bots are forked only on Linux")

SDK = "import arena.sdk\n"
SELF_PORTRAIT = """
import gc, json, os, pickle, signal, sys
class Mine: pass
may_differ = ("ARENA_PROCESS", "PYTEST_CURRENT_TEST", "_", "SHLVL", "OLDPWD")  # the last three are a shell's own
variables = {name: value for name, value in os.environ.items() if name not in may_differ}
print(json.dumps({
    "argv": [sys.argv, sys.orig_argv],
    "path": sys.path,
    "main": [__name__, __file__, __spec__, type(__loader__).__name__, sorted(globals())],
    "pickles": type(pickle.loads(pickle.dumps(Mine()))) is Mine,
    "folder": os.getcwd(),
    "variables": variables,
    "leads": [os.getpgrp() == os.getpid(), os.getsid(0) == os.getpid()],
    "descriptors": sorted(os.listdir("/proc/self/fd")),
    "streams": [sys.stdin.read(), sys.stdout.write_through, sys.stdout.encoding, sys.stdout.seekable()],
    "signals": [str(signal.getsignal(number)) for number in range(1, 32)],
    "hashes": hash("thousand"),
    "collects": [gc.isenabled(), gc.get_threshold()],
    "cores": sorted(os.sched_getaffinity(0)),
}))
"""
ENDINGS = {
    "returns": "import atexit; atexit.register(print, 'saved')",
    "thread": "import threading; threading.Timer(0.05, print, ['late']).start()",
    "open file": "file = open('/dev/stdout', 'w'); file.write('flushed at exit')",
    "kept by a class": "class Diary:\n    file = open('/dev/stdout', 'w')\nDiary.file.write('flushed at exit')",
    "finaliser": "import json\nclass Saver:\n    def __del__(self): print(json.dumps('saved'))\nsaver = Saver()",
    "late import": "import atexit; atexit.register(lambda: print(__import__('arena.sdk').sdk is arena.sdk))",
    "status": "raise SystemExit(7)",
    "message": "raise SystemExit('no licence')",
    "exception": "def think(): 1 / 0\nthink()",
    "syntax": "import os\neval('1 +')",
    "signal": "import os; os.kill(os.getpid(), 15)",
}


@pytest.fixture(scope="module")
def forker():
    with contextlib.closing(Forker(new_mark())) as forker:
        yield forker


def start(forker, folder, *words):
    program = Program(("python", *words), str(folder))
    if forker:
        forker.expect([program])
    return Process(program, {"ARENA_TOKEN": "secret"}, forker=forker)


def is_forked(process):
    return psutil.Process(process.pid).ppid() != os.getpid()


def outcome(forker, folder, *words, forked):
    process = start(forker, folder, *words)
    assert is_forked(process) == forked
    process.wait(30)
    ending = process.ending()
    process.kill()
    return ending, process.read_output()


@pytest.mark.parametrize("words", [("bot.py", "--level", "żółw"), ("-P", "./bot.py")])
def test_a_forked_bot_sees_what_a_launched_one_does(forker, tmp_path, words):
    write_files(tmp_path, {"bot.py": SDK + SELF_PORTRAIT})
    _, forked = outcome(forker, tmp_path, *words, forked=True)
    _, launched = outcome(None, tmp_path, *words, forked=False)
    assert json.loads(forked) == json.loads(launched)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_forked_bot_ends_as_a_launched_one_does(forker, tmp_path, ending):
    write_files(tmp_path, {"bot.py": SDK + ENDINGS[ending]})
    assert outcome(forker, tmp_path, "bot.py", forked=True) == outcome(None, tmp_path, "bot.py", forked=False)


def test_an_interrupt_ends_a_forked_bot_by_its_signal(forker, tmp_path):
    write_files(tmp_path, {"bot.py": SDK + "raise KeyboardInterrupt"})
    ending, output = outcome(forker, tmp_path, "bot.py", forked=True)
    assert ending == outcome(None, tmp_path, "bot.py", forked=False)[0]
    assert output.endswith("    raise KeyboardInterrupt\nKeyboardInterrupt\n")


def test_each_start_runs_the_bots_code_afresh_with_its_own_random_numbers(forker, tmp_path):
    code = "import random\narena.sdk.starts = getattr(arena.sdk, 'starts', 0) + 1\n"
    write_files(
        tmp_path, {"bot.py": "import brain", "brain.py": f"{SDK}{code}print(arena.sdk.starts, random.random())"}
    )
    first, second = (outcome(forker, tmp_path, "bot.py", forked=True)[1].split() for _ in range(2))
    assert first[0] == second[0] == "1"
    assert first[1] != second[1]


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": f"{SDK}import queue", "queue.py": "print('mine')"},
        {"bot.py": f"import sys; sys.path.insert(0, 'old')\n{SDK}", "old/arena/__init__.py": "print('mine'); exit()"},
        {"bot.py": f"import setup\n{SDK}", "setup.py": "import sys; 'arena' in sys.modules or print('mine')"},
    ],
)
def test_a_bot_that_would_notice_the_loaded_modules_is_launched_plainly(forker, tmp_path, files):
    write_files(tmp_path, files)
    assert outcome(forker, tmp_path, "bot.py", forked=False) == ("exited with status 0", "mine\n")


def test_a_forked_bots_orphan_in_another_session_is_killed_with_it(forker, tmp_path):
    stray = "import os, time\nif not os.fork():\n    os.setsid()\n    print(os.getpid())\n    time.sleep(60)"
    write_files(tmp_path, {"bot.py": SDK + stray})
    process = start(forker, tmp_path, "bot.py")
    assert is_forked(process) and process.wait(30) == 0
    orphan = psutil.Process(int(wait_for(process.last_lines)))
    process.kill()

    def is_gone():
        with contextlib.suppress(psutil.NoSuchProcess):
            return orphan.status() == psutil.STATUS_ZOMBIE
        return True

    wait_for(is_gone, 20)
