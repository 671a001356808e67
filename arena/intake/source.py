"""What a user enters as a bot, and how a BOT on the command line is read."""

import glob
import os
import shutil
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from arena.errors import InputError, suggest
from arena.generated_names import generated_name
from arena.intake.downloads import Sender, deliveries_in, from_a_download
from arena.intake.find_bot import is_archive, is_never_source, suffix_of
from arena.intake.manifest import split_command
from arena.intake.samples import SAMPLES, missing_extra, sample_folder
from arena.system.current import SYSTEM
from arena.text import printable

MAX_NAME = 64  # characters
_EMOJI_JOINER = "\u200d"  # not printable by itself, but it makes one emoji of two


@dataclass(frozen=True)
class Source:
    """A bot as it was entered: its name, and where it comes from."""

    name: str
    kind: Literal["sample", "file", "folder", "command", "remote"]
    location: str = ""  # the sample's name, the file, folder or archive, or the command's directory
    command: tuple[str, ...] = ()
    refusal: str = ""  # why it cannot play, where that was known before its files were read
    is_handed_in: bool = field(default=False, compare=False)  # a pattern found it; see `arena.settings.trust`
    sent_by: tuple[Sender, ...] = ()  # if it comes from a course system's download
    has_generated_name: bool = False

    @property
    def is_copied(self) -> bool:
        """Whether a tournament takes a copy of it."""
        return self.kind in ("file", "folder")

    @property
    def with_senders(self) -> str:
        """Its name for the organiser's eyes alone."""
        return f"{self.name} ({', '.join(sender.who for sender in self.sent_by)})" if self.sent_by else self.name

    def __str__(self) -> str:
        return SYSTEM.join_command(self.command) or self.location or self.kind


def checked_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    is_printable = name.replace(_EMOJI_JOINER, "").isprintable()
    if not name or len(name) > MAX_NAME or not is_printable:
        raise InputError(f"{name[:80]!r} cannot be a name: use 1 to {MAX_NAME} printable characters")
    return name


def _name_from(path: Path) -> str:
    """A file's name is a stranger's choice, so it is repaired rather than refused."""
    written = path.name if os.path.isdir(path) else path.name[: -len(suffix_of(path)) or None]
    repaired = unicodedata.normalize("NFC", printable(written)).strip()[:MAX_NAME]
    return checked_name(repaired or "bot")


def from_sample(sample: str, name: str | None = None) -> Source:
    sample = sample.strip().lower()
    sample_folder(sample)  # refuses an unknown name
    if extra := missing_extra(sample):
        raise InputError(f"the {sample} bot needs an optional extra; in Arena's folder, run: pip install '.[{extra}]'")
    return Source(name or sample, kind="sample", location=sample)


def _is_bot(path: Path) -> bool:
    return os.path.isdir(path) or path.suffix.lower() == ".py" or is_archive(path)


def from_path(text: str, base: Path, name: str | None = None) -> list[Source]:
    """A .py file, a bot's folder or a .zip, or every one that a pattern finds."""
    text = os.path.expanduser(text)
    if os.path.lexists(base / text):
        path = Path(os.path.abspath(base / text))
        if not _is_bot(path):
            raise InputError(f"{text} is not a .py file, a folder or a .zip; enter another program by its command")
        return from_paths([path], name)
    if not glob.has_magic(text):
        raise InputError(f"there is no file or folder {base / text}{_hint_for(text, base)}")
    return _from_pattern(text, base, name)


def _hint_for(missing: str, base: Path) -> str:
    if "\\" in missing and os.sep == "/":
        return " (write / between folders)"
    nearest = _nearest_to(base / missing)
    return f"; did you mean {str(Path(missing).with_name(nearest))!r}?" if nearest else ""


def _nearest_to(missing: Path) -> str | None:
    """The name beside it that it is most likely a slip for."""
    try:
        names = os.listdir(missing.parent)
    except (OSError, ValueError):
        return None
    return next(iter(get_close_matches(missing.name, names, n=1, cutoff=0.8)), None)


def _from_pattern(pattern: str, base: Path, name: str | None) -> list[Source]:
    found = [Path(os.path.abspath(base / each)) for each in sorted(glob.glob(pattern, root_dir=base))]
    paths = [path for path in found if not is_never_source(path.name)]
    if not any(_is_bot(path) for path in paths):
        raise InputError(f"the pattern {pattern!r} finds no .py file or folder, and no .zip, in {base}")
    sources = from_paths(paths, name)
    if name and len(sources) > 1:
        raise InputError(f"the pattern {pattern!r} finds {len(sources)} bots, which cannot share a name; leave it out")
    return [replace(source, is_handed_in=True) for source in sources]


def from_paths(paths: Sequence[Path], name: str | None = None) -> list[Source]:
    """What comes from a download is named and ordered by its content, since its order would give its senders away."""
    downloaded = from_a_download(paths)
    sources = [_source_at(path, name) for path in paths if path not in downloaded]
    taken = {source.name.casefold() for source in sources}
    for delivery in sorted(deliveries_in(downloaded), key=lambda delivery: delivery.content_hash):
        source = _source_at(delivery.path, name or generated_name(delivery.content_hash, taken))
        sources.append(replace(source, is_handed_in=True, sent_by=delivery.senders, has_generated_name=not name))
        taken.add(source.name)
    return sources


def _source_at(path: Path, name: str | None) -> Source:
    """An archive counts as a folder, which is what its copy will be."""
    is_folder = os.path.isdir(path) or is_archive(path)
    return Source(name or _name_from(path), kind="folder" if is_folder else "file", location=str(path))


def from_command(words: tuple[str, ...], directory: Path, name: str | None = None) -> Source:
    if not words or any("\0" in word for word in words):
        raise InputError("a command needs at least one word, and no NUL character")
    if not directory.is_dir():
        raise InputError(f"there is no directory {directory}")
    program, *arguments = words
    files = [word for word in arguments if os.path.isfile(directory / word)]
    named_after = files[0] if files else program
    name = name or _name_from(Path(named_after))
    return Source(name, kind="command", location=os.path.abspath(directory), command=words)


def parse_bot(text: str) -> list[Source]:
    """A sample's name, a .py file, a folder, a pattern or a command line, perhaps after `NAME=`."""
    name, equals, bot = text.partition("=")
    if not equals or os.path.exists(text) or _starts_a_command(name, bot):
        return _parse_unnamed(text.strip(), name=None)
    return _parse_unnamed(bot.strip(), checked_name(name))


def parse_one_bot(text: str) -> Source:
    source, *others = parse_bot(text)
    if others or source.kind == "remote":
        raise InputError(f"{text!r} is not one bot that can be started here")
    return source


def _starts_a_command(left: str, right: str) -> bool:
    """Tells `python bot.py --level=3` from `my bot=greedy`."""
    words = left.split()
    if len(words) < 2:
        return False
    program, *arguments = words
    ends_in_option = arguments[-1].startswith("-")
    names_a_file = any(os.path.isfile(argument) for argument in arguments)
    if ends_in_option or names_a_file:
        return True
    right_is_bot = right.lower() in SAMPLES or os.path.exists(right)
    return shutil.which(program) is not None and not right_is_bot


def _parse_unnamed(bot: str, name: str | None) -> list[Source]:
    here = Path.cwd()
    if bot.lower() in SAMPLES:
        return [from_sample(bot, name)]
    if name and bot.lower() == "remote":
        return [Source(name, kind="remote")]
    path = Path(os.path.expanduser(bot))
    if bot and os.path.lexists(path):
        if not _is_bot(path) and shutil.which(path.absolute()):
            return [from_command((os.path.abspath(path),), here, name)]
        return from_path(bot, here, name)
    if glob.has_magic(bot) and glob.glob(str(path)):
        return from_path(bot, here, name)
    words = split_command(bot)
    if len(words) == 1 and not shutil.which(words[0]):
        if os.path.dirname(bot) or "." in bot:
            return from_path(bot, here, name)
        raise InputError(f"{bot!r} is not a sample bot, a file, a folder or a program; {suggest(bot, SAMPLES)}")
    if _is_mistyped_path(bot, words):
        return from_path(bot, here, name)  # which says what is missing
    return [from_command(words, here, name)]


def _is_mistyped_path(text: str, words: tuple[str, ...]) -> bool:
    """Tells "my bots/ann.py", where there is no such file, from a command line."""
    if len(words) < 2 or any(word.startswith("-") for word in words):
        return False
    program = words[0]
    if program in ("python", "python3"):  # Arena supplies these
        return False
    if not shutil.which(program):
        return True
    # A folder's name may begin like a program's, as "test bots" does.
    path = Path(os.path.expanduser(text))
    spans_a_folder = " " in str(path.parent) and os.path.isdir(path.parent)
    return spans_a_folder or " " in (_nearest_to(path) or "")
