"""One ranking from several tournaments, or without some bots."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.errors import InputError, suggest
from arena.game.rules import SWITCHES
from arena.ranking.compute import compute_standings
from arena.ranking.kept_ledger import current_ledger, ranked_names
from arena.ranking.ledger import Ledger
from arena.ranking.read import notes_on
from arena.ranking.standings import Standings
from arena.store.store import Store
from arena.text import count

_EXCLUDED = -1  # stands for an excluded bot in a ledger
_HASH_SHOWN = 8  # characters


class _Version(NamedTuple):
    """A bot is the same in two tournaments if both of these are."""

    name: str
    content_hash: str


def pooled_standings(stores: Sequence[Store], excluded: Sequence[str], *, rebuild: bool = False) -> Standings:
    for one, other in combinations(stores, 2):
        _check_poolable(one, other)
    labels = _labels(stores)
    left_out = _labels_named(excluded, labels)
    names = sorted(set(labels.values()) - left_out)
    if not names:
        raise InputError("--exclude leaves no bot to rank")
    index_of = {version: _EXCLUDED if label in left_out else names.index(label) for version, label in labels.items()}
    whole, notes = _pooled_ledger(stores, index_of, rebuild=rebuild)
    ledger = whole[(whole["bots"] != _EXCLUDED).all(axis=1)]
    if left_out and len(ledger) == 0:
        raise InputError("--exclude leaves no match: those bots sat at every table")
    if left_out:
        matches_left_out = count(len(whole) - len(ledger), "match")
        notes.append(f"Excluded: {', '.join(sorted(left_out))}. This leaves out {matches_left_out}.")
    if unlinked := _unlinked(ledger, names):
        notes.append(f"No chain of matches links {', '.join(unlinked)} to the rest, so their places say nothing.")
    return replace(compute_standings(ledger, names), notes=notes)


def _check_poolable(one: Store, other: Store) -> None:
    if one.stamp() == other.stamp():
        raise InputError(f"{one.folder} and {other.folder} are the same tournament; give it once")
    differing = [switch for switch in SWITCHES if getattr(one.rules, switch) != getattr(other.rules, switch)]
    if one.row.seats != other.row.seats:
        differing.insert(0, "seats")
    if differing:
        raise InputError(f"{one.folder} and {other.folder} cannot be pooled: they differ in {', '.join(differing)}")


def _versions_in(store: Store) -> list[_Version]:
    return [_Version(name, store.entrant(name).content_hash) for name in ranked_names(store)]


def _labels(stores: Sequence[Store]) -> dict[_Version, str]:
    """What the ranking calls each bot: its name, or NAME@HASH if several versions share that name."""
    versions = {version for store in stores for version in _versions_in(store)}
    sharing = Counter(version.name for version in versions)
    labels = {}
    for version in versions:
        suffix = version.content_hash[:_HASH_SHOWN] or "remote"
        labels[version] = version.name if sharing[version.name] == 1 else f"{version.name}@{suffix}"
    return labels


def _labels_named(wanted: Sequence[str], labels: dict[_Version, str]) -> set[str]:
    """A name stands for all of its versions."""
    named = set()
    for text in wanted:
        found = {
            label for version, label in labels.items() if text.casefold() in (version.name.casefold(), label.casefold())
        }
        if not found:
            names = sorted({version.name for version in labels})
            raise InputError(f"--exclude: no bot named {text!r} played; {suggest(text, names)}")
        named |= found
    return named


def _pooled_ledger(
    stores: Sequence[Store], index_of: dict[_Version, int], *, rebuild: bool
) -> tuple[Ledger, list[str]]:
    """Every match once, with its bots numbered as in the pool; and what a reader must know of them."""
    notes: list[str] = []
    by_seed = defaultdict(list)
    for store in stores:
        rows, damaged = current_ledger(store, rebuild=rebuild)
        pooled_indexes = np.array([index_of[version] for version in _versions_in(store)])
        rows["bots"] = pooled_indexes[rows["bots"]]
        by_seed[store.row.seed].append(rows)
        notes += [note for note in notes_on(store, damaged) if note not in notes]
    ledgers = []
    for seed, parts in by_seed.items():
        distinct = _without_repeats(parts)
        ledgers.append(distinct)
        if len(parts) > 1:
            sharing = [store for store in stores if store.row.seed == seed]
            notes.append(_shared_seed_note(sharing, repeats=sum(map(len, parts)) - len(distinct)))
    return _joined(ledgers), notes


def _without_repeats(ledgers: Sequence[Ledger]) -> Ledger:
    """From tournaments with one seed. A match that has the same cards, bots and play in two of them is one match."""
    rows = np.concatenate(ledgers)
    if len(ledgers) == 1:
        return rows
    rotation = rows["number"] - rows["series"]
    play = rows["style"].sum(axis=1)
    identity = np.column_stack([rows["round"], rows["table"], rotation, rows["bots"], rows["places"], play])
    _, firsts = np.unique(identity, axis=0, return_index=True)
    return rows[np.sort(firsts)]


def _shared_seed_note(stores: Sequence[Store], repeats: int) -> str:
    folders = " and ".join(store.folder.path.resolve().name for store in stores)
    note = f"{folders} have the same seed, so their matches on the same cards count as one piece of evidence."
    if repeats:
        note += f" This leaves out {count(repeats, 'repeated match')}."
    return note


def _joined(ledgers: Sequence[Ledger]) -> Ledger:
    """Each ledger has its own seed. Within one, a round and a table fix the cards, and so make a series."""
    first_series = 0
    for ledger in ledgers:
        cards = np.column_stack([ledger["round"], ledger["table"]])
        _, series_from_zero = np.unique(cards, axis=0, return_inverse=True)
        ledger["series"] = first_series + series_from_zero.ravel()
        first_series += len(ledger)
    return np.concatenate(ledgers)


def _unlinked(ledger: Ledger, names: list[str]) -> list[str]:
    """The bots that no chain of matches links to the one that played most."""
    seated = ledger["bots"]
    linked = np.zeros(len(names), bool)
    linked[np.bincount(seated.ravel(), minlength=1).argmax()] = True
    while True:
        with_a_linked_bot = linked[seated].any(axis=1)
        met = seated[with_a_linked_bot]
        if linked[met].all():
            return [name for name, is_linked in zip(names, linked, strict=True) if not is_linked]
        linked[met] = True
