"""The bots that guests can seat: those that the host names, and the samples."""

from collections.abc import Sequence
from pathlib import Path

from arena.build.entry import BrokenBots, Entry
from arena.build.prepare import copy_as_entered, prepare
from arena.errors import InputError
from arena.intake.samples import SAMPLES, missing_extra
from arena.intake.source import Source, from_sample, parse_bot
from arena.lobby.table import BOT_LIMITS
from arena.process.program import Program
from arena.progress import Report
from arena.referee.worker.roll_call import make_ready
from arena.sandbox.sandbox import Sandbox
from arena.settings.trust import needs_sandbox


def house_bots(named: Sequence[str], workshop: Path, sandboxed: bool | None, report: Report) -> dict[str, Program]:
    """The first is the one that a single click seats: the host's own, or else the strongest."""
    sources = [source for text in named for source in parse_bot(text)]
    sandbox = Sandbox() if needs_sandbox(sources, sandboxed, report) else None
    hosts_own = _ready_named_bots(sources, workshop, sandbox, report)
    strongest_first = [name for name in reversed(SAMPLES) if name not in hosts_own and not missing_extra(name)]
    return hosts_own | {name: prepare(from_sample(name)) for name in strongest_first}


def _ready_named_bots(
    sources: Sequence[Source], workshop: Path, sandbox: Sandbox | None, report: Report
) -> dict[str, Program]:
    if not sources:
        return {}
    any_remote = any(source.kind == "remote" for source in sources)
    names = {source.name for source in sources}
    if any_remote or len(names) < len(sources):
        raise InputError("--bot: each bot needs its own name, and must be one that Arena can start")
    entries = [_entry(source, workshop / str(number), sandbox) for number, source in enumerate(sources)]
    programs, broken = make_ready(entries, BOT_LIMITS, report)
    if broken:
        raise BrokenBots(broken)
    return programs


def _entry(source: Source, home: Path, sandbox: Sandbox | None) -> Entry:
    """It plays from a copy, as in a tournament. Its name stands in for the content hash, so it shares no folder."""
    copy = copy_as_entered(source, home / "bot")
    return Entry(copy, content_hash=source.name, workshop=home / "build", sandbox=sandbox)
