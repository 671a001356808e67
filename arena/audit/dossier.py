"""What one author may be given of a tournament: a folder that `arena bot debug` opens."""

import csv
import json
import shutil
from dataclasses import asdict, astuple
from pathlib import Path

from arena.errors import InputError
from arena.game.played import Evidence, Played
from arena.game.record import FaultKind, MatchRecord
from arena.protocol.limits import Limits
from arena.store.store import Store
from arena.text import indent
from arena.tournament.cases import Case, case_of
from arena.tournament.stored import settings_of, shareable

INDEX = "bot.json"


def write_dossier(store: Store, name: str, out: Path) -> int:
    """Returns the number of matches. Nothing in it is another bot's output, or gives away cards still to be played."""
    name = store.entrant(name).name
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is not an empty folder; choose another --out")
    out.mkdir(parents=True, exist_ok=True)
    seats = {}
    with (
        (out / "matches.jsonl").open("w", encoding="utf-8") as matches,
        (out / "faults.txt").open("w", encoding="utf-8") as faults,
        (out / "times.csv").open("w", newline="") as times_file,
    ):
        times = csv.writer(times_file)
        times.writerow(["match", "decisions", "seconds", "longest"])
        for played in filter(shareable(store), store.matches(name)):
            case, record = case_of(store, played, name), played.record
            print(record.to_line(), file=matches)
            times.writerow([record.id, *astuple(played.times[case.seat])])
            seats[record.id] = {"seat": case.seat, "key": case.key, "fault": case.fault()}
            if record.fault and record.fault.seat == case.seat:
                print(f"{record.id}: {record.fault.kind}: it {record.fault.detail}", file=faults)
                if own := played.evidence:
                    print(indent(f"{own.position}\nanswer   {own.answer or 'none'}\n{own.output}"), file=faults)
    if store.folder.log(name).exists():
        shutil.copyfile(store.folder.log(name), out / "bot.log")
    index = {"format": 1, "name": name, "clock": asdict(settings_of(store).limits), "matches": seats}
    (out / INDEX).write_text(json.dumps(index))
    return len(seats)


def dossier_case(folder: Path, match_id: str | None) -> Case:
    """By default, the match of the last fault."""
    try:
        index = json.loads((folder / INDEX).read_bytes())
        wanted = [match_id.lower()] if match_id else [key for key, own in index["matches"].items() if own["fault"]]
        chosen = None
        with (folder / "matches.jsonl").open("rb") as lines:
            for data in map(json.loads, lines):
                if data["id"] in wanted and (match_id or data["fault"]["kind"] != FaultKind.WITHDRAWN):
                    chosen = data
        if not chosen:
            raise InputError(
                f"{folder} has no {f'match {match_id}' if match_id else 'fault; name a match with --match ID'}"
            )
        own = index["matches"][chosen["id"]]
        evidence = own["fault"] and Evidence(own["fault"] - 1, "", "", "")
        return Case(
            Played(0, MatchRecord.from_json(chosen), (), evidence), own["seat"], own["key"], Limits(**index["clock"])
        )
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} is not as `arena export --bot` wrote it: {error!r}") from None
