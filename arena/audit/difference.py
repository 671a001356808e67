"""Finds the first place where published JSON is not what it should be."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from arena.errors import ArenaError, InputError
from arena.game.rules import UnknownSwitch

_TOLERANCE = 0.0025  # ratings are rounded to three places, and machines differ in the last bits


class Difference(ArenaError):
    """The published files are not what the seed, the rules and the moves give."""


def check_same(where: str, published: Any, due: Any) -> None:
    if isinstance(published, dict) and isinstance(due, dict):
        for key in due | published:
            check_same(f"{where}, {key}", published.get(key), due.get(key))
    elif isinstance(published, list) and _is_list_of_objects(due):
        for number, (published_item, due_item) in enumerate(zip(published, due, strict=False), 1):
            check_same(f"{where.removesuffix('s')} {number}", published_item, due_item)  # "deals" gives "deal 2"
        check_same(f"{where}, their number", len(published), len(due))
    elif not _is_same_value(published, due):
        raise Difference(f"{where}: published as {published!r:.200}, but should be {due!r:.200}")


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _is_same_value(published: object, due: object) -> bool:
    if isinstance(published, float) and isinstance(due, float):
        return abs(published - due) < _TOLERANCE
    return published == due


@contextmanager
def well_formed(where: str) -> Iterator[None]:
    """A stranger wrote these files, so any shape of JSON may come."""
    try:
        yield
    except UnknownSwitch as error:
        raise InputError(f"{where}: {error}") from None
    except (ValueError, KeyError, TypeError, IndexError, AttributeError, RecursionError) as error:
        raise Difference(f"{where} is malformed: {type(error).__name__}: {error}") from None
