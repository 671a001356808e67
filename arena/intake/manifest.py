"""A bot folder's `bot.toml`: how to build the bot and how to run it."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from arena.errors import InputError
from arena.intake.find_bot import MANIFEST, cannot_play_as, known_file, main_file
from arena.intake.tree import check_plain_file, refusing_unreadable
from arena.system.current import SYSTEM
from arena.toml import MAX_FILE_BYTES, checked_table, read_toml

REQUIREMENTS = "requirements.txt"
PYPROJECT = "pyproject.toml"
MAX_BYTES = 2 * 2**30  # of a whole bot
_MAX_COMMAND_BYTES = 100_000  # Linux passes at most 128 KiB as one argument
_MAX_WORDS = 1000
_MAX_PATTERN = 255  # characters, as in a file's name
_ODD_SPACES = str.maketrans("\xa0\u2007\u202f", "   ", "\u200b\u2060\ufeff")  # as pasted from a web page
_QUOTED_COMMENT_OR_OTHER = re.compile(r"""(?P<kept>'[^']*'|"(?:[^"\\]|\\.)*+"|\\.|(?<!\S)#[^\n]*)|[^\0-\x7f]""")


@dataclass(frozen=True)
class Manifest:
    run: tuple[str, ...]
    build: tuple[str, ...]
    ignore: tuple[str, ...]  # patterns of names that are not the bot's source, such as build output
    dials_tcp: bool = False
    found_main_file: str | None = None  # where `run` was not given
    had_odd_spaces: bool = False  # in a command, before `with_plain_spaces`


def with_plain_spaces(shell_text: str) -> str:
    """No-break spaces become plain ones, and those of no width go. Quoted text stays as it is."""
    return _QUOTED_COMMENT_OR_OTHER.sub(lambda found: found["kept"] or found[0].translate(_ODD_SPACES), shell_text)


def split_command(command: str) -> tuple[str, ...]:
    try:
        return tuple(SYSTEM.split_command(command.replace("\xa0", " ")))
    except ValueError as error:
        raise InputError(f"cannot read the command {command!r}: {str(error).lower()}") from None


def words_of(value: object) -> tuple[str, ...]:
    """A command, given as a line or as a list of words."""
    if isinstance(value, str):
        _check_passable([value])
        value = list(split_command(value))
    if isinstance(value, list) and all(isinstance(word, str) for word in value):
        _check_passable(value)
        return tuple(value)
    raise InputError(f'expected text or a list of words, such as "python bot.py", not {value!r:.80}')


def _check_passable(words: list[str]) -> None:
    """Refuses what the system could not pass to a program."""
    text = " ".join(words)
    if "\0" in text:
        raise InputError("it holds a NUL character; remove it")
    if len(words) > _MAX_WORDS or len(os.fsencode(text)) > _MAX_COMMAND_BYTES:
        raise InputError(f"it is over the limit of {_MAX_WORDS:,} words or {_MAX_COMMAND_BYTES:,} bytes")


def _check_known_files(folder: Path) -> None:
    max_bytes = {MANIFEST: MAX_FILE_BYTES, REQUIREMENTS: MAX_FILE_BYTES, PYPROJECT: MAX_FILE_BYTES, "bot.py": MAX_BYTES}
    for name, limit in max_bytes.items():
        file = known_file(folder, name) if name in (MANIFEST, REQUIREMENTS) else folder / name
        if os.path.lexists(file):
            check_plain_file(file, limit)


def read_manifest(folder: Path) -> Manifest:
    _check_known_files(folder)
    path = known_file(folder, MANIFEST)
    written = read_toml(path) if os.path.exists(path) else {}
    section = checked_table(written, keys=("run", "build", "ignore", "connect"), where=str(path))
    words = {key: _words_for(key, value, path) for key, value in section.items() if key != "connect"}
    found_main_file = None if words.get("run") else _find_main_file(folder)
    return Manifest(
        run=_python_command(found_main_file) if found_main_file else words["run"],
        found_main_file=found_main_file,
        build=words.get("build", ()),
        ignore=words.get("ignore", ()),
        dials_tcp=_dials_tcp(section.get("connect", "unix"), path),
        had_odd_spaces=any(isinstance(line, str) and with_plain_spaces(line) != line for line in section.values()),
    )


def _find_main_file(folder: Path) -> str:
    with refusing_unreadable(folder):
        name = main_file(folder)
    if name:
        return name
    if notebook := next(folder.glob("*.ipynb"), None):
        raise InputError(f"{notebook} {cannot_play_as(notebook.suffix)}")
    raise InputError(f'{folder} is not a bot\'s folder: it needs a bot.py, or a {MANIFEST} with run = "COMMAND"')


def _python_command(script: str) -> tuple[str, ...]:
    if Path(script).stem in sys.stdlib_module_names:
        return ("python", "-P", script)  # -P, or a bot named random.py would hide the library's module
    return ("python", f"./{script}" if script.startswith("-") else script)


def _dials_tcp(connect: object, path: Path) -> bool:
    if not isinstance(connect, str) or connect.lower() not in ("unix", "tcp"):
        raise InputError(f'{path}: connect: expected "unix" or "tcp", not {connect!r:.80}')
    return connect.lower() == "tcp"


def _words_for(key: str, value: object, path: Path) -> tuple[str, ...]:
    if isinstance(value, str):
        value = with_plain_spaces(value)
    if key == "build" and isinstance(value, str) and value:
        value = ["sh", "-c", value]  # a build line may use the shell's && and >
    try:
        words = words_of(value)
    except InputError as error:
        raise InputError(f"{path}: {key}: {error}") from None
    if key == "ignore" and any(len(pattern) > _MAX_PATTERN for pattern in words):
        raise InputError(f"{path}: ignore: a pattern is over the limit of {_MAX_PATTERN} characters")
    return words
