"""A bot folder's `bot.toml`: how to build the bot and how to run it."""

from dataclasses import dataclass
from pathlib import Path

from arena.errors import InputError
from arena.launcher.source import split_command
from arena.toml import checked_table, read_toml

MANIFEST = "bot.toml"
_DEFAULT_RUN = ("python", "bot.py")


@dataclass(frozen=True)
class Manifest:
    run: tuple[str, ...]
    build: tuple[str, ...]
    ignore: tuple[str, ...]  # patterns of names that are not the bot's source, such as build output
    dials_tcp: bool = False


def words_of(value: object) -> tuple[str, ...]:
    """A command, given as a line or as a list of words."""
    if isinstance(value, str):
        return split_command(value)
    if isinstance(value, list) and all(isinstance(word, str) for word in value):
        return tuple(value)
    raise InputError(f'expected text or a list of words, such as "python bot.py", not {value!r:.80}')


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    written = read_toml(path) if path.exists() else {}
    section = checked_table(written, keys=("run", "build", "ignore", "connect"), where=str(path))
    words = {key: _words_for(key, value, path) for key, value in section.items() if key != "connect"}
    if not words.get("run") and not (folder / "bot.py").is_file():
        raise InputError(f'{folder} is not a bot\'s folder: it needs a bot.py, or a {MANIFEST} with run = "COMMAND"')
    return Manifest(
        run=words.get("run") or _DEFAULT_RUN,
        build=words.get("build", ()),
        ignore=words.get("ignore", ()),
        dials_tcp=_dials_tcp(section.get("connect", "unix"), path),
    )


def _dials_tcp(connect: object, path: Path) -> bool:
    if not isinstance(connect, str) or connect.lower() not in ("unix", "tcp"):
        raise InputError(f'{path}: connect: expected "unix" or "tcp", not {connect!r:.80}')
    return connect.lower() == "tcp"


def _words_for(key: str, value: object, path: Path) -> tuple[str, ...]:
    if key == "build" and isinstance(value, str) and value:
        return ("sh", "-c", value)  # a build line may use the shell's && and >
    try:
        return words_of(value)
    except InputError as error:
        raise InputError(f"{path}: {key}: {error}") from None
