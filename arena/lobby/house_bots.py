"""The bots that guests can seat: those that the host names, and the samples."""

from collections.abc import Sequence
from pathlib import Path

from arena.errors import InputError
from arena.launcher.entry import BrokenBots, Entry
from arena.launcher.prepare import prepare
from arena.launcher.program import Program
from arena.launcher.samples import SAMPLES, missing_extra
from arena.launcher.sandbox import Sandbox
from arena.launcher.source import from_sample, parse_bot
from arena.lobby.table import BOT_LIMITS
from arena.progress import Report
from arena.referee.roll_call import make_ready


def house_bots(named: Sequence[str], workshop: Path, sandboxed: bool, report: Report) -> dict[str, Program]:
    """The first is the one that a single click seats: the host's own, or else the strongest."""
    sources = [source for text in named for source in parse_bot(text)]
    if any(source.kind == "remote" for source in sources) or len({source.name for source in sources}) < len(sources):
        raise InputError("--bot: each bot needs its own name, and must be one that Arena can start")
    sandbox = Sandbox() if sandboxed else None
    entries = [Entry(source, source.name, workshop / str(number), sandbox) for number, source in enumerate(sources)]
    programs, broken = make_ready(entries, BOT_LIMITS, report) if entries else ({}, [])
    if broken:
        raise BrokenBots(broken)
    samples = [name for name in reversed(SAMPLES) if name not in programs and not missing_extra(name)]
    return programs | {name: prepare(from_sample(name)) for name in samples}
