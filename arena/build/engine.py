"""A bot that uses the compiled engine gets it ready made, since compiling would not fit in its start."""

import logging
import re
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from arena.build.steps import run_step
from arena.engine.cache import COMPILING, ready_mark
from arena.process.program import Program
from arena.sandbox import identity

log = logging.getLogger(__name__)

_CALLS = rb"\b(playouts|solve)\b"
_USES_IT = re.compile(
    b"|".join(
        [
            rb"from\s+arena\.sdk\s+import\s*(\([^)]{0,2000}|[^\n]{0,2000})" + _CALLS,
            rb"\bsdk\." + _CALLS,
            rb"\barena\.engine\b",
            rb"""sample_bot\(["'](sampler|search)""",
        ]
    )
)
_IMPORTS_ALL = re.compile(rb"from\s+arena\.sdk\s+import\s*\*|import\s+arena\.sdk\s+as\b")
_LONGEST_READ = 200_000  # bytes of a file
_MOST_FILES = 500


def with_engine(program: Program, source: Path) -> Program:
    """`source` is the bot's file or folder."""
    if not program.runs_python or not find_spec("numba") or not _uses_the_engine(source):
        return program
    place = ready_mark().parent.resolve()
    if not ready_mark().exists():
        log.warning(COMPILING)
        compiler = (sys.executable, "-P", "-m", "arena.engine.ready")
        run_step(Program(compiler, directory=sys.prefix), "compiling Arena's engine")
    if program.sandbox:
        identity.let_read(place)
    return replace(program, engine=str(place))


def _uses_the_engine(source: Path) -> bool:
    files = [source] if source.is_file() else [*source.glob("*.py"), *source.glob("*/*.py"), *source.glob("*/*/*.py")]
    for file in filter(Path.is_file, files[:_MOST_FILES]):
        with file.open("rb") as opened:
            text = opened.read(_LONGEST_READ)
        if _USES_IT.search(text) or (_IMPORTS_ALL.search(text) and re.search(_CALLS, text)):
            return True
    return False
