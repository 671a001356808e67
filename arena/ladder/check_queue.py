"""Has a running ladder's uploads checked, each in a process of its own."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from arena.competition.ladder import Ladder
from arena.errors import ArenaError
from arena.ladder import check_worker
from arena.ladder.retries import Retries
from arena.process.errands import Errands, in_the_background
from arena.progress import CheckFailed, Report, UploadChecked
from arena.store.states import PENDING, Unchecked, UploadState
from arena.store.uploads import UploadLine, mark_upload, stored_upload, upload_lines
from arena.system.files import remove
from arena.text import count

_AT_ONCE = 4  # checks, each for another name, that may take as long as they need
EXPRESS_S = 30.0  # for one more check, if another is waiting behind it; a plain bot needs a sixth of that
_PROMPT_TRIES = 3  # of a check that gives no verdict; after these, the run no longer counts on one soon


def _scratch_of(ladder: Ladder) -> Path:
    """For the checks' temporary files, so that those of a killed check can be found and cleared."""
    return ladder.folder.path.absolute() / "builds" / ".checks"


class _Check:
    def __init__(self, ladder: Ladder, upload_id: int, cores: Sequence[int]) -> None:
        self.upload_id = upload_id
        self.began_at = time.monotonic()
        self._scratch = _scratch_of(ladder) / str(upload_id)
        self._scratch.mkdir(parents=True, exist_ok=True)
        self._child = Errands(check_worker.__name__, {"TMPDIR": str(self._scratch)})
        path = ladder.folder.path.absolute()
        self.ended = in_the_background(partial(self._child.call, check_worker.check_on_cores, cores, path, upload_id))

    def close(self) -> None:
        self._child.close()
        remove(self._scratch)


class Checks:
    """Names take turns: each has one check at a time, and the name that was served longest ago goes first.

    So that slow builds cannot block the rest, there is an express place, in which each upload gets one short try.
    """

    def __init__(self, ladder: Ladder, report: Report, cores: Sequence[int]) -> None:
        """The checks keep to `cores`, if any are given."""
        self._ladder = ladder
        self._report = report
        self._cores = cores
        self._running: dict[str, _Check] = {}  # by name
        self._last_served: dict[str, int] = {}  # by name: how many checks had been started by then
        self._started = 0
        self._express = ""  # the name whose check has that place
        self._too_slow_for_express: set[int] = set()  # uploads
        self._retries = Retries(first_pause_s=1, longest_pause_s=300)  # by upload
        remove(_scratch_of(ladder))  # what a killed run left

    @property
    def is_idle(self) -> bool:
        """Whether no upload is being checked, or soon will be."""
        is_expected = (self._retries.tries[upload.id] < _PROMPT_TRIES for upload in self._pending())
        return not self._running and not any(is_expected)

    def check_none_waits(self) -> None:
        if postponed := [upload for upload in self._pending() if self._retries.tries[upload.id]]:
            raise ArenaError(f"{count(len(postponed), 'upload')} could not be checked; mend the cause and run again")

    def tend(self) -> None:
        """Report the checks that have ended, and start those that can start."""
        for name, check in list(self._running.items()):
            if check.ended.done():
                self._running.pop(name).close()
                self._express = "" if name == self._express else self._express
                self._tell_of(name, check)
        oldest_due = {upload.name: upload.id for upload in reversed(self._pending()) if self._retries.is_due(upload.id)}
        waiting = [name for name in oldest_due if name not in self._running]
        waiting.sort(key=lambda name: (self._last_served.get(name, 0), oldest_due[name]))
        if len(self._running) <= _AT_ONCE and not any(self._is_too_slow(oldest_due[name]) for name in waiting):
            self._express = ""  # nobody has waited longer for the place that has come free
        for name in waiting:
            if len(self._running.keys() - {self._express}) < _AT_ONCE:
                self._started += 1
                self._last_served[name] = self._started
            elif not self._is_too_slow(oldest_due[name]) and self._clear_express_place():
                self._express = name
            else:
                continue
            self._running[name] = _Check(self._ladder, oldest_due[name], self._cores)

    def _is_too_slow(self, upload_id: int) -> bool:
        return upload_id in self._too_slow_for_express

    def _clear_express_place(self) -> bool:
        """Returns whether it is free."""
        if self._express not in self._running:
            return True
        check = self._running[self._express]
        if time.monotonic() - check.began_at < EXPRESS_S:
            return False
        self._running.pop(self._express).close()
        self._too_slow_for_express.add(check.upload_id)
        mark_upload(self._ladder.store, check.upload_id, UploadState.QUEUED)
        return True

    def _pending(self) -> Sequence[UploadLine]:
        return upload_lines(self._ladder.store, only_pending=True)

    def _tell_of(self, name: str, check: _Check) -> None:
        upload = stored_upload(self._ladder.store, check.upload_id)
        if upload.state not in PENDING:
            self._report(UploadChecked(name, accepted=upload.state != UploadState.REJECTED, outcome=upload.outcome))
            return
        self._retries.postpone(upload.id)
        self._report(
            CheckFailed(name, files=self._ladder.folder.uploads / upload.key, output=str(check.ended.exception()))
        )
        mark_upload(self._ladder.store, upload.id, UploadState.QUEUED, outcome=Unchecked.POSTPONED)

    def close(self) -> None:
        """End the checks that are under way. The next run begins them again."""
        while self._running:
            _name, check = self._running.popitem()
            check.close()
