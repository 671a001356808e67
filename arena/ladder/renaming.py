"""A name changes in two steps: anybody entitled asks, and whoever holds the folder's lock carries it out.

A run knows its versions by their labels, so it can change one only while it has nothing under way.
"""

from contextlib import suppress

from arena.competition.ladder import Ladder
from arena.intake.source import checked_name
from arena.ranking.figures import drop_figures, keep_figures, kept_figures
from arena.store.folder import Locked
from arena.store.names import all_authors, changing_names
from arena.store.versions import all_versions


def rename(ladder: Ladder, name: str, wanted: str) -> bool:
    """Returns whether it is done. If not, the run will do it."""
    with changing_names(ladder.store) as stored:
        stored.ask_for(stored.author(name), checked_name(wanted))
    with suppress(Locked), ladder.folder.writing():
        carry_out_renames(ladder)
        return True
    return False


def renames_wait(ladder: Ladder) -> bool:
    return any(author.wanted_name for author in all_authors(ladder.store))


def carry_out_renames(ladder: Ladder) -> None:
    if not renames_wait(ladder):
        return
    old_labels = {version.id: version.label for version in all_versions(ladder.store)}
    figures = kept_figures(ladder.store)
    drop_figures(ladder.store)  # they go by the labels, so a kill must not leave the old ones
    ladder.folder.ranking.unlink(missing_ok=True)
    with changing_names(ladder.store) as stored:
        stored.rename_as_asked()
    ladder.store.reload()
    new_labels = {old_labels[each.id]: each.label for each in all_versions(ladder.store) if each.id in old_labels}
    if figures:  # a large ladder would have no ranking for minutes
        keep_figures(ladder.store, figures.renamed(new_labels))
    for old_label, label in new_labels.items():
        with suppress(FileNotFoundError):  # it has no log
            ladder.folder.log(old_label).rename(ladder.folder.log(label))
