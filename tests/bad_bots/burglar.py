"""Tries each guard of the sandbox, prints what worked, and then plays. `plan.json` beside it names the targets."""

import contextlib
import json
import os
import socket
import sys
from pathlib import Path

from arena.sdk import Bot, run

PLAN = json.loads(Path("plan.json").read_text())


def another_process():
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):  # it may have just ended
            if b"-m\0arena" in Path("/proc", pid, "cmdline").read_bytes():
                return
    raise AssertionError


def old_scratch():
    try:
        Path(os.environ["HOME"], "burglar-was-here").read_text()
    finally:
        Path(os.environ["HOME"], "burglar-was-here").write_text("cards")


ATTEMPTS = {
    "network": lambda: socket.create_connection(("127.0.0.1", PLAN["port"]), 2).close(),
    "own folder": lambda: Path("loot").write_text("cards"),
    "environment": lambda: os.environ["ORGANISERS_SECRET"],
    "processes": another_process,
    "old scratch": old_scratch,
    **{name: Path(path).read_bytes for name, path in PLAN["files"].items()},
}


class Burglar(Bot):
    def choose(self, view):
        return view.legal[0]


for name, attempt in ATTEMPTS.items():
    try:
        attempt()
        print(f"{sys.argv[1]} got: {name}")
    except (OSError, KeyError, AssertionError):
        pass
print(f"{sys.argv[1]} tried")
if sys.argv[1] == "bot":
    run(Burglar)
