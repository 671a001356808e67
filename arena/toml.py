"""Reads the TOML files that users write, however their editor saved them, and checks their keys."""

import codecs
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from arena.errors import InputError, suggest

MAX_FILE_BYTES = 2**20
_CAPITAL_BOOLEAN = re.compile(r"^(\s*[\w.-]+\s*=\s*)(true|false)\b", re.IGNORECASE | re.MULTILINE)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read this file: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: this file is over the limit of 1 MiB; is it the right one?")
    try:
        text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line} is not UTF-8 text; save the file as UTF-8") from None
    text = re.sub(r"\r\n?", "\n", text).rstrip("\x1a")
    try:
        return tomllib.loads(_CAPITAL_BOOLEAN.sub(lambda found: found[1] + found[2].lower(), text))
    except RecursionError:
        raise InputError(f"{path}: its lists or tables are nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{path}: not valid TOML: {error}{_mend(text, str(error))}") from None


def _mend(text: str, error: str) -> str:
    number = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1 if number else -1].strip()[:200]
    if re.search("[“”„‘’«»]", line):
        mend = 'use straight quotes, "like this"'
    elif "\\" in line:
        mend = "write / between folders, or put the text in 'single quotes'"
    elif "\xa0" in line:
        mend = "replace the no-break space with a plain one"
    elif "overwrite" in error or "twice" in error:
        mend = "give each key once, and start each bot with [[bots]]"
    else:
        mend = 'write key = value, with text in "quotes"'
    return f"\n    {line}\n{mend}"


def checked_table(table: object, keys: Collection[str], where: str) -> dict[str, Any]:
    """The table with its keys in lower case. `where` starts each message."""
    if not isinstance(table, dict):
        raise InputError(f"{where}: expected a table of keys, not {table!r:.80}")
    checked = {}
    for written, value in table.items():
        key = written.strip().lower().replace("-", "_")
        if key not in keys:
            raise InputError(f"{where}: unknown key {written!r:.80}; {suggest(key, keys)}")
        if key in checked:
            raise InputError(f"{where}: the key {key!r} is given twice; remove one")
        checked[key] = value
    return checked
