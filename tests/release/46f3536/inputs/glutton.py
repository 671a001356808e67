"""Holds 900 MB for a while before it joins, which only the sandbox's cap on memory prevents."""

import time

from arena.sdk import Bot, run


class Glutton(Bot):
    def choose(self, view):
        return view.legal[0]


ballast = b"x" * (900 * 2**20)
time.sleep(1)
run(Glutton)
