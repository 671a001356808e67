"""Finds the bot in what an author handed in: through wrapper folders, past litter, and to its main file."""

import os
import re
from contextlib import suppress
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path, PurePath

from arena.errors import InputError

MANIFEST = "bot.toml"
ARCHIVES = (".zip", ".tar.gz", ".tgz")
# What archivers and file managers leave behind.
LITTER = ("__MACOSX", "._*", ".DS_Store", "Thumbs.db", "desktop.ini", "*:Zone.Identifier")
# What tools keep in a project's folder.
_TOOLS_OWN = (".git", "__pycache__", ".venv", ".mypy_cache", ".pytest_cache", ".ruff_cache")
# A folder that holds one of these is a tournament, people's tables or a Python environment, not part of the bot.
FOREIGN_MARKERS = ("tournament.lock", ".arena-tables", "pyvenv.cfg")
_USUAL_MAIN_FILES = ("bot.py", "main.py", "__main__.py")
_STARTS_A_BOT = re.compile(rb"(?:(?<![\w.])|sdk\.)run\s*\(")
_IMPORTS_BOT_PY = re.compile(rb"(?:from|import)\s+bot\b")
# The search stays quick in any folder.
_MAX_WRAPPERS = 8
_MAX_FOLDERS_SEARCHED = 200
_MAX_NAMES_READ = 20_000  # in one folder
_MAX_SCRIPTS_READ = 100
_SCRIPT_BYTES_READ = 2**20
_CANDIDATES_NAMED = 10


def is_archive(path: Path) -> bool:
    return suffix_of(path) in ARCHIVES and not os.path.isdir(path)


def suffix_of(path: PurePath) -> str:
    return ".tar.gz" if path.name.lower().endswith(".tar.gz") else path.suffix.lower()


def why_it_cannot_play(path: Path) -> str | None:
    """If it is a kind of file that cannot, or a folder with only such. The words follow "it", and can be published."""
    if not os.path.isdir(path):
        return cannot_play_as(suffix_of(path))
    with suppress(OSError):
        contents = _contents(path)
        if not any(os.path.isdir(each) for each in contents) and not _has_manifest(path):
            reasons = [cannot_play_as(suffix_of(each)) for each in contents]
            return reasons[0] if reasons and all(reasons) else None
    return None


def cannot_play_as(suffix: str) -> str | None:
    if suffix == ".py" or suffix in ARCHIVES:
        return None
    if suffix == ".ipynb":
        return "is a notebook, which cannot play; export it as a script, and send that .py file"
    kind = f"a {suffix} file" if re.fullmatch(r"\.[a-z0-9]{1,4}", suffix) else "a file"
    return f"is {kind} that cannot play; send a .py file, or the bot's folder as a .zip or a .tar.gz"


def is_litter(name: str) -> bool:
    return any(fnmatch(name, pattern) for pattern in LITTER)


def is_never_source(name: str) -> bool:
    return name in _TOOLS_OWN or is_litter(name)


def is_foreign(path: Path) -> bool:
    return _is_real_folder(path) and any(os.path.exists(path / marker) for marker in FOREIGN_MARKERS)


def _is_real_folder(path: Path) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _contents(folder: Path) -> list[Path]:
    with os.scandir(folder) as found:
        names = sorted(each.name for each in islice(found, _MAX_NAMES_READ))
    return [folder / name for name in names if not name.startswith(".") and not is_never_source(name)]


def _scripts_in(folder: Path) -> list[Path]:
    return [path for path in _contents(folder) if path.suffix.lower() == ".py"]


def wheels_in(folder: Path) -> list[Path]:
    """Beside the bot, or in a folder there. Those that Python's tools build of the bot itself do not count."""
    wheels = [*folder.glob("*.whl"), *folder.glob("*/*.whl")]
    return sorted(wheel for wheel in wheels if wheel.parent != folder / "dist" and wheel.is_file())


def known_file(folder: Path, name: str) -> Path:
    """The file that its author meant by `name`, which may not exist. Windows ignores case, and Notepad adds .txt."""
    if os.path.lexists(folder / name) or not os.access(folder, os.R_OK) or not folder.is_dir():
        return folder / name
    meant = [path for path in _contents(folder) if path.name.lower() in (name, f"{name}.txt")]
    if len(meant) > 1:
        raise InputError(f"{folder} holds {_listed(meant, folder)}; keep one, and name it {name}")
    return meant[0] if meant else folder / name


def _has_manifest(folder: Path) -> bool:
    return os.path.lexists(known_file(folder, MANIFEST))


def _holds_a_bot(folder: Path) -> bool:
    return _has_manifest(folder) or os.path.lexists(folder / "bot.py") or bool(_scripts_in(folder))


def bot_root(folder: Path) -> Path:
    """The folder itself, or else the one folder or archive within it that holds the bot. Links are not followed."""
    level = [folder]
    for _ in range(_MAX_WRAPPERS + 1):
        bots = [each for each in level if _holds_a_bot(each)]
        if bots:
            return _the_only(bots, folder)
        contents = [path for each in level for path in _contents(each)]
        level = [path for path in contents if _is_real_folder(path) and not is_foreign(path)][:_MAX_FOLDERS_SEARCHED]
        archives = [path for path in contents if is_archive(path) and not os.path.islink(path)]
        # An archive may lie beside its unpacked copy, which is then the one to take.
        if archives and not any(_holds_a_bot(each) for each in level):
            return _the_only(archives, folder)
    return folder  # reading its manifest will say what it lacks


def _the_only(bots: list[Path], folder: Path) -> Path:
    """A folder of scripts, such as tests/, does not compete with one that is plainly a bot."""
    main_files = (*_USUAL_MAIN_FILES, "Bot.py")
    evident = [bot for bot in bots if _has_manifest(bot) or any(os.path.lexists(bot / name) for name in main_files)]
    candidates = evident or bots
    if len(candidates) > 1:
        raise InputError(f"{folder} holds several bots: {_listed(candidates, folder)}; hand in only one")
    return candidates[0]


def main_file(folder: Path) -> str | None:
    """The name of the Python file to run, where no manifest says. None if there is no such file."""
    scripts = [path for path in _scripts_in(folder) if os.path.isfile(path)]
    usual = [path for path in scripts if path.name.lower() in _USUAL_MAIN_FILES]
    texts = {path: _beginning_of(path) for path in [*usual, *scripts[:_MAX_SCRIPTS_READ]]}
    starters = [path for path, text in texts.items() if _STARTS_A_BOT.search(text)]
    bot_py = folder / "bot.py"
    is_only_imported = bot_py not in starters and any(_IMPORTS_BOT_PY.search(texts[path]) for path in starters)
    if os.path.isfile(bot_py) and not is_only_imported:
        return bot_py.name
    likely = starters or scripts
    candidates = [path for path in likely if path in usual] or likely
    if len(candidates) > 1:
        raise InputError(
            f"{folder} has several files that could be the bot: {_listed(candidates, folder)}; "
            f'name the right one bot.py, or add a {MANIFEST} with run = "python FILE"'
        )
    return candidates[0].name if candidates else None


def _beginning_of(script: Path) -> bytes:
    with script.open("rb") as file:
        return file.read(_SCRIPT_BYTES_READ)


def _listed(paths: list[Path], folder: Path) -> str:
    names = [str(path.relative_to(folder)) for path in paths[:_CANDIDATES_NAMED]]
    if len(paths) > _CANDIDATES_NAMED:
        names.append(f"and {len(paths) - _CANDIDATES_NAMED:,} more")
    return ", ".join(names)
