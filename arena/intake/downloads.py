"""Sorts what a course system's "download all" holds into one delivery for each student or group."""

import atexit
import os
import re
import shutil
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from arena.errors import InputError
from arena.intake.manifest import MAX_BYTES
from arena.intake.snapshot import content_hash, copy_bot
from arena.intake.tree import check_plain_file, refusing_unreadable

_WORD = r"[^\W\d_a-z][^\W\d_]*(?:['-][^\W\d_]+)*"  # of a person's name
_FULL_NAME = rf"{_WORD}(?: {_WORD})+"
_TIME = r"\d{4}(?:-\d\d){5}"
# Each is matched against FOLDER/NAME. A part's `file` is its own name. Of its `attempt`s the last counts, and of two
# files with one name, the one with the higher `serial`. A `receipt` is the system's own note.
_PATTERNS = {
    "Moodle": r".*/(?P<who>.+?)_(?P<number>\d+)_assignsubmission_(?:file|(?P<receipt>[a-z]+))_?(?P<file>.*)",
    "Blackboard": rf".*/(?P<who>.+_.+)_[^\W\d_]+_(?P<attempt>{_TIME})(?:(?P<receipt>\.txt)|_(?P<file>.+))",
    "Canvas": r".*/(?P<who>[^\W_A-Z]+)_(?:LATE_|late_)?(?P<number>\d+)_(?P<serial>\d{4,})_(?P<file>.+)",
    "Canvas, text": r".*/(?P<who>[^\W_A-Z]+)_(?:LATE_|late_)?(?P<number>\d+)_(?P<receipt>text|link)\.html",
    "GitHub Classroom": r"(?P<task>.+)-submissions/(?P=task)-(?P<who>.+)",
    "GitHub Classroom Assistant": r".+-\d\d-\d\d-\d{4}(?:-\d\d){3}/(?P<who>.+)",
    "Google Classroom": rf".*/(?P<who>{_FULL_NAME}) - (?P<file>.+\.\w+)",
    "Google Forms": rf".*/(?P<file>.+) - (?P<who>{_FULL_NAME})(?P<suffix>\.\w+)",
}
_SENT_AGAIN = re.compile(r"-\d{1,2}(?=\.[^.]+$|\.tar\.gz$)")  # Canvas turns bot.py into bot-1.py


@dataclass(frozen=True)
class Sender:
    """Who sent something, as far as a download tells. It is private."""

    who: str  # perhaps after the name of a group or a task
    number: str  # the course system's own
    sent_as: str  # the path of one of their files
    when: str = ""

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


def is_from_a_download(path: Path) -> bool:
    return _part_at(path) is not None


def deliveries_in(paths: Sequence[Path]) -> list[Delivery]:
    """Paths that are not from a download are passed over."""
    by_sender = defaultdict(list)
    for part in filter(None, map(_part_at, paths)):
        by_sender[part.sender.who, part.sender.number].append(part)
    return _with_groups_as_one([_delivery_of(parts) for parts in by_sender.values()])


def _part_at(path: Path) -> _Part | None:
    place = unicodedata.normalize("NFC", f"{path.parent.name}/{path.name}")
    for pattern in _PATTERNS.values():
        if found := re.fullmatch(pattern, place):
            named: dict[str, str] = defaultdict(str, found.groupdict(default=""))
            when = re.sub(r"-(\d\d)-(\d\d)-(\d\d)$", r" \1:\2:\3", named["attempt"])
            file = _SENT_AGAIN.sub("", named["file"]) if named["serial"] else named["file"] + named["suffix"]
            return _Part(
                path,
                Sender(named["who"], named["number"], sent_as=str(path), when=when),
                file=file if file.strip(".") else "files",
                serial=int(named["serial"] or 0),
                is_receipt=bool(named["receipt"]),
            )
    return None


def _delivery_of(parts: list[_Part]) -> Delivery:
    with_files = [part for part in parts if not part.is_receipt] or parts[-1:]
    last_attempt = max(part.sender.when for part in with_files)
    in_order = sorted(with_files, key=lambda part: part.serial)
    by_file = {part.file: part for part in in_order if part.sender.when == last_attempt}
    first, *others = by_file.values()
    path = _gathered([first, *others]) if others else first.path
    digest = ""
    with suppress(InputError):  # that is told when it is entered
        digest = content_hash(path)
    return Delivery(path, digest, senders=(first.sender,))


def _gathered(parts: Sequence[_Part]) -> Path:
    """A folder with these under their own names, which lasts until the command ends."""
    home = tempfile.mkdtemp(prefix="arena-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    folder = Path(home, parts[0].sender.who.strip(".") or "files")
    folder.mkdir()
    for part in parts:
        # A part that cannot be read costs only its sender, whose bot is then found to lack it.
        with suppress(InputError), refusing_unreadable(part.path):
            if os.path.isdir(part.path):
                copy_bot(part.path, folder / part.file)
            else:
                check_plain_file(part.path, MAX_BYTES)
                shutil.copy2(part.path, folder / part.file, follow_symlinks=False)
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
