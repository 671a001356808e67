"""A tournament's pages as static files."""

import shutil
from itertools import islice
from pathlib import Path

from arena.errors import InputError
from arena.store.store import Store
from arena.web.pages import STATIC, Site

_LISTING = ".arena-report"  # the files that the last report wrote, which the next may replace


def write_report(store: Store, out: Path, most_replays: int) -> int:
    """Returns the number of replays: the first in schedule order."""
    listing = out / _LISTING
    if out.exists() and not listing.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is not empty, and is not an earlier report; choose another --out")
    for name in listing.read_text().split() if listing.exists() else ():
        (out / Path(name).name).unlink(missing_ok=True)
    (out / "static").mkdir(parents=True, exist_ok=True)
    for file in STATIC.iterdir():
        shutil.copyfile(file, out / "static" / file.name)
    site = Site(store, served=False)
    shown = list(islice(filter(site.may_show, store.matches()), most_replays))
    with listing.open("w", buffering=1) as written:

        def write(name: str, text: str) -> None:
            print(name, file=written)
            (out / name).write_text(text, encoding="utf-8")

        write("index.html", site.ranking())
        write("matches.html", site.match_list(shown))
        for number in site.bots.values():
            write(f"bot-{number}.html", site.bot(number))
        for played in shown:
            write(f"match-{played.record.id}.html", site.match(played))
    return len(shown)
