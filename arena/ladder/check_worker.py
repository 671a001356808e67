"""Takes an upload through its check, and accepts or rejects it."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from arena.authoring.check import Stage, Step, check_bot
from arena.authoring.positions import Contest
from arena.build.entry import UNUSABLE
from arena.competition.kinds import open_ladder
from arena.competition.ladder import Ladder
from arena.errors import InputError
from arena.intake.manifest import MAX_BYTES
from arena.intake.samples import sample_folder
from arena.intake.sharing import share_large_files
from arena.intake.snapshot import content_hash, copy_bot
from arena.intake.source import Source
from arena.ladder.health import MachineTrouble, check_machine
from arena.ladder.trial import play_trial
from arena.settings.model import Settings
from arena.store.schema import Upload
from arena.store.states import PENDING, Unchecked, UploadState
from arena.store.uploads import Findings, accept_upload, mark_upload, stored_upload
from arena.store.versions import Version, uploads_by, versions_by
from arena.system.current import SYSTEM
from arena.system.files import flush_to_disk, remove
from arena.system.locks import locked
from arena.text import printable

OnStep = Callable[[Step], None]


def check_on_cores(cores: Sequence[int], path: Path, upload_id: int) -> None:
    """A run's errand. The check and all that it starts keep to these cores."""
    SYSTEM.pin_to_cores(cores)
    with open_ladder(path) as ladder:
        check_up_to(ladder, upload_id)


def check_up_to(ladder: Ladder, upload_id: int, on_step: OnStep = lambda step: None) -> Upload:
    """Check this upload, after its name's earlier ones, so that the last good one plays. Returns it as it ended.

    If another process is checking for the same name, this waits for it. If this machine is at fault, it raises, and
    the upload stays in the queue.
    """
    author_id = stored_upload(ladder.store, upload_id).author
    ladder.folder.uploads.mkdir(mode=0o700, exist_ok=True)
    with locked(ladder.folder.uploads / f".{author_id}.lock"):
        for upload in uploads_by(ladder.store, author_id):
            if upload.state in PENDING and upload.id == upload_id:
                _check(ladder, upload, on_step)
            elif upload.state in PENDING and upload.id < upload_id and upload.outcome != Unchecked.POSTPONED:
                _check(ladder, upload, on_step=lambda step: None)
    return stored_upload(ladder.store, upload_id)


def _check(ladder: Ladder, upload: Upload, on_step: OnStep) -> None:
    mark_upload(ladder.store, upload.id, UploadState.BUILDING)
    versions = versions_by(ladder.store, upload.author)
    try:
        source = _keep_copy(ladder, upload, versions)
        its_hash = content_hash(sample_folder(source.location) if source.kind == "sample" else Path(source.location))
    except InputError as error:
        _reject(ladder, upload, outcome=f"it {UNUSABLE}", evidence=str(error))
        return
    is_playing = any(each.is_current and not each.withdrawn and each.content_hash == its_hash for each in versions)
    if is_playing and not upload.is_trial:
        _accept(ladder, upload, its_hash, findings=None)
        return
    steps = _steps_of_check(ladder, upload, source, on_step)
    failure = next((step for step in steps if not step.passed), None)
    if failure is None and upload.is_trial:
        trial = play_trial(ladder, source, content_hash=its_hash, key=upload.key)
        _close(ladder, upload, UploadState.TRIED, outcome=trial.outcome, evidence=trial.evidence)
    elif failure is None:
        _accept(ladder, upload, its_hash, _findings_of(steps, ladder.settings))
    elif failure.network_was_down:
        raise MachineTrouble(f"its build could not reach the network:\n{failure.evidence}")
    elif failure.stage is Stage.BUILD:
        _reject(ladder, upload, outcome=f"it {failure.outcome}", evidence=failure.evidence)
    else:
        outcome = f'it failed the step "{failure.name}" ({failure.outcome})'
        _reject(ladder, upload, outcome=outcome, evidence=failure.evidence)


def _findings_of(steps: Sequence[Step], settings: Settings) -> Findings:
    return Findings(
        start_s=sum(step.seconds for step in steps if step.stage is Stage.START),
        decision_s=steps[-1].decision_s,
        build_network=settings.build_network,
        connections="\n".join(line for step in steps for line in step.connections),
    )


def _accept(ladder: Ladder, upload: Upload, its_hash: str, findings: Findings | None) -> None:
    if upload.kind == "folder":
        share_large_files(ladder.folder.bot(upload.key), among=ladder.folder.shared_files)
    accept_upload(ladder.store, upload.id, its_hash, findings)
    remove(ladder.folder.uploads / upload.key)
    keys_in_use = {version.key for version in versions_by(ladder.store, upload.author)}
    if upload.key not in keys_in_use:  # an earlier version has the same content
        remove(ladder.folder.bot(upload.key))


def _keep_copy(ladder: Ladder, upload: Upload, versions: Sequence[Version]) -> Source:
    """Unpacks the upload to where a version's files are kept. A version that is gone back to is there already."""
    copy = ladder.folder.bot(upload.key)
    arrived = ladder.folder.uploads / upload.key / upload.file_name
    # A backup can hold the copy alone, if the upload was checked and cleared while the backup was made.
    is_unpacked = any(version.key == upload.key for version in versions) or (copy.exists() and not arrived.exists())
    if upload.kind != "sample" and not is_unpacked:
        shutil.rmtree(copy, ignore_errors=True)  # what a check left when it was killed
        copy_bot(arrived, copy, max_bytes=MAX_BYTES if upload.by_organiser else ladder.terms.unpacked_bytes)
        flush_to_disk(copy)
    return ladder.held_source("upload", kind=upload.kind, file_name=upload.file_name, key=upload.key)


def _steps_of_check(ladder: Ladder, upload: Upload, source: Source, on_step: OnStep) -> list[Step]:
    def note(step: Step) -> None:
        if step.passed and step.stage in (Stage.BUILD, Stage.START):
            mark_upload(ladder.store, upload.id, UploadState.CHECKING)
        on_step(step)

    settings = ladder.settings
    if sandbox := ladder.sandbox:
        sandbox.check()  # a fault of the host's must not be taken for the bot's
    contest = Contest(rules=settings.rules, seats=settings.seats)
    return check_bot(source, settings.limits, note, contest=contest, sandbox=sandbox)


def _reject(ladder: Ladder, upload: Upload, *, outcome: str, evidence: str) -> None:
    check_machine(ladder)  # if it is unwell, this raises, and the upload waits
    _close(ladder, upload, UploadState.REJECTED, outcome=outcome, evidence=evidence)


def _close(ladder: Ladder, upload: Upload, state: UploadState, *, outcome: str, evidence: str) -> None:
    """Its author reads this, and knows the files by their own names."""
    for place in (ladder.folder.uploads / upload.key, ladder.folder.bot(upload.key)):
        for spelling in (place.absolute(), place):
            evidence = evidence.replace(f"{spelling}{os.sep}", "").replace(str(spelling), upload.file_name)
    working_copy = re.escape(tempfile.gettempdir()) + r"[/\\]arena-\w+[/\\](build|bot)[/\\](\./)?"
    evidence = re.sub(working_copy, "", evidence)
    mark_upload(ladder.store, upload.id, state, outcome=printable(outcome), evidence=printable(evidence))
