"""A bot's log file, which is capped and keeps the end."""

from pathlib import Path

LOG_CAP = 2**20  # bytes


def append_log(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    added = text.encode()
    old_size = path.stat().st_size if path.exists() else 0
    if old_size + len(added) <= LOG_CAP:
        with path.open("ab") as file:
            file.write(added)
        return
    old = path.read_bytes() if old_size else b""
    kept = (old + added)[-LOG_CAP // 2 :]  # only half, so that the next line does not cut it again
    whole_characters = kept.decode(errors="ignore").encode()
    path.write_bytes(b"[earlier output was cut]\n" + whole_characters)
