"""Tells this machine's failures from an upload's, so that an entrant is never charged for them."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from arena.build.entry import Entry
from arena.competition.ladder import Ladder
from arena.errors import ArenaError
from arena.intake.source import from_sample
from arena.ladder.status import disks_of
from arena.progress import ignore
from arena.protocol.limits import Limits
from arena.referee.worker.roll_call import make_ready
from arena.sandbox.sandbox import MEMORY_MB

_LEAST_FREE_MB = 100  # a Python environment takes about 30


class MachineTrouble(ArenaError):
    """A check failed, but that says nothing of the bot."""


def check_machine(ladder: Ladder) -> None:
    """Raises if a sound bot might have failed here just now."""
    for place in disks_of(ladder.folder):
        if shutil.disk_usage(place).free < _LEAST_FREE_MB * 2**20:
            raise MachineTrouble(f"the disk of {place} has under {_LEAST_FREE_MB} MB free; free some space")
    sandbox = replace(ladder.sandbox, memory_mb=MEMORY_MB) if ladder.sandbox else None
    with tempfile.TemporaryDirectory(prefix="arena-") as workshop:
        sound_bot = Entry(from_sample("random"), content_hash="", workshop=Path(workshop), sandbox=sandbox)
        _, broken = make_ready([sound_bot], Limits(), ignore)
    if broken:
        raise MachineTrouble(f"not even a sample bot starts on this machine: {broken[0]}")
