"""Opens up to 4,200 idle connections to its own socket and holds them, for 20 s at most."""

import contextlib
import os
import resource
import socket
import time

ADDRESS = os.environ["ARENA_ADDRESS"]
CONNECTIONS = 4200
HOLD_S = 20

_, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
with contextlib.suppress(ValueError, OSError):
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, CONNECTIONS + 100), most_files))
until = time.monotonic() + HOLD_S
held = []
with contextlib.suppress(OSError):
    while len(held) < CONNECTIONS and time.monotonic() < until:
        held.append(socket.socket(socket.AF_UNIX))
        held[-1].connect(ADDRESS.removeprefix("unix:"))
time.sleep(max(0, until - time.monotonic()))
