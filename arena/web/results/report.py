"""A tournament's pages as static files."""

import shutil
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from arena.audit.published import publish_seed, published_files
from arena.errors import InputError
from arena.store.store import Store
from arena.web.rendering import STATIC
from arena.web.results.pages import Site

_LISTING = ".arena-report"  # the files that the last report wrote, which the next may replace


def write_report(store: Store, out: Path, most_replays: int, with_seed: bool = False) -> int:
    """Returns the number of replays: the first in schedule order."""
    listing = out / _LISTING
    if out.exists() and not listing.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is not empty, and is not an earlier report; choose another --out")
    if with_seed:
        publish_seed(store)
    for name in listing.read_text().split() if listing.exists() else ():
        (out / Path(name).name).unlink(missing_ok=True)
    (out / "static").mkdir(parents=True, exist_ok=True)
    for file in STATIC.iterdir():
        shutil.copyfile(file, out / "static" / file.name)
    site = Site(store, served=False)
    shown = list(islice(filter(site.may_show, store.matches()), most_replays))
    with listing.open("w", buffering=1) as written:

        def write(name: str, lines: Iterable[str]) -> None:
            print(name, file=written)
            with (out / name).open("w", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in lines)

        write("index.html", [site.ranking()])
        write("matches.html", [site.match_list(shown)])
        for number in site.bots.values():
            write(f"bot-{number}.html", [site.bot(number)])
        for played in shown:
            write(f"match-{played.record.id}.html", [site.match(played)])
        for name, lines in published_files(store) if site.verifiable else ():
            write(name, lines)
    return len(shown)
