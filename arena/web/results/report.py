"""A tournament's pages as static files."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from arena.audit.published import published_files
from arena.errors import InputError
from arena.game.played import Played
from arena.tournament.tournament import Tournament
from arena.web.rendering import STATIC
from arena.web.results.pages import Site
from arena.web.results.replay import part_files

_LISTING = ".arena-report"  # the files that the last report wrote, which the next may replace


def check_destination(out: Path) -> None:
    is_free = not out.exists() or (out.is_dir() and not any(out.iterdir()))
    if not is_free and not (out / _LISTING).exists():
        raise InputError(f"{out} is not empty, and is not an earlier report; choose another --out")


def write_report(tournament: Tournament, out: Path, most_replays: int) -> int:
    """Returns the number of replays: the first in schedule order. `check_destination` must have passed."""
    out.mkdir(parents=True, exist_ok=True)
    (out / _LISTING).touch()  # first of all, so that the next report knows the folder even if this one is killed
    _remove_earlier_report(out)
    (out / "static").mkdir(exist_ok=True)
    for file in STATIC.iterdir():
        shutil.copyfile(file, out / "static" / file.name)
    replays = list(islice(filter(tournament.may_show, tournament.store.matches()), most_replays))
    with (out / _LISTING).open("w", buffering=1) as listing:
        for name, lines in _files(tournament, replays):
            print(name, file=listing)
            with (out / name).open("w", encoding="utf-8") as page:
                page.writelines(f"{line}\n" for line in lines)
    return len(replays)


def _remove_earlier_report(out: Path) -> None:
    for name in (out / _LISTING).read_text().split():
        (out / Path(name).name).unlink(missing_ok=True)


def _files(tournament: Tournament, replays: list[Played]) -> Iterator[tuple[str, Iterable[str]]]:
    """Each file's name and lines."""
    site = Site(tournament, served=False)
    yield "index.html", [site.ranking()]
    yield "matches.html", [site.all_matches(with_replays={played.record.id for played in replays})]
    for number in site.bots.values():
        yield f"bot-{number}.html", [site.bot(number)]
    for played in replays:
        yield f"match-{played.record.id}.html", [site.match(played)]
        yield from part_files(played.record)
    if site.verifiable:
        yield from published_files(tournament)
