"""`arena report`."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from arena.competition.opening import writable
from arena.competition.pool import Pool
from arena.competition.pool_parts import stored_parts
from arena.competition.tournament import Tournament
from arena.store.folder import Folder
from arena.text import count
from arena.web.ladder.pages import site_of
from arena.web.results.pages import Site
from arena.web.results.pooled import PooledSite
from arena.web.results.report import check_destination, write_report


def make_report(
    folders: Sequence[Folder], out: Path, *, exclude: Sequence[str], most_replays: int, publish_seeds: bool
) -> None:
    check_destination(out)
    if publish_seeds:
        _publish_seeds(folders, exclude)
    with ExitStack() as stack:
        tournaments = [stack.enter_context(Tournament.read(folder)) for folder in folders]
        site = _site_of(tournaments, exclude)
        written = write_report(site, out, most_replays=most_replays)
        print(f"Wrote {out / 'index.html'}, with replays of {written:,} of {count(site.stored, 'match')}.")
        for tournament in tournaments:
            tournament.store.check_none_damaged()


def _site_of(tournaments: Sequence[Tournament], exclude: Sequence[str]) -> Site:
    if len(tournaments) == 1 and not exclude:
        return site_of(tournaments[0], served=False)
    parts = stored_parts([tournament.store for tournament in tournaments])
    return PooledSite(tournaments, Pool(parts, exclude))


def _publish_seeds(folders: Sequence[Folder], exclude: Sequence[str]) -> None:
    """This cannot be undone, so all that could refuse the report is tried before the first is published."""
    with ExitStack() as stack:
        _site_of([stack.enter_context(Tournament.read(folder)) for folder in folders], exclude)
    with ExitStack() as stack:
        tournaments = [stack.enter_context(writable(folder)) for folder in folders]
        for tournament in tournaments:
            tournament.check_publishable()
        for tournament in tournaments:
            tournament.publish_seed()
