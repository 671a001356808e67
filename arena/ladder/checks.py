"""Has a running ladder's uploads checked, each in a process of its own."""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import func
from sqlmodel import col, select

from arena.ladder.ladder import Ladder
from arena.launcher.cache import remove
from arena.progress import CheckFailed, Report, UploadChecked
from arena.store.schema import Author, Upload
from arena.store.versions import PENDING, UploadState

_AT_ONCE = 4  # checks, each for another name, so that slow builds do not hold up the rest
_MOST_TRIES = 3  # for a check that dies
_ERROR_BYTES_SHOWN = 2000
_NOT_CHECKED = "Arena could not check it, which need not be the bot's fault; please tell the organiser"


def _scratch_of(ladder: Ladder) -> Path:
    """For the checks' temporary files, so that those of a killed check can be found and cleared."""
    return ladder.folder.path.absolute() / "builds" / ".checks"


class _Checker:
    def __init__(self, ladder: Ladder, upload_id: int, cores: Sequence[int]) -> None:
        self.upload_id = upload_id
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        self._scratch = _scratch_of(ladder) / str(upload_id)
        self._scratch.mkdir(parents=True, exist_ok=True)
        arguments = [ladder.folder.path.absolute(), upload_id, *cores]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "arena.ladder.checking", *map(str, arguments)],
            env=os.environ | {"TMPDIR": str(self._scratch)},
            stdin=subprocess.PIPE,
            stdout=self._output,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # so that a terminal's Ctrl-C does not look like the bot's crash
        )

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def close(self) -> str:
        """Returns its last output."""
        self._process.kill()
        self._process.communicate()
        remove(self._scratch)
        with self._output as output:
            size = output.seek(0, os.SEEK_END)
            output.seek(max(0, size - _ERROR_BYTES_SHOWN))
            return output.read().decode(errors="replace")


class Checks:
    """Names take turns: each has one check at a time, and the name that was served longest ago goes first."""

    def __init__(self, ladder: Ladder, report: Report, cores: Sequence[int]) -> None:
        """The checks keep to `cores`, if any are given."""
        self._ladder = ladder
        self._report = report
        self._cores = cores
        self._running: dict[int, _Checker] = {}  # by author
        self._last_served: dict[int, int] = {}  # by author: how many checks had been started by then
        self._started = 0
        self._deaths: Counter[int] = Counter()  # by upload
        remove(_scratch_of(ladder))  # what a killed run left

    @property
    def is_idle(self) -> bool:
        """Whether no upload is waiting or being checked."""
        return not self._running and not self._next_uploads()

    def tend(self) -> None:
        """Report the checks that have ended, and start those that can start. It never waits."""
        for author, checker in list(self._running.items()):
            if checker.has_ended:
                del self._running[author]
                self._ended(checker.upload_id, output=checker.close())
        next_uploads = self._next_uploads()
        waiting = [author for author in next_uploads if author not in self._running]
        waiting.sort(key=lambda author: (self._last_served.get(author, 0), next_uploads[author]))
        for author in waiting[: _AT_ONCE - len(self._running)]:
            self._started += 1
            self._last_served[author] = self._started
            self._running[author] = _Checker(self._ladder, next_uploads[author], self._cores)

    def _next_uploads(self) -> dict[int, int]:
        """By author, the oldest that has no verdict."""
        query = select(Upload.author, func.min(Upload.id)).where(col(Upload.state).in_(PENDING))
        with self._ladder.store.reading() as session:
            return dict(session.exec(query.group_by(col(Upload.author))).all())

    def _ended(self, upload_id: int, output: str) -> None:
        with self._ladder.store.reading() as session:
            upload = session.get_one(Upload, upload_id)
            name = session.get_one(Author, upload.author).name
        if upload.state not in PENDING:
            self._deaths.pop(upload_id, None)
            self._report(UploadChecked(name, accepted=upload.state == UploadState.ACCEPTED, outcome=upload.outcome))
            return
        self._deaths[upload_id] += 1
        if self._deaths[upload_id] >= _MOST_TRIES:
            del self._deaths[upload_id]
            self._ladder.mark(upload_id, UploadState.REJECTED, outcome=_NOT_CHECKED)
            self._report(CheckFailed(name, files=self._ladder.folder.uploads / upload.key, output=output))

    def close(self) -> None:
        """End the checks that are under way. The next run begins them again."""
        while self._running:
            _author, checker = self._running.popitem()
            checker.close()
