"""What one author may be given of a tournament: a folder that `arena bot debug` opens."""

import csv
import json
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.game.played import Played
from arena.game.record import FaultKind, MatchRecord
from arena.game.rules import UnknownSwitch
from arena.protocol.limits import Limits
from arena.text import indent
from arena.tournament.cases import Case, case_of
from arena.tournament.tournament import Tournament

FORMAT = 1
_INDEX = "bot.json"
_MATCHES = "matches.jsonl"


def is_authors_export(folder: Path) -> bool:
    return (folder / _INDEX).is_file()


def write_authors_export(tournament: Tournament, name: str, out: Path) -> int:
    """Returns the number of matches. Nothing in it is another bot's output, or gives away cards still to be played."""
    name = tournament.store.entrant(name).name
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is not an empty folder; choose another --out")
    out.mkdir(parents=True, exist_ok=True)
    cases = {}
    with (
        (out / _MATCHES).open("w", encoding="utf-8") as matches_file,
        (out / "faults.txt").open("w", encoding="utf-8") as faults_file,
        (out / "times.csv").open("w", newline="") as times_file,
    ):
        times = csv.writer(times_file)
        times.writerow(["match", "decisions", "seconds", "longest"])
        for played in filter(tournament.may_show, tournament.store.matches(name)):
            case = case_of(tournament, played, name)
            time = played.times[case.seat]
            print(played.record.to_line(), file=matches_file)
            faults_file.write(_own_fault(played, case.seat))
            times.writerow([played.record.id, time.decisions, time.seconds, time.longest])
            cases[played.record.id] = {"seat": case.seat, "key": case.key, "fault": case.fault}
    log = tournament.folder.log(name)
    if log.exists():
        shutil.copyfile(log, out / "bot.log")
    index = {"format": FORMAT, "name": name, "clock": asdict(tournament.settings.limits), "matches": cases}
    (out / _INDEX).write_text(json.dumps(index))
    return len(cases)


def _own_fault(played: Played, seat: int) -> str:
    """The match's lines in faults.txt; none unless this seat forfeited."""
    fault = played.record.fault
    if not fault or fault.seat != seat:
        return ""
    text = f"{played.record.id}: {fault.kind}: it {fault.detail}\n"
    if evidence := played.evidence:
        text += indent(f"{evidence.position}\nanswer   {evidence.answer or 'none'}\n{evidence.output}") + "\n"
    return text


def exported_case(folder: Path, match_id: str | None) -> Case:
    """By default, the match of the last fault."""
    try:
        index = json.loads((folder / _INDEX).read_bytes())
        record = MatchRecord.from_json(_find_match(folder, index["matches"], match_id))
        own = index["matches"][record.id]
        limits = Limits(**index["clock"])
        return Case(record=record, seat=own["seat"], key=own["key"], limits=limits, fault=own["fault"])
    except UnknownSwitch as error:
        raise InputError(f"cannot read {folder}: {error}") from None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} is not as `arena export --bot` wrote it: {error!r}") from None


def _find_match(folder: Path, cases: dict[str, Any], match_id: str | None) -> dict[str, Any]:
    def is_wanted(match: dict[str, Any]) -> bool:
        if match_id:
            return bool(match["id"] == match_id.lower())
        return bool(cases[match["id"]]["fault"]) and match["fault"]["kind"] != FaultKind.WITHDRAWN

    last: dict[str, Any] | None = None
    with (folder / _MATCHES).open("rb") as lines:
        for match in map(json.loads, lines):
            if is_wanted(match):
                last = match
    if last:
        return last
    if match_id:
        raise InputError(f"{folder} has no match {match_id}")
    raise InputError(f"{folder} has no fault; name a match with --match ID")
