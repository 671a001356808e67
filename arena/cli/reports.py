"""`arena report`."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from arena.competition.kinds import read_together
from arena.competition.opening import writable
from arena.store.folder import Folder
from arena.text import count
from arena.web.results.report import check_destination, write_report
from arena.web.sites import site_of


def make_report(
    folders: Sequence[Folder], out: Path, *, exclude: Sequence[str], most_replays: int, publish_seeds: bool
) -> None:
    check_destination(out)
    if publish_seeds:
        _publish_seeds(folders, exclude)
    with read_together(folders, exclude, frozen=True) as competition:
        site = site_of(competition, served=False)
        written = write_report(site, out, most_replays=most_replays)
        print(f"Wrote {out / 'index.html'}, with replays of {written:,} of {count(site.stored, 'match')}.")
        competition.check_none_damaged()


def _publish_seeds(folders: Sequence[Folder], exclude: Sequence[str]) -> None:
    """This cannot be undone, so all that could refuse the report is tried before the first is published."""
    never = ", which can always go on, so its seed must stay secret"
    with read_together(folders, exclude), ExitStack() as stack:
        tournaments = [stack.enter_context(writable(folder, if_a_ladder=never)) for folder in folders]
        for tournament in tournaments:
            tournament.check_publishable()
        for tournament in tournaments:
            tournament.publish_seed()
