"""The tournaments of a pool, whether they are stored or published, and the bots in them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from arena.errors import InputError, suggest
from arena.game.rules import SWITCHES
from arena.ranking.ledger import Ledger
from arena.settings.model import Settings

_HASH_SHOWN = 8  # characters
_COPYS_NAME = re.compile(r".* \d+")


class Version(NamedTuple):
    """A bot is the same in two tournaments if both of these are."""

    name: str
    content_hash: str


class PartBot(NamedTuple):
    version: Version
    withdrawn: str | None  # the reason
    skipped: str | None  # likewise


@dataclass(frozen=True)
class Part:
    """One tournament of a pool."""

    title: str
    settings: Settings
    bots: Sequence[PartBot]
    ledger: Ledger  # its bots are indexes into `field`
    damaged: Sequence[str] = ()  # the ids of matches that could not be read

    @property
    def entered(self) -> list[Version]:
        return [bot.version for bot in self.bots if not bot.skipped]

    @property
    def field(self) -> list[Version]:
        """As `entered`, but each copy that fills a comparison's table stands for its original."""
        if not self.settings.comparison:
            return self.entered
        new, *others = self.entered
        originals: dict[str, Version] = {}  # by content hash
        field = [new]
        for version in others:
            original = originals.setdefault(version.content_hash, version)
            field.append(original if _COPYS_NAME.fullmatch(version.name) else version)
        return field


def check_poolable(parts: Sequence[Part]) -> None:
    for one, other in combinations(parts, 2):
        differing = [
            switch
            for switch in SWITCHES
            if getattr(one.settings.rules, switch) != getattr(other.settings.rules, switch)
        ]
        if one.settings.seats != other.settings.seats:
            differing.insert(0, "seats")
        if differing:
            raise InputError(f"{one.title} and {other.title} cannot be pooled: they differ in {', '.join(differing)}")


def labels_of(parts: Sequence[Part]) -> dict[Version, str]:
    """What the ranking calls each bot: its name, or NAME@HASH if several versions share that name."""
    everybody = {version for part in parts for version in part.field}
    sharing = Counter(version.name for version in everybody)
    labels = {}
    for version in everybody:
        suffix = version.content_hash[:_HASH_SHOWN] or "remote"
        labels[version] = version.name if sharing[version.name] == 1 else f"{version.name}@{suffix}"
    return labels


def labels_named(wanted: Sequence[str], labels: dict[Version, str]) -> set[str]:
    """A name stands for all of its versions, also on a ladder, where they are NAME@NUMBER."""
    named = set()
    for text in wanted:
        pattern = re.compile(rf"{re.escape(text.casefold())}(@\d+)?")
        found = {
            label
            for version, label in labels.items()
            if pattern.fullmatch(version.name.casefold()) or text.casefold() == label.casefold()
        }
        if not found:
            names = sorted({version.name for version in labels})
            raise InputError(f"--exclude: no bot named {text!r} played; {suggest(text, names)}")
        named |= found
    return named
