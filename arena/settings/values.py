"""Reads single values, from a tournament file or from a flag."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from arena.errors import InputError, suggest
from arena.text import duration

_UNITS = {"": 1, "ms": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600}
LONGEST_S = 30 * 86_400


@contextmanager
def reading(where: str) -> Iterator[None]:
    """Says where a wrong value stands."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def text(value: object) -> str:
    if isinstance(value, bool | list | dict) or not str(value).strip():
        raise InputError(f'expected text in "quotes", not {value!r:.80}')
    if "\0" in str(value) or re.search("[\ud800-\udfff]", str(value)):
        raise InputError(f"{value!r:.80} holds bytes that are not text")
    return str(value)


def whole(value: object, least: int, most: int) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*\d{1,30}\s*", value):
        value = int(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or not least <= value <= most:
        raise InputError(f"expected a whole number from {least:,} to {most:,}, not {value!r:.80}")
    return value


def boolean(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "false", "yes", "no", "on", "off"):
        raise InputError(f"expected true or false, not {value!r:.80}")
    return word in ("true", "yes", "on")


def choice(value: object, choices: Collection[str]) -> str:
    word = re.sub(r"[\s_]+", "-", str(value).strip().lower())
    if word not in choices:
        raise InputError(f"{value!r:.80} is not known; {suggest(word, choices)}")
    return word


def seconds(value: object) -> float:
    found = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*([a-z]*)", str(value).strip().lower())
    if not found or found[2] not in _UNITS:
        raise InputError(f'expected a time such as "1s", "0.5s", "250ms" or "8h", not {value!r:.80}')
    time = float(found[1]) * _UNITS[found[2]]
    if not 0.001 <= time <= LONGEST_S:
        raise InputError(f"a time must be from 1 ms to {duration(LONGEST_S)}, not {value!r:.80}")
    return time


def megabytes(value: object) -> int:
    found = re.fullmatch(r"(\d{1,7}\.?\d*)\s*([mg])i?b?", str(value).strip().lower())
    size = round(float(found[1]) * (1024 if found[2] == "g" else 1)) if found else 0
    if size < 64:
        raise InputError(f'expected a size of at least 64 MB, such as "512MB" or "2GB", not {value!r:.80}')
    return size
