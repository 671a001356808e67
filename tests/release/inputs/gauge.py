"""Prints its cap on memory, which only the sandbox sets."""

import resource

from arena.sdk import Bot, run


class Gauge(Bot):
    def choose(self, view):
        return view.legal[0]


cap_bytes, _ = resource.getrlimit(resource.RLIMIT_DATA)
print(f"capped at {cap_bytes // 2**20} MB", flush=True)
run(Gauge)
