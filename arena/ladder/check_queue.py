"""Has a running ladder's uploads checked, each in a process of its own."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sqlmodel import col, select

from arena.build.cache import remove
from arena.errors import ArenaError
from arena.ladder.ladder import Ladder
from arena.ladder.retries import Retries
from arena.progress import CheckFailed, Report, UploadChecked
from arena.store.schema import Author, Upload
from arena.store.versions import PENDING, UploadState
from arena.text import count

_AT_ONCE = 4  # checks, each for another name, so that slow builds do not hold up the rest
_PROMPT_TRIES = 3  # of a check that gives no verdict; after these, the run no longer counts on one soon
_ERROR_BYTES_SHOWN = 2000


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
            [sys.executable, "-P", "-m", "arena.ladder.check_worker", *map(str, arguments)],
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
        self._retries = Retries(first_pause_s=1, longest_pause_s=300)  # by upload
        remove(_scratch_of(ladder))  # what a killed run left

    @property
    def is_idle(self) -> bool:
        """Whether no upload is being checked, or soon will be."""
        is_expected = (self._retries.tries[upload] < _PROMPT_TRIES for _author, upload in self._pending())
        return not self._running and not any(is_expected)

    def check_none_waits(self) -> None:
        if postponed := [upload for _author, upload in self._pending() if self._retries.tries[upload]]:
            raise ArenaError(f"{count(len(postponed), 'upload')} could not be checked; mend the cause and run again")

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

    def _pending(self) -> Sequence[tuple[int, int]]:
        """The author and the id of each upload that has no verdict, oldest first."""
        query = select(Upload.author, Upload.id).where(col(Upload.state).in_(PENDING))
        with self._ladder.store.reading() as session:
            return session.exec(query.order_by(col(Upload.id))).all()

    def _next_uploads(self) -> dict[int, int]:
        """By author, the oldest that is due."""
        return {author: upload for author, upload in reversed(self._pending()) if self._retries.is_due(upload)}

    def _ended(self, upload_id: int, output: str) -> None:
        with self._ladder.store.reading() as session:
            upload = session.get_one(Upload, upload_id)
            name = session.get_one(Author, upload.author).name
        if upload.state not in PENDING:
            self._report(UploadChecked(name, accepted=upload.state == UploadState.ACCEPTED, outcome=upload.outcome))
            return
        self._retries.postpone(upload_id)
        self._report(CheckFailed(name, files=self._ladder.folder.uploads / upload.key, output=output))
        self._ladder.postpone(upload_id)

    def close(self) -> None:
        """End the checks that are under way. The next run begins them again."""
        while self._running:
            _author, checker = self._running.popitem()
            checker.close()
