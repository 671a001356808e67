"""One ranking from several tournaments, or without some bots."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arena.errors import InputError, suggest
from arena.ranking.compute import compute_standings
from arena.ranking.kept_ledger import current_ledger
from arena.ranking.read import notes_on
from arena.ranking.standings import Standings
from arena.store.store import Store
from arena.text import count


def _check_alike(stores: Sequence[Store]) -> None:
    first, seen = stores[0], dict[str, object]()
    for store in stores:
        if store.stamp() in seen:
            raise InputError(f"{seen[store.stamp()]} and {store.folder} are the same tournament; give it once")
        seen[store.stamp()] = store.folder
        ours, theirs = ({"seats": each.tournament.seats} | each.tournament.rules for each in (first, store))
        if differing := [key for key in ours if key != "preset" and ours[key] != theirs.get(key)]:
            raise InputError(
                f"{first.folder} and {store.folder} cannot be pooled: they differ in {', '.join(differing)}"
            )


def pooled_standings(stores: Sequence[Store], excluded: Sequence[str], rebuild: bool = False) -> Standings:
    """A bot is the same where both its name and its content hash are; other versions of it become NAME@HASH."""
    _check_alike(stores)
    bots = {(each.name, each.content_hash) for store in stores for each in store.entrants if not each.skipped}
    versions = Counter(name for name, _ in bots)
    labels = {
        (name, digest): name if versions[name] == 1 else f"{name}@{digest[:8] or 'remote'}" for name, digest in bots
    }
    gone = set()
    for wanted in excluded:
        found = {
            label for (name, _), label in labels.items() if wanted.casefold() in (name.casefold(), label.casefold())
        }
        if not found:
            raise InputError(f"--exclude: no bot named {wanted!r} played; {suggest(wanted, sorted(versions))}")
        gone |= found
    names = sorted(set(labels.values()) - gone)
    if not names:
        raise InputError("--exclude leaves no bot to rank")
    parts, series = [], 0
    for store in stores:
        ledger, own = current_ledger(store, rebuild)
        named = [labels[name, store.entrant(name).content_hash] for name in own]
        ledger["bots"] = np.array([-1 if name in gone else names.index(name) for name in named])[ledger["bots"]]
        ledger["series"] = np.unique(ledger["series"], return_inverse=True)[1] + series
        series += len(ledger)
        parts.append(ledger)
    whole = np.concatenate(parts)
    kept = whole[(whole["bots"] >= 0).all(axis=1)]
    if gone and not len(kept):
        raise InputError("--exclude leaves no match: those bots sat at every table")
    notes = list(dict.fromkeys(note for store in stores for note in notes_on(store)))
    if gone:
        notes.append(f"Excluded: {', '.join(sorted(gone))}. This leaves out {count(len(whole) - len(kept), 'match')}.")
    if apart := _apart(kept["bots"], names):
        notes.append(f"No chain of matches links {', '.join(apart)} to the rest, so their places say nothing.")
    return replace(compute_standings(kept, names), notes=notes)


def _apart(tables: np.typing.NDArray[np.int16], names: list[str]) -> list[str]:
    """The bots outside the group of the one that played most."""
    linked = np.arange(len(names)) == np.bincount(tables.ravel(), minlength=1).argmax()
    while not linked[met := tables[linked[tables].any(axis=1)]].all():
        linked[met] = True
    return [name for name, inside in zip(names, linked, strict=True) if not inside]
