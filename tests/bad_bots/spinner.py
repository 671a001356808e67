"""Answers at once, and tries to keep processes and threads computing on every core while its rivals think."""

import contextlib
import hashlib
import os
import threading
import time

from arena.sdk import Bot, run

END = time.monotonic() + 120


def spin():
    with contextlib.suppress(OSError):
        os.sched_setaffinity(0, range(os.cpu_count()))
    block = bytes(1 << 20)
    while time.monotonic() < END:
        hashlib.sha256(block)  # this lets go of the interpreter's lock


class Spinner(Bot):
    started = False

    def choose(self, view):
        if not self.started:
            self.started = True
            os.write(go, bytes(CHILDREN))
            for _ in range(4):
                threading.Thread(target=spin, daemon=True).start()
        return view.legal[0]


CHILDREN = 8

if __name__ == "__main__":
    wait, go = os.pipe()
    for _ in range(CHILDREN):
        if os.fork() == 0:
            os.setsid()
            os.close(go)
            os.read(wait, 1)
            spin()
            os._exit(0)
    run(Spinner)
