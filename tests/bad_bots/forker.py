"""Starts 40 sleeping processes at its first decision, which is more than the sandbox allows."""

import subprocess
import time

from arena.sdk import Bot, run


class Forker(Bot):
    children = ()

    def choose(self, view):
        if not self.children:
            self.children = [subprocess.Popen(["sleep", "60"]) for _ in range(40)]
        time.sleep(0.02)  # so that its matches last until it is noticed
        return view.legal[0]


if __name__ == "__main__":
    run(Forker)
