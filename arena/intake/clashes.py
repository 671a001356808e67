"""Settles what happens when entries that were found as files have the same name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.errors import InputError
from arena.generated_names import generated_name
from arena.intake.find_bot import is_archive
from arena.intake.snapshot import file_digests
from arena.intake.source import MAX_NAME, Source

_NUMBER_WIDTH = 6  # characters of a name that " (256)" takes


def with_generated_names_apart(sources: Sequence[Source]) -> list[Source]:
    """Those from different patterns may have drawn the same one. The earlier keeps it."""
    taken = {source.name.casefold() for source in sources if not source.has_generated_name}
    apart = []
    for source in sources:
        if source.has_generated_name and source.name in taken:
            source = replace(source, name=generated_name(source.name, taken))
        taken.add(source.name.casefold())
        apart.append(source)
    return apart


def without_doubles(sources: Sequence[Source]) -> list[Source]:
    """An archive beside its own unpacked copy is one entry. So is a bot beside, say, a report of the same name."""
    doubles = set()
    for namesakes in _namesakes(sources):
        doubles |= _doubles_among([source for source in namesakes if source.is_copied])
    return [source for source in sources if source not in doubles]


def with_clashes_refused(sources: Sequence[Source]) -> list[Source]:
    """Nobody can tell which of two entries with one name is meant, so both are marked, and get names of their own.

    A sample, a command or a remote bot is the organiser's own choice, and keeps its name.
    """
    refusals = {}
    for namesakes in _namesakes(sources):
        places = " and ".join(str(source) for source in namesakes)
        for source in namesakes:
            if source.is_copied:
                refusals[source] = f"{places} are all named {source.name!r}; rename or remove all but one"
    taken = {source.name.casefold() for source in sources if source not in refusals}
    settled = []
    for source in sources:
        if source in refusals:
            source = replace(source, name=_free_name(source.name, taken), refusal=refusals[source])
            taken.add(source.name.casefold())
        settled.append(source)
    return settled


def _namesakes(sources: Sequence[Source]) -> list[list[Source]]:
    by_name = defaultdict(list)
    for source in sources:
        by_name[source.name.casefold()].append(source)
    return [namesakes for namesakes in by_name.values() if len(namesakes) > 1]


def _doubles_among(namesakes: list[Source]) -> set[Source]:
    digests = {source: _digests_of(source) for source in namesakes}
    bots = [source for source in digests if digests[source]]
    if not bots:
        return set()
    unpacked = [source for source in bots if not is_archive(Path(source.location))]
    doubles = {source for source in digests if not digests[source]}
    for source in bots:
        if source not in unpacked and any(digests[source] == digests[other] for other in unpacked):
            doubles.add(source)
    return doubles


def _digests_of(source: Source) -> dict[str, str] | None:
    """None if it is no bot at all."""
    try:
        return file_digests(Path(source.location))
    except InputError:
        return None


def _free_name(name: str, taken: set[str]) -> str:
    free = name
    number = 1
    while free.casefold() in taken:
        number += 1
        free = f"{name[: MAX_NAME - _NUMBER_WIDTH]} ({number})"
    return free
