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
from arena.ladder.uploads import Refusal, check_may_upload, uploads_left
from arena.ranking.gaps import Gaps
from arena.ranking.standings import Standings
from arena.store.folder import Folder
from arena.store.schema import Upload
from arena.store.states import PENDING, UploadState
from arena.store.uploads import uploader
from arena.store.versions import Version, uploads_of, versions_of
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


def authors_panels(folder: Folder, name: str) -> str:
    """The part of an author's page that changes."""
    with read_ladder(folder) as ladder:
        versions = versions_of(ladder.store, name)
        uploads = uploads_of(ladder.store, name)[::-1][:_UPLOADS_SHOWN]
        standings = ladder.standings()
        rows = {row.version: row for row in standings.versions or [] if row.name == name}
        current = next((version for version in versions if version.is_current), None)
        faults = islice(ladder.matches_of(name, "forfeited", back=True), _FAULTS_SHOWN) if versions else []
        return render(
            "author_panels",
            name=name,
            ladder=LadderSite(ladder),
            pages=f"t/{folder.path.name}",
            refusal=_refusal(ladder, name),
            uploads_left=uploads_left(ladder, name),
            uploads=[(upload, state_of(upload, versions)) for upload in uploads],
            is_busy=any(upload.state in PENDING for upload in uploads),
            versions=[(version, rows[version.number]) for version in reversed(versions)],
            place=next((row for row in standings.ranking if row.name == name), None),
            beats=_against_house_bots(ladder, standings, name),
            wanted_name=uploader(ladder.store, name).author.wanted_name,
            names=len(standings.ranking),
            faults=list(faults),
            log=_end_of(folder.log((current or versions[-1]).label)) if versions else "",
            in_a_download=MATCHES_IN_A_DOWNLOAD,
        )


def _against_house_bots(ladder: Ladder, standings: Standings, name: str) -> dict[str, str]:
    """By house bot, whether the name's current version beats it."""
    rows = {row.name: row for row in standings.ranking}
    if name not in rows:
        return {}
    gaps = Gaps(standings.versions or [])
    house_bots = ladder.house_bots()
    return {other: gaps.beats(rows[name], row) for other, row in rows.items() if other in house_bots}


def _refusal(ladder: Ladder, name: str) -> str:
    try:
        check_may_upload(ladder, name)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _end_of(log: Path) -> str:
    try:
        with log.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - _LOG_BYTES_SHOWN))
            return printable(file.read().decode(errors="replace"))
    except FileNotFoundError:
        return ""


def authors_download(folder: Folder, name: str) -> bytes:
    """A .zip of what `arena export --bot` writes, with the latest matches and faults."""
    packed = io.BytesIO()
    with read_competition(folder) as tournament, tempfile.TemporaryDirectory(prefix="arena-") as out:
        write_authors_export(tournament, name, Path(out), most=MATCHES_IN_A_DOWNLOAD)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(Path(out).iterdir()):
                archive.write(file, file.name)
    return packed.getvalue()
