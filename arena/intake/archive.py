"""Unpacks a stranger's zip archive: within its folder, and only after its names and sizes have passed."""

import io
import lzma
import os
import stat
import struct
import sys
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from arena.errors import InputError
from arena.intake.find_bot import FOREIGN_MARKERS, is_never_source
from arena.intake.tree import MAX_DEPTH, check_plain_file

_MAX_INDEX_BYTES = 32 * 2**20  # of the archive's list of members, which zipfile holds in memory ten times over
_CHUNK_BYTES = 2**20
# zipfile bounds what one read yields only for deflate. In bzip2, 64 bytes can stand for 100 MB.
_ZSTANDARD = 93  # a method that Python knows from 3.14 on
_CHUNK_BYTES_BY_METHOD = {zipfile.ZIP_BZIP2: 64, zipfile.ZIP_LZMA: 4096, _ZSTANDARD: 1024}
_MAX_LINK_BYTES = 4096
_ENCRYPTED = 0x1  # flags of a member
_NAME_IS_UTF8 = 0x800
_UNICODE_PATH = 0x7075  # a kind of extra field (APPNOTE.TXT, 4.6.9)
_FIELD_HEAD = struct.Struct("<HH")  # an extra field's kind and size
_DAMAGE: tuple[type[Exception], ...] = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    ValueError,
    OverflowError,
)
if sys.version_info >= (3, 14):
    from compression.zstd import ZstdError

    _DAMAGE += (ZstdError,)


@dataclass(frozen=True)
class _Member:
    info: zipfile.ZipInfo
    path: PurePosixPath
    is_folder: bool

    @property
    def mode(self) -> int:
        """Zero unless a Unix system made the archive."""
        return self.info.external_attr >> 16

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)


class _BoundedReads(io.BufferedReader):
    """zipfile reads the list of members in one call, before any limit could be applied to it."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > _MAX_INDEX_BYTES:
            raise InputError(f"its list of files is over the limit of {_MAX_INDEX_BYTES // 2**20} MiB")
        return super().read(size)


def unpack(archive: Path, folder: Path, *, max_files: int, max_bytes: int) -> None:
    """`folder` must be new. Litter and Python environments are left out, and do not count towards the limits."""
    check_plain_file(archive, max_bytes)
    try:
        with _BoundedReads(io.FileIO(archive)) as file, zipfile.ZipFile(file) as opened:
            members = _without_litter([_member(info) for info in opened.infolist()])
            _check_limits(members, max_files=max_files, max_bytes=max_bytes)
            _write(opened, members, folder)
    except InputError as error:
        raise InputError(f"{archive}: {error}") from None
    except RuntimeError as error:  # which is how zipfile refuses a method that it does not know
        raise InputError(f"{archive} cannot be unpacked: {error}; zip it again with the usual settings") from None
    except _DAMAGE as error:
        raise InputError(f"{archive} is damaged, or is not a zip archive: {error!s:.200}") from None


def _member(info: zipfile.ZipInfo) -> _Member:
    name = unicodedata.normalize("NFC", _name_of(info)).replace("\\", "/")  # PowerShell 5 writes \ between folders
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise InputError(f"{name!r:.200} would lie outside the bot's folder")
    if len(path.parts) > MAX_DEPTH:
        raise InputError(f"its folders are nested more than {MAX_DEPTH} deep")
    if info.flag_bits & _ENCRYPTED:
        raise InputError("it has a password; zip it again without one")
    return _Member(info, path, is_folder=name.endswith("/") or not path.parts)


def _name_of(info: zipfile.ZipInfo) -> str:
    """The same under every Python. Only from 3.12 on does `filename` follow the Unicode path field."""
    written, _, _ = info.orig_filename.partition("\0")
    if info.flag_bits & _NAME_IS_UTF8:
        return written
    own_bytes = written.encode("cp437")
    return _unicode_path(info.extra, own_bytes) or os.fsdecode(own_bytes)  # as unzip takes them; macOS sets no flag


def _unicode_path(extra: bytes, own_bytes: bytes) -> str | None:
    """WinRAR and others put a name's UTF-8 there, after a version and the checksum of the name that it stands for."""
    wanted_start = struct.pack("<BL", 1, zlib.crc32(own_bytes))
    while len(extra) >= _FIELD_HEAD.size:
        kind, size = _FIELD_HEAD.unpack_from(extra)
        end = _FIELD_HEAD.size + size
        content = extra[_FIELD_HEAD.size : end]
        if kind == _UNICODE_PATH and content.startswith(wanted_start):
            return content.removeprefix(wanted_start).decode()
        extra = extra[end:]
    return None


def _without_litter(members: list[_Member]) -> list[_Member]:
    foreign = {each.path.parent for each in members if each.path.name in FOREIGN_MARKERS and len(each.path.parts) > 1}
    names = {name for each in members for name in each.path.parts}
    unwanted = {name for name in names if is_never_source(name)}
    return [each for each in members if unwanted.isdisjoint(each.path.parts) and foreign.isdisjoint(each.path.parents)]


def _check_limits(members: list[_Member], *, max_files: int, max_bytes: int) -> None:
    """The stated sizes can be trusted, since zipfile yields no more of a member than it states."""
    files = [each for each in members if not each.is_folder]
    too_many = InputError(f"it is over the limit of {max_files:,} files or folders")
    if len(files) > max_files:
        raise too_many
    folders = {each.path for each in members if each.is_folder}
    for each in members:
        folders.update(each.path.parents[:-1])
        if len(folders) > max_files:
            raise too_many
    if sum(each.info.file_size for each in files) > max_bytes:
        raise InputError(f"unpacked, it is over the limit of {max_bytes // 2**20:,} MiB")


def _write(archive: zipfile.ZipFile, members: list[_Member], folder: Path) -> None:
    """Folders come first and links last, so that nothing can be written through a link."""
    folder.mkdir()
    for member in members:
        place = folder / member.path
        (place if member.is_folder else place.parent).mkdir(parents=True, exist_ok=True)
    for member in members:
        if not member.is_folder and not member.is_link:
            _write_file(archive, member, folder / member.path)
    for member in members:
        if member.is_link:
            if member.info.file_size > _MAX_LINK_BYTES:
                raise InputError(f"the link {str(member.path)!r:.200} is too long")
            target = b"".join(_chunks_of(archive, member))
            (folder / member.path).symlink_to(os.fsdecode(target))


def _write_file(archive: zipfile.ZipFile, member: _Member, place: Path) -> None:
    with place.open("wb") as file:
        file.writelines(_chunks_of(archive, member))
    place.chmod(0o755 if member.mode & stat.S_IXUSR else 0o644)


def _chunks_of(archive: zipfile.ZipFile, member: _Member) -> Iterator[bytes]:
    chunk_bytes = _CHUNK_BYTES_BY_METHOD.get(member.info.compress_type, _CHUNK_BYTES)
    with archive.open(member.info) as content:
        assert isinstance(content, zipfile.ZipExtFile)
        content.MIN_READ_SIZE = chunk_bytes
        while chunk := content.read1(chunk_bytes):
            yield chunk
