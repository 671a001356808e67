"""Takes an upload through its check, and accepts or rejects it.

A run has this done in another process: `python -m arena.ladder.check_worker DIR UPLOAD [CORE]...`.
"""

import fcntl
import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlmodel import col, select

from arena.authoring.check import Step, check_bot
from arena.authoring.positions import Contest
from arena.build.entry import UNUSABLE
from arena.competition.entries import kept_source
from arena.errors import ArenaError, InputError
from arena.intake.manifest import MAX_BYTES
from arena.intake.samples import sample_folder
from arena.intake.snapshot import content_hash, copy_bot
from arena.intake.source import Source
from arena.ladder.health import MachineTrouble, check_machine
from arena.ladder.ladder import Ladder, opened
from arena.store.folder import flush_to_disk
from arena.store.schema import Author, Entrant, Upload
from arena.store.versions import PENDING, POSTPONED, UploadState
from arena.system.cores import pin_to_cores
from arena.text import printable

OnStep = Callable[[Step], None]
_WHERE_IT_RAN = re.compile(r"  \(in /.*\)$", re.MULTILINE)  # as a `Program` is shown


def check_up_to(ladder: Ladder, upload_id: int, on_step: OnStep = lambda step: None) -> Upload:
    """Check this upload, after its name's earlier ones, so that the last good one plays. Returns it as it ended.

    If another process is checking for the same name, this waits for it. If this machine is at fault, it raises, and
    the upload stays in the queue.
    """
    with ladder.store.reading() as session:
        author = session.get_one(Upload, upload_id).author
    waiting = select(Upload).where(Upload.author == author, col(Upload.id) <= upload_id, col(Upload.state).in_(PENDING))
    with _turn_of(ladder, author):
        with ladder.store.reading() as session:
            uploads = session.exec(waiting.order_by(col(Upload.id))).all()
        for upload in uploads:
            if upload.id == upload_id:
                _check(ladder, upload, on_step)
            elif upload.outcome != POSTPONED:
                _check(ladder, upload, on_step=lambda step: None)
    with ladder.store.reading() as session:
        return session.get_one(Upload, upload_id)


@contextmanager
def _turn_of(ladder: Ladder, author: int) -> Iterator[None]:
    ladder.folder.uploads.mkdir(mode=0o700, exist_ok=True)
    with (ladder.folder.uploads / f".{author}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _check(ladder: Ladder, upload: Upload, on_step: OnStep) -> None:
    ladder.mark(upload.id, UploadState.BUILDING)
    try:
        source = _keep_copy(ladder, upload)
        its_hash = content_hash(sample_folder(source.location) if source.kind == "sample" else Path(source.location))
    except InputError as error:
        _reject(ladder, upload, outcome=f"it {UNUSABLE}", evidence=str(error))
        return
    steps = [] if _is_playing(ladder, upload, its_hash) else _steps_of_check(ladder, upload, source, on_step)
    failure = next((step for step in steps if not step.passed), None)
    if failure is None:
        ladder.accept(upload.id, its_hash, evidence="\n".join(line for step in steps for line in step.connections))
    elif failure.network_was_down:
        raise MachineTrouble(f"its build could not reach the network:\n{failure.evidence}")
    else:
        _reject(ladder, upload, outcome=_in_words(failure), evidence=failure.evidence)


def _keep_copy(ladder: Ladder, upload: Upload) -> Source:
    """Unpacks the upload to where a version's files are kept. A version that is gone back to is there already."""
    copy = ladder.folder.bot(upload.key)
    arrived = ladder.folder.uploads / upload.key / upload.file_name
    # A backup can hold the copy alone, if the upload was checked and cleared while the backup was made.
    is_unpacked = upload.key in ladder.version_keys() or (copy.exists() and not arrived.exists())
    if upload.kind != "sample" and not is_unpacked:
        shutil.rmtree(copy, ignore_errors=True)  # what a check left when it was killed
        copy_bot(arrived, copy, max_bytes=MAX_BYTES if upload.by_organiser else ladder.terms.unpacked_bytes)
        flush_to_disk(copy)
    return kept_source(ladder.folder, "upload", kind=upload.kind, file_name=upload.file_name, key=upload.key)


def _is_playing(ladder: Ladder, upload: Upload, its_hash: str) -> bool:
    with ladder.store.reading() as session:
        playing = session.get_one(Author, upload.author).playing
        entrant = None if playing is None else session.get_one(Entrant, playing)
        return entrant is not None and entrant.content_hash == its_hash and not entrant.withdrawn


def _steps_of_check(ladder: Ladder, upload: Upload, source: Source, on_step: OnStep) -> list[Step]:
    steps = []

    def note(step: Step) -> None:
        if step.passed and step.name in ("build", "handshake"):
            ladder.mark(upload.id, UploadState.CHECKING)
        steps.append(step)
        on_step(step)

    settings = ladder.tournament.settings
    if sandbox := ladder.sandbox:
        sandbox.check()  # a fault of the host's must not be taken for the bot's
    contest = Contest(rules=settings.rules, seats=settings.seats)
    check_bot(source, settings.limits, note, contest=contest, sandbox=sandbox)
    return steps


def _in_words(failure: Step) -> str:
    if failure.name == "build":
        return f"it {failure.outcome}"
    return f'it failed the step "{failure.name}" ({failure.outcome})'


def _reject(ladder: Ladder, upload: Upload, *, outcome: str, evidence: str) -> None:
    """Its author reads this, and knows the files by their own names."""
    check_machine(ladder)
    for place in (ladder.folder.uploads / upload.key, ladder.folder.bot(upload.key)):
        for spelling in (place.absolute(), place):
            evidence = evidence.replace(f"{spelling}/", "").replace(str(spelling), upload.file_name)
    working_copy = re.escape(tempfile.gettempdir()) + r"/arena-\w+/(build|bot)/(\./)?"
    evidence = re.sub(working_copy, "", _WHERE_IT_RAN.sub("", evidence))
    ladder.mark(upload.id, UploadState.REJECTED, outcome=printable(outcome), evidence=printable(evidence))


def _end_with_the_run() -> None:
    """The run holds the other end of standard input. Builds and bots end with this process in the same way."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    path, upload_id, *cores = sys.argv[1:]
    pin_to_cores([int(core) for core in cores])
    threading.Thread(target=_end_with_the_run, daemon=True).start()
    try:
        with opened(Path(path)) as ladder:
            check_up_to(ladder, int(upload_id))
    except (ArenaError, OSError) as error:
        sys.exit(printable(str(error)))


if __name__ == "__main__":
    main()
