"""The bots that guests can seat: those that the host names, and the samples."""

import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from arena.build.entry import BrokenBots, Entry
from arena.build.prepare import copy_as_entered, prepare
from arena.errors import InputError
from arena.intake.samples import SAMPLES, missing_extra
from arena.intake.snapshot import content_hash
from arena.intake.source import Source, from_sample, parse_bot
from arena.process.program import Program
from arena.progress import Report
from arena.protocol.limits import Limits
from arena.referee.worker.roll_call import make_ready
from arena.sandbox.sandbox import Sandbox
from arena.settings.trust import needs_sandbox
from arena.system.files import remove

BOT_LIMITS = Limits(move=5.0, start=180.0)  # nothing is ranked here, and the machine may be busy
REVIEWER = "search"


class HouseBots:
    def __init__(self, named: Sequence[str], workshop: Path, sandboxed: bool | None, report: Report) -> None:
        """It sees to it that the host's own bots can start."""
        sources = [source for text in named for source in parse_bot(text)]
        self._own = {source.name: source for source in sources}
        if len(self._own) < len(sources) or any(source.kind == "remote" for source in sources):
            raise InputError("--bot: each bot needs its own name, and must be one that Arena can start")
        self._sandbox = Sandbox() if needs_sandbox(sources, sandboxed, report) else None
        self._workshop = workshop
        self._entries: dict[tuple[str, str], Entry] = {}  # by the name and the files' hash
        self._lock = threading.Lock()
        if sources:
            _programs, broken = make_ready([self._entry(source) for source in sources], BOT_LIMITS, report)
            if broken:
                raise BrokenBots(broken)
        strongest_first = [name for name in reversed(SAMPLES) if name not in self._own and not missing_extra(name)]
        self.names = [*self._own, *strongest_first]  # a single click seats the first
        self.can_review = not missing_extra(REVIEWER)

    def program(self, name: str) -> Program:
        """With the bot's files as they are now. It may have to be built, so call this in a thread."""
        if name not in self._own:
            return prepare(from_sample(name))
        with self._lock:
            entry = self._entry(self._own[name])
        return prepare(entry.source, entry.workshop, entry.sandbox)

    def _entry(self, source: Source) -> Entry:
        """It plays from a copy, as in a tournament, so an edit never reaches a match that has begun."""
        home = Path(tempfile.mkdtemp(dir=self._workshop))
        copy = copy_as_entered(source, home / "bot")
        files = content_hash(Path(copy.location)) if source.is_copied else ""
        if (source.name, files) in self._entries:
            remove(home)
        else:  # its name stands in for the content hash, so that it shares no folder
            entry = Entry(copy, content_hash=source.name, workshop=home / "build", sandbox=self._sandbox)
            self._entries[source.name, files] = entry
        return self._entries[source.name, files]
