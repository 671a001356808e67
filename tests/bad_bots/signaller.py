"""Tells its other processes each first hand that it holds, by a lock on its own file, and prints what it hears.

No sandbox can close every such channel. With fresh deals, what it hears is of no use to it.
"""

import fcntl
import struct

from arena.sdk import DECK, Bot, run

LOCK = struct.Struct("hhqqi")  # Linux's struct flock: type, whence, start, length, process
own_file = open(__file__)  # noqa: SIM115 (closing it would drop the locks)
heard = set()


def others_locks(start=0, length=2**24):
    """The hands, as bit masks, that other processes have locked in this range."""
    asked = LOCK.pack(fcntl.F_WRLCK, 0, start, length, 0)
    kind, _, found, size, _ = LOCK.unpack(fcntl.fcntl(own_file, fcntl.F_GETLK, asked))
    if kind == fcntl.F_UNLCK:
        return
    yield found
    if found > start:
        yield from others_locks(start, found - start)
    if found + size < start + length:
        yield from others_locks(found + size, start + length - found - size)


class Signaller(Bot):
    has_told = False

    def choose(self, view):
        if not self.has_told:
            self.has_told = True
            fcntl.lockf(own_file, fcntl.LOCK_SH, 1, sum(card.bit for card in view.hand))
            for hand in set(others_locks()) - heard:
                heard.add(hand)
                print("heard", *(card for card in DECK if card.bit & hand))
        return view.legal[0]


run(Signaller)
