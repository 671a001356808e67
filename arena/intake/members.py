"""Lists what a stranger's .zip or .tar.gz holds, in one form for both, and without reading too much of it."""

import gzip
import io
import lzma
import os
import stat
import struct
import sys
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from arena.errors import InputError
from arena.intake.find_bot import is_litter
from arena.intake.tree import MAX_DEPTH
from arena.system.current import SYSTEM

_MAX_INDEX_BYTES = 32 * 2**20  # of the archive's list of members, which zipfile holds in memory ten times over
_CHUNK_BYTES = 2**20
# zipfile bounds what one read yields only for deflate. In bzip2, 64 bytes can stand for 100 MB.
_ZSTANDARD = 93  # a method that Python knows from 3.14 on
_CHUNK_BYTES_BY_METHOD = {zipfile.ZIP_BZIP2: 64, zipfile.ZIP_LZMA: 4096, _ZSTANDARD: 1024}
_LITTER_MULTIPLE = 2  # litter does not count towards a limit, but a .tar.gz must be read through it
_ENCRYPTED = 0x1  # flags of a member
_NAME_IS_UTF8 = 0x800
_UNICODE_PATH = 0x7075  # a kind of extra field (APPNOTE.TXT, 4.6.9)
_FIELD_HEAD = struct.Struct("<HH")  # an extra field's kind and size
DAMAGE: tuple[type[Exception], ...] = (
    zipfile.BadZipFile,
    tarfile.TarError,
    gzip.BadGzipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    ValueError,
    OverflowError,
)
if sys.version_info >= (3, 14):
    from compression.zstd import ZstdError

    DAMAGE += (ZstdError,)


@dataclass(frozen=True)
class Member:
    path: PurePosixPath
    is_folder: bool
    mode: int  # zero unless a Unix system made the archive
    size: int  # its `chunks` yield no more
    chunks: Callable[[], Iterator[bytes]]

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)


class _BoundedReads(io.BufferedReader):
    """A list of members, or a long name, is read in one call, before any limit could be applied to it."""

    def read(self, size: int | None = -1, /) -> bytes:
        _check_index(size or 0)
        return super().read(size)


def _check_index(size: int) -> None:
    if size > _MAX_INDEX_BYTES:
        raise InputError(f"its list of files is over the limit of {_MAX_INDEX_BYTES // 2**20} MiB")


def too_large(max_bytes: int) -> InputError:
    return InputError(f"unpacked, it is over the limit of {max_bytes // 2**20:,} MiB")


@contextmanager
def members_of(archive: Path, max_bytes: int) -> Iterator[list[Member]]:
    """They can be read within the block."""
    if archive.suffix.lower() == ".zip":
        with _BoundedReads(io.FileIO(archive)) as file, zipfile.ZipFile(file) as zipped:
            yield [_zip_member(zipped, info) for info in zipped.infolist()]
    else:
        unzipped = gzip.GzipFile(archive)
        with _BoundedReads(unzipped) as file, tarfile.open(fileobj=file, mode="r:") as tarred:
            yield list(_tar_members(tarred, max_bytes))


def _checked_path(name: str) -> PurePosixPath:
    path = PurePosixPath(unicodedata.normalize("NFC", name))
    if path.is_absolute() or ".." in path.parts:
        raise InputError(f"{name!r:.200} would lie outside the bot's folder")
    if not all(SYSTEM.can_name(part) or is_litter(part) for part in path.parts):
        raise InputError(f"{SYSTEM.name} cannot have a file named {name!r:.200}; rename it")
    if len(path.parts) > MAX_DEPTH:
        raise InputError(f"its folders are nested more than {MAX_DEPTH} deep")
    return path


def _tar_members(archive: tarfile.TarFile, max_bytes: int) -> Iterator[Member]:
    content_bytes = 0
    for info in archive:
        _check_index(info.offset_data - content_bytes)
        content_bytes += abs(info.size)
        if content_bytes > _LITTER_MULTIPLE * max_bytes:
            raise too_large(max_bytes)
        mode = stat.S_IFLNK if info.issym() else stat.S_IMODE(info.mode)
        size = len(info.linkname) if info.issym() else abs(info.size)
        yield Member(_checked_path(info.name), info.isdir(), mode, size, chunks=partial(_tar_chunks, archive, info))


def _tar_chunks(archive: tarfile.TarFile, info: tarfile.TarInfo) -> Iterator[bytes]:
    if info.issym():
        yield os.fsencode(info.linkname)
        return
    content = archive.extractfile(info) if info.isreg() else None
    if content is None:
        raise InputError(f"{info.name!r:.200} is a hard link or a device, and no plain file; send a .zip instead")
    while chunk := content.read(_CHUNK_BYTES):
        yield chunk


def _zip_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Member:
    name = _name_of(info).replace("\\", "/")  # PowerShell 5 writes \ between folders
    path = _checked_path(name)
    if info.flag_bits & _ENCRYPTED:
        raise InputError("it has a password; zip it again without one")
    return Member(
        path,
        is_folder=name.endswith("/") or not path.parts,
        mode=info.external_attr >> 16,
        size=info.file_size,
        chunks=partial(_zip_chunks, archive, info),
    )


def _name_of(info: zipfile.ZipInfo) -> str:
    """The same under every Python. Only from 3.12 on does `filename` follow the Unicode path field."""
    written, _, _ = info.orig_filename.partition("\0")
    if info.flag_bits & _NAME_IS_UTF8:
        return written
    own_bytes = written.encode("cp437")
    return _unicode_path(info.extra, own_bytes) or own_bytes.decode(errors="surrogateescape")  # macOS sets no flag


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


def _zip_chunks(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    chunk_bytes = _CHUNK_BYTES_BY_METHOD.get(info.compress_type, _CHUNK_BYTES)
    with archive.open(info) as content:
        assert isinstance(content, zipfile.ZipExtFile)
        content.MIN_READ_SIZE = chunk_bytes
        while chunk := content.read1(chunk_bytes):
            yield chunk
