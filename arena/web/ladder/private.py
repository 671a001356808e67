"""What only a name's own author may see. The server has its readers make these, since they take a while."""

import io
import os
import tempfile
import zipfile
from itertools import islice
from pathlib import Path

from arena.audit.authors_export import write_authors_export
from arena.competition.kinds import read_competition, read_ladder
from arena.competition.ladder import Ladder
from arena.ladder.pulse import is_alive
from arena.ladder.uploads import Refusal, check_may_upload, uploads_left
from arena.ranking.gaps import Gaps
from arena.ranking.standings import Standings
from arena.store.folder import Folder
from arena.store.schema import Upload
from arena.store.states import PENDING, Unchecked, UploadState
from arena.store.uploads import uploader
from arena.store.versions import Version, label_of, uploads_of, versions_of
from arena.text import printable
from arena.web.ladder.pages import LadderSite
from arena.web.rendering import render

_UPLOADS_SHOWN = 10
_FAULTS_SHOWN = 10
_LOG_BYTES_SHOWN = 16_000
MATCHES_IN_A_DOWNLOAD = 200


def state_of(upload: Upload, versions: list[Version]) -> str:
    is_playing = any(version.is_current and version.id == upload.version for version in versions)
    return "playing" if upload.state == UploadState.ACCEPTED and is_playing else upload.state


def latest_uploads(ladder: Ladder, name: str) -> list[tuple[Upload, str]]:
    """Newest first, each with the word for its badge."""
    uploads = uploads_of(ladder.store, name)[::-1]
    versions = {version.id: version for version in versions_of(ladder.store, name)}  # last, so that it has them all
    last_accepted = {upload.version: upload for upload in reversed(uploads)}

    def badge(upload: Upload) -> str:
        if upload.outcome in (Unchecked.OVERTAKEN, Unchecked.WITHDRAWN):
            return "skipped"
        if upload.version is None:
            return upload.state
        version = versions[upload.version]
        if version.withdrawn:
            return "stopped"
        return "playing" if version.is_current and upload is last_accepted[version.id] else "replaced"

    return [(upload, badge(upload)) for upload in uploads[:_UPLOADS_SHOWN]]


def authors_panels(folder: Folder, name: str) -> str:
    """The part of an author's page that changes."""
    with read_ladder(folder) as ladder:
        author = uploader(ladder.store, name).author
        versions = versions_of(ladder.store, name)
        uploads = latest_uploads(ladder, name)
        standings = ladder.standings()
        rows = {row.version: row for row in standings.versions or [] if row.name == name}
        faults = islice(ladder.matches_of(name, "forfeited", back=True), _FAULTS_SHOWN) if versions else []
        last_upload = next((upload for upload, _badge in uploads if not upload.is_trial), None)
        return render(
            "author_panels",
            name=name,
            ladder=LadderSite(ladder),
            is_alive=is_alive(folder),
            pages=f"t/{folder.path.name}",
            refusal=_refusal(ladder, name),
            trial_refusal=_refusal(ladder, name, is_trial=True),
            closes=ladder.deadline_for(author),
            uploads_left=uploads_left(ladder, name),
            uploads=uploads,
            is_busy=any(upload.state in PENDING for upload, _badge in uploads),
            was_rejected=last_upload is not None and last_upload.state == UploadState.REJECTED,
            broken=None if author.withdrawn else _broken_version(ladder, name, versions),
            playing=next((each for each in versions if each.is_current and not each.withdrawn), None),
            versions=[(version, rows[version.number]) for version in reversed(versions)],
            place=next((row for row in standings.ranking if row.name == name), None),
            beats=_against_house_bots(ladder, standings, name),
            wanted_name=author.wanted_name,
            names=len(standings.ranking),
            faults=list(faults),
            log=end_of_log(ladder, name),
            in_a_download=MATCHES_IN_A_DOWNLOAD,
        )


def _broken_version(ladder: Ladder, name: str, versions: list[Version]) -> Version | None:
    """The one that was accepted last, if it is out of play."""
    accepted = [upload.version for upload in uploads_of(ladder.store, name) if upload.version is not None]
    return next((version for version in versions if [version.id] == accepted[-1:] and version.withdrawn), None)


def _against_house_bots(ladder: Ladder, standings: Standings, name: str) -> dict[str, str]:
    """By house bot, whether the name's current version beats it."""
    rows = {row.name: row for row in standings.ranking}
    if name not in rows:
        return {}
    gaps = Gaps(standings.versions or [])
    house_bots = ladder.house_bots()
    return {other: gaps.beats(rows[name], row) for other, row in rows.items() if other in house_bots}


def _refusal(ladder: Ladder, name: str, *, is_trial: bool = False) -> str:
    try:
        check_may_upload(ladder, name, is_trial=is_trial)
    except Refusal as refusal:
        return str(refusal)
    return ""


def end_of_log(ladder: Ladder, name: str) -> str:
    """Of the version that is broken, if one is, or else of the one that plays or played last."""
    versions = versions_of(ladder.store, name)
    if not versions:
        return ""
    shown = _broken_version(ladder, name, versions) or max(versions, key=lambda each: (each.is_current, each.number))
    try:
        with ladder.folder.log(shown.label).open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - _LOG_BYTES_SHOWN))
            return printable(file.read().decode(errors="replace"))
    except FileNotFoundError:
        return ""


def authors_download(folder: Folder, name: str, version: int | None) -> bytes:
    """A .zip of what `arena export --bot` writes, with the latest matches and faults."""
    packed = io.BytesIO()
    with read_competition(folder) as tournament, tempfile.TemporaryDirectory(prefix="arena-") as out:
        only = label_of(name, version) if version else None
        write_authors_export(tournament, name, Path(out), most=MATCHES_IN_A_DOWNLOAD, only=only)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(Path(out).iterdir()):
                archive.write(file, file.name)
    return packed.getvalue()
