"""Links from the terminal to a position in a replay."""

from pathlib import Path
from urllib.parse import quote

from arena.system.current import SYSTEM

_SITE = "http://127.0.0.1:8000"  # where `arena serve` listens by default


def replay_link(slug: str, match: str, *, deal: int, move: int, seat: int | None = None, review: str = "") -> str:
    page = f"{_SITE}/t/{quote(slug, safe='')}/match-{match}.html" + (f"?review={review}" if review else "")
    return f"{page}#deal={deal}&move={move}" + ("" if seat is None else f"&seat={seat}")


def serving_advice(folder: Path) -> str:
    return f"For the links, first run: arena serve {SYSTEM.join_command([str(folder)])}"
