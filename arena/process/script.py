"""Which bots would not notice if the SDK had been loaded before they started."""

import ast
import os
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path

from arena.process.program import Program

_LONGEST_SOURCE = 200_000  # bytes; parsing more would take longer than loading the SDK
_MOST_HOPS = 3  # through the bot's own modules, on the way to its first import of the SDK


@dataclass(frozen=True)
class Script:
    """A Python file that Arena's own Python runs, and that imports the SDK before it does anything."""

    argv: tuple[str, ...]
    import_path: tuple[str, ...]  # what Python puts first on `sys.path` for it
    own_modules: frozenset[str]  # the names that can be imported from there


def script_of(program: Program) -> Script | None:
    """None for any other program. A bot may, for one, put its own copy of the SDK on the path before it imports it."""
    if program.sandbox or program.dials_tcp or program.engine or program.has_own_environment:
        return None
    if not program.runs_python and program.command[0] != sys.executable:
        return None
    argv = program.command[1:]
    folder_is_importable = not os.environ.get("PYTHONSAFEPATH")
    if argv[:1] == ("-P",):
        argv = argv[1:]
        folder_is_importable = False
    if not argv or argv[0].startswith("-") or not argv[0].endswith(".py"):
        return None
    try:
        file = Path(program.directory, argv[0]).resolve()
        import_path = (str(file.parent),) if folder_is_importable else ()
        own_modules = frozenset(name.partition(".")[0] for folder in import_path for name in os.listdir(folder))
        if _imports_sdk_first(file, own_modules, _MOST_HOPS):
            return Script(argv=argv, import_path=import_path, own_modules=own_modules)
    except (OSError, SyntaxError, ValueError, RuntimeError, MemoryError):
        pass  # Python itself will say what is wrong with it
    return None


def _imports_sdk_first(file: Path, own_modules: frozenset[str], hops_left: int) -> bool:
    """Only a docstring and imports of libraries may come before."""
    if not file.is_file() or file.stat().st_size > _LONGEST_SOURCE:
        return False
    with warnings.catch_warnings(action="ignore"):
        statements = ast.parse(file.read_bytes()).body
    for statement in statements:
        match statement:
            case ast.Expr(value=ast.Constant()):
                modules = []
            case ast.Import(names=names):
                modules = [alias.name for alias in names]
            case ast.ImportFrom(module=str(module), level=0):
                modules = [module]
            case _:
                return False
        for module in modules:
            if module.partition(".")[0] in own_modules:
                own_file = file.with_name(f"{module}.py")
                return hops_left > 0 and _imports_sdk_first(own_file, own_modules, hops_left - 1)
            if module == "arena.sdk":
                return True
    return False
