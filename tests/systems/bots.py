"""Small bots that work alike on every system."""

from tests.support import write_files

BOT = """
import os, subprocess, sys, time
from pathlib import Path
from arena.sdk import Bot, run

{before}

class Mine(Bot):
    def choose(self, view):
        {body}

run(Mine)
"""
# It notes its own process and a child's, in a folder that the test names.
WITH_A_CHILD = """
CHILD = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
for pid in (os.getpid(), CHILD.pid):
    Path(os.environ["PIDS"], str(pid)).touch()
"""


def bot_text(body="return view.rng.choice(view.legal)", before=""):
    return BOT.format(body=body, before=before)


def write_bot(folder, name, **parts):
    return write_files(folder, {name: bot_text(**parts)}) / name
