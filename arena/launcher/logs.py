"""A bot's log file, which is capped and keeps the end."""

from pathlib import Path

LOG_CAP = 2**20  # bytes


def append_log(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    data = text.encode()
    if (path.stat().st_size if path.exists() else 0) + len(data) <= LOG_CAP:
        with path.open("ab") as file:
            file.write(data)
    else:
        end = ((path.read_bytes() if path.exists() else b"") + data)[-LOG_CAP // 2 :]
        path.write_bytes(b"[earlier output was cut]\n" + end.decode(errors="ignore").encode())
