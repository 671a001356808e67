"""Reads the TOML files that users write, however their editor saved them, and checks their keys."""

import codecs
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from arena.errors import InputError, suggest

MAX_FILE_BYTES = 2**20
# tomllib's time and memory grow with the square of a key's parts, and it takes about 1 kB for each table.
_MAX_KEY_PARTS = 16
_MAX_TABLES = 50_000
_MAX_WORD = 1000  # characters without quotes; Python refuses to print a number of over 4,300 digits
_LINE_WIDTH = 200  # characters of a faulty line that are shown
_DOS_END_OF_FILE = "\x1a"
# Each kind also matches when it is never closed, so that no text is searched twice.
_STRING_OR_COMMENT = re.compile(
    "|".join(
        [
            r'"""(?:[^\\]|\\.)*?(?:"{3,5}|\\?\Z)',
            r"'''.*?(?:'{3,5}|\Z)",
            r'"(?:[^"\\\n]|\\.)*+"?',
            r"'[^'\n]*'?",
            r"#[^\n]*",
        ]
    ),
    re.DOTALL,
)
# People who write Python type True. Strings and comments are matched too, so that they are passed over whole.
_BOOLEAN_OR_TEXT = re.compile(rf"{_STRING_OR_COMMENT.pattern}|(?P<boolean>=[ \t]*(?i:true|false)\b)", re.DOTALL)


def read_toml(path: Path) -> dict[str, Any]:
    text = _read_text(path)
    _check_shape(text, path)
    with_plain_booleans = _BOOLEAN_OR_TEXT.sub(lambda found: found[0].lower() if found["boolean"] else found[0], text)
    try:
        return tomllib.loads(with_plain_booleans)
    except RecursionError:
        raise InputError(f"{path}: its lists or tables are nested too deeply") from None
    except ValueError as error:
        line = _faulty_line(text, str(error))
        fix = _likely_fix(line, str(error))
        raise InputError(f"{path}: not valid TOML: {error!s:.300}\n    {line}\n{fix}") from None


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read this file: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: this file is over the limit of 1 MiB; is it the right one?")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line_number = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line_number} is not UTF-8 text; save the file as UTF-8") from None
    return re.sub(r"\r\n?", "\n", text).rstrip(_DOS_END_OF_FILE)


def _check_shape(text: str, path: Path) -> None:
    """Refuses what would exhaust the parser."""
    bare = _STRING_OR_COMMENT.sub("", text)
    for key_or_value in re.split(r"[=,\n]", bare):
        if key_or_value.count(".") >= _MAX_KEY_PARTS:
            raise InputError(f"{path}: a key has over {_MAX_KEY_PARTS} dotted parts, or a text lacks its quotes")
    if any(len(word) > _MAX_WORD for word in re.findall(r"\w+", bare)):
        raise InputError(f"{path}: a key or number is over the limit of {_MAX_WORD:,} characters")
    if sum(bare.count(sign) for sign in ".[{") > _MAX_TABLES:
        raise InputError(f"{path}: its lists or tables are nested too deeply, or number over {_MAX_TABLES:,}")


def _faulty_line(text: str, error: str) -> str:
    """The line that tomllib's message names, or else the last."""
    lines = text.split("\n")
    named = re.search(r"at line (\d+), column \d+\)$", error)
    line = lines[int(named[1]) - 1] if named else lines[-1]
    return line.strip()[:_LINE_WIDTH]


def _likely_fix(line: str, error: str) -> str:
    if re.search("[“”„‘’«»]", line):
        return 'use straight quotes, "like this"'
    if "\\" in line:
        return "write / between folders, or put the text in 'single quotes'"
    if "\xa0" in line:
        return "replace the no-break space with a plain one"
    if "overwrite" in error or "twice" in error:
        return "give each key once, and start each bot with [[bots]]"
    return 'write key = value, with text in "quotes"'


def checked_table(section: object, keys: Collection[str], where: str) -> dict[str, Any]:
    """A section of a file (TOML calls it a table), with its keys in lower case. `where` starts each message."""
    if not isinstance(section, dict):
        raise InputError(f"{where}: expected a table of keys, not {section!r:.80}")
    checked = {}
    for written, value in section.items():
        key = written.strip().lower().replace("-", "_")
        if key not in keys:
            raise InputError(f"{where}: unknown key {written!r:.80}; {suggest(key, keys)}")
        if key in checked:
            raise InputError(f"{where}: the key {key!r} is given twice; remove one")
        checked[key] = value
    return checked
