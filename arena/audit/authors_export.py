"""What one author may be given of a tournament: a folder that `arena bot debug` opens."""

import csv
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from arena.competition.cases import Case, case_of
from arena.competition.stored import Stored
from arena.errors import InputError
from arena.game.played import Played
from arena.store.schema import Upload
from arena.store.versions import uploads_of
from arena.text import indent

FORMAT = 1
INDEX = "bot.json"
MATCHES = "matches.jsonl"
TIMES = "times.csv"

Json = dict[str, Any]


def make_private_folder(out: Path) -> None:
    """What goes there is for one author or for the organiser, and not for the machine's other users."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is not an empty folder; choose another --out")
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(PermissionError):  # a disk without modes, or a folder that somebody else made for the purpose
        out.chmod(0o700)


def write_authors_export(
    tournament: Stored, name: str, out: Path, most: int | None = None, *, only: str | None = None
) -> int:
    """Returns the number of matches. Nothing in it is another bot's output, or gives away cards still to be played.

    With `most`, it has only that many of the latest matches, and that many of the latest faults. With `only`, it has
    only the matches of that entrant, such as one version.
    """
    name = tournament.spelling_of(name)
    uploads = uploads_of(tournament.store, name)
    entrants = tournament.entrants_named(name)
    make_private_folder(out)
    matches = _chosen_matches(tournament, only or name, most)
    cases = _write_matches(tournament, matches, entrants, out)
    _write_log(tournament, entrants, out / "bot.log")
    if uploads:
        (out / "uploads.txt").write_text("".join(map(_upload_lines, uploads)), encoding="utf-8")
    index = {"format": FORMAT, "name": name, "clock": asdict(tournament.settings.limits), "matches": cases}
    (out / INDEX).write_text(json.dumps(index))
    return len(cases)


def _chosen_matches(tournament: Stored, name: str, most: int | None) -> Iterable[Played]:
    if most is None:
        return tournament.matches_of(name)
    latest = islice(tournament.matches_of(name, back=True), most)
    latest_faults = islice(tournament.matches_of(name, "forfeited", back=True), most)
    by_number = {played.number: played for played in (*latest, *latest_faults)}
    return [by_number[number] for number in sorted(by_number)]


def _write_matches(tournament: Stored, matches: Iterable[Played], entrants: list[str], out: Path) -> dict[str, Any]:
    """Returns what `arena.audit.download` needs, by the match's id."""
    cases: dict[str, Json] = {}
    with (
        (out / MATCHES).open("w", encoding="utf-8", newline="\n") as matches_file,
        (out / "faults.txt").open("w", encoding="utf-8", newline="\n") as faults_file,
        (out / TIMES).open("w", newline="") as times_file,
    ):
        times = csv.writer(times_file)
        times.writerow(["match", "decisions", "seconds", "longest"])
        for played in filter(tournament.may_show, matches):
            case = case_of(tournament, played, entrants)
            time = played.times[case.seat]
            print(tournament.export_line(played.record), file=matches_file)
            faults_file.write(_own_fault(played, case.seat))
            times.writerow([played.record.id, time.decisions, time.seconds, time.longest])
            cases[played.record.id] = {"seat": case.seat, "key": case.key, "fault": case.fault}
            if case.notes:
                cases[played.record.id]["notes"] = case.notes
                _append_notes(case, out / "notes.txt")
    return cases


def _append_notes(case: Case, path: Path) -> None:
    with path.open("a", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{case.record.id} #{decision}: {text}\n" for decision, text in case.notes.items())


def _write_log(tournament: Stored, entrants: list[str], path: Path) -> None:
    for entrant in entrants:
        with suppress(FileNotFoundError):  # it printed nothing, or a ladder has cleared an old version's log
            text = tournament.folder.log(entrant).read_bytes()
            heading = f"[arena] the log of {entrant}\n" if len(entrants) > 1 else ""
            with path.open("ab") as file:
                file.write(heading.encode() + text)


def _upload_lines(upload: Upload) -> str:
    lines = f"{upload.arrived:%Y-%m-%d %H:%M:%S} UTC, {upload.file_name}: {upload.state}"
    if upload.outcome:
        lines += f" ({upload.outcome})"
    if upload.evidence:
        lines += f"\n{indent(upload.evidence)}"
    return f"{lines}\n"


def _own_fault(played: Played, seat: int) -> str:
    """The match's lines in faults.txt; none unless this seat forfeited."""
    fault = played.record.fault
    if not fault or fault.seat != seat:
        return ""
    text = f"{played.record.id}: {fault.kind}: it {fault.detail}\n"
    if evidence := played.evidence:
        text += indent(f"{evidence.position}\nanswer   {evidence.answer or 'none'}\n{evidence.output}") + "\n"
    return text
