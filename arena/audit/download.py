"""Reads what `arena export --bot` wrote, or an entrant's download from a ladder, which is that in a .zip."""

import csv
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.audit.authors_export import INDEX, MATCHES, TIMES, Json
from arena.competition.cases import Case
from arena.competition.kinds import open_competition
from arena.competition.opening import new_row
from arena.errors import InputError
from arena.game.notes import Note
from arena.game.played import Played, ThinkTime
from arena.game.record import FaultKind, MatchRecord
from arena.game.rules import UnknownSwitch
from arena.intake.archive import unpack
from arena.intake.find_bot import is_archive
from arena.intake.manifest import MAX_BYTES
from arena.protocol.limits import Limits
from arena.settings.model import LadderTerms, Settings
from arena.store.folder import Folder
from arena.store.store import Store
from arena.store.uploads import add_bare_versions
from arena.store.versions import label_of, split_label
from arena.system.files import folder_until_exit

_MOST_FILES = 100  # in one that is zipped
FOLDER_NAME = "matches"  # of a download that is served, and so a part of its addresses


def is_download(path: Path) -> bool:
    return (path / INDEX).is_file() or is_archive(path)


@dataclass(frozen=True)
class _Download:
    folder: Path
    index: Json

    def matches(self) -> Iterator[Json]:
        with (self.folder / MATCHES).open("rb") as lines:
            yield from map(json.loads, lines)

    def case_of(self, match: Json) -> Case:
        own = self.index["matches"][match["id"]]
        return Case(
            record=MatchRecord.from_json(match),
            seat=own["seat"],
            key=own["key"],
            limits=Limits(**self.index["clock"]),
            fault=own["fault"],
            notes={int(decision): text for decision, text in own.get("notes", {}).items()},
        )

    def own_label(self, match: Json) -> str:
        seat: int = self.index["matches"][match["id"]]["seat"]
        return _labels_of(match)[seat]


def _labels_of(match: Json) -> tuple[str, ...]:
    """A tournament's bots count as first versions."""
    numbers = match.get("versions") or [1] * len(match["seats"])
    return tuple(map(label_of, match["seats"], numbers))


@contextmanager
def _reading(path: Path) -> Iterator[_Download]:
    with TemporaryDirectory(prefix="arena-") as home:
        folder = path
        if is_archive(path):
            unpack(path, Path(home, "unpacked"), max_files=_MOST_FILES, max_bytes=MAX_BYTES)
            # A Mac unpacks what it downloads, and packs a folder with the folder itself.
            folder = next(Path(home, "unpacked").rglob(INDEX), Path(home, INDEX)).parent
        try:
            yield _Download(folder, json.loads((folder / INDEX).read_bytes()))
        except FileNotFoundError as error:
            missing = Path(error.filename).name
            raise InputError(f"{path} is not as `arena export --bot` wrote it: it has no {missing}") from None
        except UnknownSwitch as error:
            raise InputError(f"cannot read {path}: {error}") from None
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(f"{path} is not as `arena export --bot` wrote it: {error!r}") from None


def matches_in(path: Path) -> Iterator[Json]:
    with _reading(path) as download:
        yield from download.matches()


def exported_case(path: Path, match_id: str | None) -> Case:
    """By default, the match of the last fault."""
    with _reading(path) as download:
        own = download.index["matches"]
        if wanted := [match for match in download.matches() if _is_wanted(match, own[match["id"]], match_id)]:
            return download.case_of(wanted[-1])
    if match_id:
        raise InputError(f"{path} has no match {match_id}")
    raise InputError(f"{path} has no fault; name a match with --match ID")


def _is_wanted(match: Json, own: Json, match_id: str | None) -> bool:
    if match_id:
        return bool(match["id"] == match_id.lower())
    return bool(own["fault"]) and match["fault"]["kind"] != FaultKind.WITHDRAWN


def exported_cases(path: Path, name: str | None, most: int) -> tuple[str, list[Case]]:
    """The bot's name, and its first matches, or from a ladder its newest. `name` may be one version's label."""
    with _reading(path) as download:
        own_name: str = download.index["name"]
        matches = list(download.matches())
        if name and name.casefold() != own_name.casefold():
            labels = dict.fromkeys(download.own_label(match) for match in matches if "versions" in match)
            matches = [match for match in matches if download.own_label(match).casefold() == name.casefold()]
            if not matches:
                raise InputError(f"{path} holds only the decisions of {', '.join(labels) or own_name}")
        if matches and "versions" in matches[0]:
            matches.reverse()
        return name or own_name, [download.case_of(match) for match in islice(matches, most)]


def as_a_folder(path: Path) -> Folder:
    """An `Excerpt` with the same matches, which lasts until the command ends."""
    with _reading(path) as download:
        with (download.folder / TIMES).open(encoding="utf-8", newline="") as file:
            times = {row["match"]: _time_in(row) for row in csv.DictReader(file)}
        matches = [_played(download, match, number, times) for number, match in enumerate(download.matches())]
        if not matches:
            raise InputError(f"{path} holds no match yet")
        first = matches[0].record
        settings = Settings(
            name=f"Matches of {download.index['name']}",
            seats=len(first.seats),
            rules=first.rules,
            limits=Limits(**download.index["clock"]),
            deals="fresh",  # all its matches may be shown
            ladder=LadderTerms(matches_each=1, is_excerpt=True),
        )
    folder = Folder(folder_until_exit() / FOLDER_NAME)
    folder.path.mkdir()
    with Store.create(folder, new_row(settings, planned=len(matches)), entrants=[]) as store:
        add_bare_versions(store, sorted({label for each in matches for label in each.record.seats}, key=split_label))
        store.add(matches)
    with open_competition(folder) as excerpt:
        excerpt.refresh_standings()
    return folder


def _time_in(row: dict[str, str]) -> ThinkTime:
    return ThinkTime(int(row["decisions"]), float(row["seconds"]), float(row["longest"]))


def _played(download: _Download, match: Json, number: int, own_times: dict[str, ThinkTime]) -> Played:
    case = download.case_of(match)
    record = replace(case.record, seats=_labels_of(match))
    times = [ThinkTime() for _ in record.seats]
    times[case.seat] = own_times.get(record.id, ThinkTime())
    notes = tuple(Note(case.seat, decision, text) for decision, text in case.notes.items())
    return Played(number, record, tuple(times), notes=notes)
