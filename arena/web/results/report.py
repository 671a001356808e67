"""A tournament's pages as static files."""

import contextlib
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from arena.errors import InputError
from arena.game.played import Played
from arena.web.rendering import STATIC
from arena.web.results.pages import Site
from arena.web.results.replay import part_files

_LISTING = ".arena-report"  # the files that the last report wrote, which the next may replace


def check_destination(out: Path) -> None:
    is_free = not out.exists() or (out.is_dir() and not any(out.iterdir()))
    if not is_free and not (out / _LISTING).exists():
        raise InputError(f"{out} is not empty, and is not an earlier report; choose another --out")


def write_report(site: Site, out: Path, most_replays: int) -> int:
    """Returns the number of replays. `check_destination` must have passed."""
    out.mkdir(parents=True, exist_ok=True)
    (out / _LISTING).touch()  # first of all, so that the next report knows the folder even if this one is killed
    _remove_earlier_report(out)
    (out / "static").mkdir(exist_ok=True)
    for file in STATIC.iterdir():
        shutil.copyfile(file, out / "static" / file.name)
    replays = site.replays(most_replays)
    with (out / _LISTING).open("w", buffering=1) as listing:
        for name, lines in _files(site, replays):
            print(name, file=listing)
            (out / name).parent.mkdir(exist_ok=True)
            with (out / name).open("w", encoding="utf-8", newline="\n") as page:
                page.writelines(f"{line}\n" for line in lines)
    return len(replays)


def _remove_earlier_report(out: Path) -> None:
    for name in (out / _LISTING).read_text().split():
        file = out / name
        if not file.parent.resolve().is_relative_to(out.resolve()):
            continue  # no report wrote that line
        file.unlink(missing_ok=True)
        if file.parent != out:
            with contextlib.suppress(OSError):  # until its last file is gone
                file.parent.rmdir()


def _files(site: Site, replays: list[Played]) -> Iterator[tuple[str, Iterable[str]]]:
    """Each file's name and lines."""
    yield "index.html", [site.ranking()]
    yield "ranking.csv", site.ranking_csv().splitlines()
    yield "matches.html", [site.all_matches(with_replays={played.record.id for played in replays})]
    for number in site.bots.values():
        yield f"bot-{number}.html", [site.bot(number)]
    for played in replays:
        yield f"match-{played.record.id}.html", [site.match(played)]
        yield from part_files(played.record)
    if site.verifiable:
        yield from site.published_files()
