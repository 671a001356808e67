"""What an entrant needs from the ladder's machine: the very Arena that runs there, and what it has installed."""

import base64
import hashlib
import io
import sys
import zipfile
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from arena import __version__
from arena.intake.find_bot import is_never_source
from arena.shipped import PACKAGE, shipped

_DISTRIBUTION = "thousand_arena"
WHEEL = f"{_DISTRIBUTION}-{__version__}-py3-none-any.whl"
_BUILD_OUTPUT = ("node_modules", "target", "build", "bot.bin")  # of a starter that was built in a checkout


@cache
def packages() -> dict[str, str]:
    """By name, the version of each that a bot can import without a requirements.txt."""
    found = [each for each in metadata.distributions() if Path(str(each.locate_file(""))).is_relative_to(sys.prefix)]
    return dict(sorted({each.name.lower(): each.version for each in found if each.name}.items()))


@cache
def wheel() -> bytes:
    """Packed from the installed files, since the server need have neither a checkout nor a tool for building."""
    installed = metadata.distribution(_DISTRIBUTION)
    about = f"{_DISTRIBUTION}-{__version__}.dist-info"
    files = {name: path.read_bytes() for name, path in _shipped_files()}
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{about}/{name}"] = (installed.read_text(name) or "").encode()
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{about}/RECORD"] = "".join([*record, f"{about}/RECORD,,\n"]).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def _shipped_files() -> Iterator[tuple[str, Path]]:
    for prefix, folder in (
        ("arena", PACKAGE),
        *((f"arena/{name}", shipped(name)) for name in ("sample_bots", "protos")),
    ):
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder).parts
            is_output = "starters" in parts and any(part in _BUILD_OUTPUT for part in parts)
            if path.is_file() and not is_output and not any(map(is_never_source, parts)):
                yield "/".join([prefix, *parts]), path


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
