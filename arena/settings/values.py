"""Reads single values as people type them, in a tournament file or after a flag."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from arena.errors import InputError, suggest
from arena.text import duration

_SECONDS_IN = {"": 1, "ms": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600}
_SHORTEST_S = 0.001
_LONGEST_S = 30 * 86_400
_MEGABYTES_IN = {"m": 1, "g": 1024}
_SMALLEST_MB = 64
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_HIGHEST_PORT = 65535


@contextmanager
def reading(where: str) -> Iterator[None]:
    """Says where a wrong value stands."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{where}: {error}") from None


def _lower_case(value: object) -> str:
    return str(value).strip().lower()


def text(value: object) -> str:
    if isinstance(value, bool | list | dict) or not str(value).strip():
        raise InputError(f'expected text in "quotes", not {value!r:.80}')
    # Python reads the bytes of a command line that are not UTF-8 as lone surrogates.
    if re.search("[\0\ud800-\udfff]", str(value)):
        raise InputError(f"{value!r:.80} holds bytes that are not text")
    return str(value)


def one_or_more(value: object) -> list[object]:
    """A list of one item may be written without its brackets."""
    return value if isinstance(value, list) else [value]


def whole(value: object, least: int, most: int) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*\d{1,30}\s*", value):
        value = int(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or not least <= value <= most:
        raise InputError(f"expected a whole number from {least:,} to {most:,}, not {value!r:.80}")
    return value


def boolean(value: object) -> bool:
    word = _lower_case(value)
    if word not in _TRUTHS:
        raise InputError(f"expected true or false, not {value!r:.80}")
    return _TRUTHS[word]


def choice(value: object, choices: Collection[str]) -> str:
    word = re.sub(r"[\s_]+", "-", _lower_case(value))
    if word not in choices:
        raise InputError(f"{value!r:.80} is not known; {suggest(word, choices)}")
    return word


def seconds(value: object) -> float:
    found = re.fullmatch(r"(?P<number>\d+\.?\d*|\.\d+)\s*(?P<unit>[a-z]*)", _lower_case(value))
    if not found or found["unit"] not in _SECONDS_IN:
        raise InputError(f'expected a time such as "1s", "0.5s", "250ms" or "8h", not {value!r:.80}')
    time_s = float(found["number"]) * _SECONDS_IN[found["unit"]]
    if not _SHORTEST_S <= time_s <= _LONGEST_S:
        raise InputError(f"a time must be from 1 ms to {duration(_LONGEST_S)}, not {value!r:.80}")
    return time_s


def megabytes(value: object, least: int = _SMALLEST_MB) -> int:
    found = re.fullmatch(r"(?P<number>\d{1,7}\.?\d*)\s*(?P<unit>[mg])i?b?", _lower_case(value))
    size_mb = round(float(found["number"]) * _MEGABYTES_IN[found["unit"]]) if found else 0
    if size_mb < least:
        raise InputError(f'expected a size of at least {least} MB, such as "512MB" or "2GB", not {value!r:.80}')
    return size_mb


def address(value: object) -> str:
    """HOST:PORT, where a port alone is one on loopback."""
    found = re.fullmatch(r"(?:(?P<host>\[[0-9a-f:.]+\]|[\w.-]+):)?(?P<port>\d{1,5})", _lower_case(value))
    if not found or int(found["port"]) > _HIGHEST_PORT:
        raise InputError(f'expected HOST:PORT, such as "127.0.0.1:7100", not {value!r:.80}')
    host = found["host"] or "127.0.0.1"
    return f"{host}:{found['port']}"
