"""Sorts what a course system's "download all" holds into one delivery for each student or group."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from arena.errors import InputError
from arena.intake.find_bot import is_archive, suffix_of
from arena.intake.manifest import MAX_BYTES
from arena.intake.snapshot import content_hash, copy_bot
from arena.intake.tree import check_plain_file, refusing_unreadable
from arena.system.files import copy_file, folder_until_exit

_WORD = r"[^\W\d_](?:[-'\u2019]?[^\W\d_])*\.?"  # of a person's name
_FULL_NAME = rf"(?![a-z])(?:{_WORD}(?: {_WORD})+|[\u3040-\ud7af]{{2,5}})"  # East Asian names have no space
_TIME = r"\d{4}(?:-\d\d){5}"
# Each is matched against FOLDER/NAME. A part's `file` is its own name. Of its `attempt`s the last counts, and of two
# files with one name, the one with the higher `serial`. A `receipt` is the system's own note.
_PATTERNS = {
    "Moodle": r".*/(?P<who>.+?)_(?P<number>\d+)_assignsubmission_(?:file|(?P<receipt>[a-z]+))_?(?P<file>.*)",
    "Blackboard": rf".*/(?P<who>.+_.+)_[^\W\d_]+_(?P<attempt>{_TIME})(?:(?P<receipt>\.txt)|_(?P<file>.+))",
    "Canvas": r".*/(?P<who>[^\s_A-Z]+)_(?:LATE_|late_)?(?P<number>\d+)_(?P<serial>\d{4,})_(?P<file>.+)",
    "Canvas, text": r".*/(?P<who>[^\s_A-Z]+)_(?:LATE_|late_)?(?P<number>\d+)_(?P<receipt>text|link)\.html",
    "GitHub Classroom": r"(?P<task>.+)-submissions/(?P=task)-(?P<who>.+)",
    "GitHub Classroom Assistant": r".+-\d\d-\d\d-\d{4}(?:-\d\d){3}/(?P<who>.+)",
    "Google Classroom": rf".*/(?P<who>{_FULL_NAME}) - (?P<file>.+\.\w+)",
    "Google Forms": rf".*/(?P<file>.+) - (?P<who>{_FULL_NAME})(?: ?\(\d+\))?(?P<suffix>\.tar\.gz|\.\w+)",
}
_COULD_BE_ANYBODYS = ("Canvas", "Google Classroom", "Google Forms")  # as bot_1_2024_final.py and "My Bot - v2.py" are
_LAST_YEAR = 2999  # a larger serial is no date
_SENT_AGAIN = re.compile(r"-\d{1,2}(?=\.[^.]+$|\.tar\.gz$)")  # Canvas turns bot.py into bot-1.py


@dataclass(frozen=True)
class Sender:
    """Who sent something, as far as a download tells. It is private."""

    who: str  # perhaps after the name of a group or a task
    number: str  # the course system's own
    sent_as: str  # the path of one of their files
    when: str = ""
    system: str = ""

    def names(self) -> list[str]:
        """What their name may be, longest first. Nothing tells where a group's or a task's name ends."""
        after_a_task = [self.who[found.end() :] for found in re.finditer("_", self.who)]
        after_a_group = [self.who[found.end() :] for found in re.finditer("-", self.who)]
        return [self.who, *after_a_task, *(name for name in after_a_group if " " in name)]


@dataclass(frozen=True)
class Delivery:
    path: Path  # a file or folder that holds all of it
    content_hash: str  # empty if it is no bot
    senders: tuple[Sender, ...]


@dataclass(frozen=True)
class _Part:
    path: Path
    sender: Sender
    file: str
    serial: int
    is_receipt: bool


def from_a_download(paths: Sequence[Path]) -> list[Path]:
    """Among mostly such files, one that fits no pattern is probably named after a person too."""
    recognised = [path for path in paths if any(map(_is_telling, _readings_of(path)))]
    return list(paths) if 2 * len(recognised) > len(paths) else recognised


def _is_telling(part: _Part) -> bool:
    """A name that an author might have chosen counts only beside somebody else's of the same kind."""
    if part.sender.system not in _COULD_BE_ANYBODYS or part.serial > _LAST_YEAR:
        return True
    beside = (other for path in part.path.parent.iterdir() for other in _readings_of(path))
    return any(other.sender.system == part.sender.system and other.sender.who != part.sender.who for other in beside)


def deliveries_in(downloaded: Sequence[Path]) -> list[Delivery]:
    readings = [_readings_of(path) or [_unrecognised(path)] for path in downloaded]
    # "My Bot - Anna Kowal.py" can be read in two ways. The side that comes again and again is a title.
    times = Counter(part.sender.who for parts in readings for part in parts)
    by_sender = defaultdict(list)
    for parts in readings:
        alike = [part for part in parts if part.sender.system.split()[0] == parts[0].sender.system.split()[0]]
        part = min(alike, key=lambda part: times[part.sender.who])
        by_sender[part.sender.who, part.sender.number].append(part)
    return _with_groups_as_one([_delivery_of(parts) for parts in by_sender.values()])


def _unrecognised(path: Path) -> _Part:
    sender = Sender(path.name.partition(".")[0] or path.name, number="", sent_as=str(path), system="unknown")
    return _Part(path, sender, file=f"bot{suffix_of(path)}", serial=0, is_receipt=False)


def _readings_of(path: Path) -> list[_Part]:
    place = unicodedata.normalize("NFC", f"{path.parent.name}/{path.name}")
    parts = []
    for system, pattern in _PATTERNS.items():
        if found := re.fullmatch(pattern, place):
            named: dict[str, str] = defaultdict(str, found.groupdict(default=""))
            when = re.sub(r"-(\d\d)-(\d\d)-(\d\d)$", r" \1:\2:\3", named["attempt"])
            sender = Sender(named["who"], named["number"], sent_as=str(path), when=when, system=system)
            file = named["file"] + named["suffix"]
            file = file if file.strip(".") else "files"
            parts.append(_Part(path, sender, file, serial=int(named["serial"] or 0), is_receipt=bool(named["receipt"])))
    return parts


def _delivery_of(parts: list[_Part]) -> Delivery:
    with_files = [part for part in parts if not part.is_receipt] or parts[-1:]
    last_attempt = max(part.sender.when for part in with_files)
    counted = sorted((part for part in with_files if part.sender.when == last_attempt), key=lambda part: part.serial)
    last = counted[-1]
    if last.serial and all(is_archive(part.path) for part in counted):
        counted = [last]
    if len(counted) > 1:
        path = _gathered(counted)
    elif last.path.suffix.lower() == ".py" and not os.path.isdir(last.path):  # its copies must not bear their name
        path = _gathered(counted) / _names_of(last)[0]
    else:
        path = last.path
    digest = ""
    with suppress(InputError):  # that is told when it is entered
        digest = content_hash(path)
    return Delivery(path, digest, senders=(last.sender,))


def _names_of(part: _Part) -> list[str]:
    """Nothing tells whether Canvas or its author numbered weights-1.npz, so a file of data gets both names."""
    first_name = _SENT_AGAIN.sub("", part.file) if part.serial else part.file
    is_data = not first_name.lower().endswith(".py") and not is_archive(part.path)
    return list(dict.fromkeys([first_name, part.file] if is_data else [first_name]))


def _gathered(parts: Sequence[_Part]) -> Path:
    """A folder with these under their own names, which lasts until the command ends. A later one wins."""
    folder = folder_until_exit() / (parts[0].sender.who.strip(".") or "files")
    folder.mkdir()
    by_name = {name: part for part in parts for name in _names_of(part)}
    for name, part in by_name.items():
        # A part that cannot be read costs only its sender, whose bot is then found to lack it.
        with suppress(InputError), refusing_unreadable(part.path):
            if os.path.isdir(part.path):
                copy_bot(part.path, folder / name)
            else:
                check_plain_file(part.path, MAX_BYTES)
                copy_file(part.path, folder / name)
    return folder


def _with_groups_as_one(deliveries: list[Delivery]) -> list[Delivery]:
    """Moodle repeats a group's files for each member, under GROUP-MEMBER."""
    by_group: dict[object, Delivery] = {}
    for delivery in deliveries:
        (sender,) = delivery.senders
        group, _, member = sender.who.partition("-")
        is_in_a_group = " " in member and delivery.content_hash
        key = (group, delivery.content_hash) if is_in_a_group else sender
        earlier = by_group.get(key)
        by_group[key] = replace(earlier, senders=(*earlier.senders, sender)) if earlier else delivery
    return list(by_group.values())
