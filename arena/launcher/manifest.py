"""A bot folder's `bot.toml`: how to build the bot and how to run it."""

from dataclasses import dataclass
from pathlib import Path

from arena.errors import InputError
from arena.launcher.source import split_command
from arena.toml import checked_table, read_toml

MANIFEST = "bot.toml"


@dataclass(frozen=True)
class Manifest:
    run: tuple[str, ...] = ("python", "bot.py")
    build: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()  # patterns of names that are not the bot's source, such as build output


def words_of(value: object) -> tuple[str, ...]:
    """A command, given as a line or as a list of words."""
    if isinstance(value, str):
        return split_command(value)
    if isinstance(value, list) and all(isinstance(word, str) for word in value):
        return tuple(value)
    raise InputError(f'expected text or a list of words, such as "python bot.py", not {value!r:.80}')


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    table = checked_table(read_toml(path), ("run", "build", "ignore"), str(path)) if path.exists() else {}
    fields = {}
    for key, value in table.items():
        try:
            fields[key] = (
                ("sh", "-c", value) if key == "build" and isinstance(value, str) and value else words_of(value)
            )
        except InputError as error:
            raise InputError(f"{path}: {key}: {error}") from None
    if not fields.get("run"):
        fields.pop("run", None)
        if not (folder / "bot.py").is_file():
            raise InputError(
                f'{folder} is not a bot\'s folder: it needs a bot.py, or a {MANIFEST} with run = "COMMAND"'
            )
    return Manifest(**fields)
