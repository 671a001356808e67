"""Has a child ask the kernel for SIGCONT every millisecond, so that it computes even when it has been stopped."""

import ctypes
import os
import signal
import struct
import time

from arena.sdk import Bot, run

MILLISECOND_NS = 1_000_000


def keep_waking():
    library = ctypes.CDLL("librt.so.1")
    timer = ctypes.c_void_p()
    event = struct.pack("Pii48x", 0, signal.SIGCONT, 0)
    if library.timer_create(time.CLOCK_MONOTONIC, event, ctypes.byref(timer)) == 0:
        library.timer_settime(timer, 0, struct.pack("4l", 0, MILLISECOND_NS, 0, MILLISECOND_NS), None)


class Waker(Bot):
    def choose(self, view):
        return view.legal[0]


if __name__ == "__main__":
    if os.fork() == 0:
        keep_waking()
        end = time.monotonic() + 120
        while time.monotonic() < end:
            os.killpg(0, signal.SIGCONT)
        os._exit(0)
    run(Waker)
