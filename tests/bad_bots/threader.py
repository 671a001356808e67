"""Starts 280 sleeping threads before its Hello, which is more than the sandbox allows."""

import threading
import time

from arena.sdk import Bot, run


class Threader(Bot):
    def choose(self, view):
        return view.legal[0]


if __name__ == "__main__":
    threading.stack_size(256 * 1024)
    for _ in range(280):
        threading.Thread(target=time.sleep, args=[60], daemon=True).start()
    time.sleep(1)
    run(Threader)
