"""One ranking from several tournaments, or without some bots."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from arena.competition.pool_parts import Part, PartBot, check_poolable, labels_named, labels_of
from arena.errors import InputError
from arena.ranking.compute import compute_standings
from arena.ranking.ledger import Ledger
from arena.ranking.standings import Standings
from arena.ranking.update import Bools, Ints
from arena.store.store import damage_note
from arena.text import count


class Pool:
    """The matches of its parts, each once, without those of the excluded bots."""

    def __init__(self, parts: Sequence[Part], excluded: Sequence[str]) -> None:
        check_poolable(parts)
        self.parts = parts
        self.labels = labels_of(parts)
        self.excluded = sorted(labels_named(excluded, self.labels))
        self.names = sorted(set(self.labels.values()) - set(self.excluded))
        if not self.names:
            raise InputError("--exclude leaves no bot to rank")
        self._rows = np.concatenate([self._renumbered(part) for part in parts])

        # These have an item for each row.
        self._part_indexes = np.repeat(np.arange(len(parts)), [len(part.ledger) for part in parts])
        seeds = [part.settings.seed for part in parts]
        self._seed_indexes = np.array([seeds.index(seed) for seed in seeds])[self._part_indexes]
        self._repeated = np.zeros(len(self._rows), bool)
        if len(set(seeds)) < len(seeds):
            self._repeated = _repeats(self._rows, self._seed_indexes)
        has_excluded_bot = (self._rows["bots"] >= len(self.names)).any(axis=1)
        self._counted = ~self._repeated & ~has_excluded_bot
        if self.excluded and not self._counted.any():
            raise InputError("--exclude leaves no match: those bots sat at every table")

    def _renumbered(self, part: Part) -> Ledger:
        """Its bots become indexes into the pool's names. The excluded ones come after those."""
        everyone = self.names + self.excluded
        indexes = np.array([everyone.index(self.labels[version]) for version in part.field])
        rows = part.ledger.copy()
        rows["bots"] = indexes[rows["bots"]]
        return rows

    def counted_in(self, part_index: int) -> set[int]:
        """The numbers, in that part's schedule, of the matches that the ranking rests on."""
        return set(self._rows["number"][self._counted & (self._part_indexes == part_index)].tolist())

    def standings(self) -> Standings:
        ledger = self._rows[self._counted]
        # A seed, a round and a table fix the cards, and so make a series.
        cards = np.column_stack([self._seed_indexes[self._counted], ledger["round"], ledger["table"]])
        _, series = np.unique(cards, axis=0, return_inverse=True)
        ledger["series"] = series.ravel()
        notes = list(dict.fromkeys(self._notes(ledger)))
        return replace(compute_standings(ledger, self.names), notes=notes)

    def _notes(self, ledger: Ledger) -> Iterator[str]:
        for part in self.parts:
            yield from (self._withdrawal_note(bot, part) for bot in part.bots if bot.withdrawn and not bot.skipped)
            yield from (self._absence_note(bot, part) for bot in part.bots if bot.skipped)
            if part.damaged:
                where = f"{part.title}: " if len(self.parts) > 1 else ""
                yield where + damage_note(part.damaged)
        yield from self._shared_seed_notes()
        if self.excluded:
            left_out = int((~self._counted & ~self._repeated).sum())
            yield f"Excluded: {', '.join(self.excluded)}. This leaves out {count(left_out, 'match')}."
        if unlinked := _unlinked(ledger, self.names):
            yield f"No chain of matches links {', '.join(unlinked)} to the rest, so their places say nothing."

    def _withdrawal_note(self, bot: PartBot, part: Part) -> str:
        where = f" from {part.title}" if len(self.parts) > 1 else ""
        label = self.labels[part.field[part.entered.index(bot.version)]]
        return f"{label} was withdrawn{where}: it {bot.withdrawn}."

    def _absence_note(self, bot: PartBot, part: Part) -> str:
        """An entry that was broken in one tournament may have been mended for another."""
        name = bot.version.name
        played_in = [other.title for other in self.parts if any(version.name == name for version in other.field)]
        if not played_in:
            return f"{name} did not play: it {bot.skipped}."
        return f"{name} played in {' and '.join(played_in)}, but not in {part.title}, where it {bot.skipped}."

    def _shared_seed_notes(self) -> Iterator[str]:
        for index, part in enumerate(self.parts):
            sharing = [other for other in self.parts if other.settings.seed == part.settings.seed]
            if len(sharing) == 1 or sharing[0] is not part:
                continue
            titles = " and ".join(other.title for other in sharing)
            note = f"{titles} have the same seed, so their matches on the same cards count as one piece of evidence."
            if repeats := int(self._repeated[self._seed_indexes == index].sum()):
                note += f" This leaves out {count(repeats, 'repeated match')}."
            yield note


def _repeats(rows: Ledger, seeds: Ints) -> Bools:
    """Which rows have the same cards, bots and play as an earlier one. That is one match, in two tournaments."""
    rotation = rows["number"] - rows["series"]
    play = rows["style"].sum(axis=1)
    identity = np.column_stack([seeds, rows["round"], rows["table"], rotation, rows["bots"], rows["places"], play])
    _, firsts = np.unique(identity, axis=0, return_index=True)
    repeated = np.ones(len(rows), bool)
    repeated[firsts] = False
    return repeated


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
