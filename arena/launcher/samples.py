"""The sample bots and other files that ship with Arena."""

import ast
from importlib.util import find_spec
from pathlib import Path

from arena.errors import InputError, suggest

PACKAGE = Path(__file__).resolve().parents[1]
# For each sample, weakest first: the optional extra that it needs, and a module that shows the extra is there.
SAMPLES: dict[str, tuple[str, str] | None] = {
    **dict.fromkeys(["random", "bold", "cautious", "greedy", "counter"]),
    "search": ("search", "numba"),
}
DEFAULT_SAMPLES = [name for name, extra in SAMPLES.items() if extra is None]


def shipped(folder: str) -> Path:
    """A wheel carries these folders inside the package; a checkout has them beside it."""
    return PACKAGE / folder if (PACKAGE / folder).is_dir() else PACKAGE.parent / folder


def sample_folder(name: str) -> Path:
    if name not in SAMPLES:
        raise InputError(f"there is no sample bot {name!r}; {suggest(name, SAMPLES)}")
    return shipped("sample_bots") / name


def missing_extra(name: str) -> str | None:
    extra = SAMPLES[name]
    return extra[0] if extra and not find_spec(extra[1]) else None


def summary(name: str) -> str:
    source = (sample_folder(name) / "bot.py").read_text(encoding="utf-8")
    return (ast.get_docstring(ast.parse(source)) or "").partition("\n")[0]
