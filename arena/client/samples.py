"""Bots' classes from their files, the samples' above all, for play in one process."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

from arena.client.bot import Bot
from arena.client.responder import catching_run
from arena.shipped import shipped

_RUN_CALL = re.compile(rb"^[^#\n]*\brun\(\s*(\w+)\s*\)", re.MULTILINE)


def sample_bot(name: str) -> type[Bot]:
    """The class of the sample with this name, such as "counter"."""
    names = _sample_names()
    if name.strip().lower() not in names:
        raise ValueError(f"there is no sample bot {name!r}; use one of {', '.join(names)}")
    return _load(name.strip().lower())


@dataclass(frozen=True)
class _FromFile:
    """Makes bots of the class in a file. It is pickled as the file's path, so that another process can too."""

    file: Path

    def __call__(self) -> Bot:
        return _class_in(self.file)()


def bot_named(name: str | os.PathLike[str]) -> Callable[[], Bot]:
    """A sample, or a Python bot's file. Its code runs in this process."""
    path = Path(name)
    is_a_path = not isinstance(name, str) or path.suffix == ".py" or name != path.name
    if not is_a_path and (name.strip().lower() in _sample_names() or not path.exists()):  # type: ignore[union-attr]
        return sample_bot(str(name))
    file = path.absolute()
    _class_in(file)  # so that a mistake is told now
    return _FromFile(file)


def _sample_names() -> list[str]:
    return sorted(file.parent.name for file in shipped("sample_bots").glob("*/bot.py"))


def __getattr__(class_name: str) -> type[Bot]:
    """This is where pickle looks for a sample's class, also in another process."""
    try:
        return sample_bot(class_name)
    except ValueError:
        raise AttributeError(class_name) from None


@cache
def _load(name: str) -> type[Bot]:
    try:
        bot_class = _class_in(shipped("sample_bots") / name / "bot.py")
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"{error}; in Arena's folder, run: pip install '.[engine]'") from None
    bot_class.__module__ = __name__
    bot_class.__qualname__ = name.title()
    return bot_class


@cache
def _class_in(file: Path) -> type[Bot]:
    """The one that the file runs, or would run as a program, or else the only one that it defines."""
    source = file.read_bytes()
    module = ModuleType(f"arena_bot_{len(sys.modules)}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    with _own_imports(file.parent), catching_run() as was_run:
        exec(compile(source, file, "exec"), vars(module))
    bots = {name: each for name, each in vars(module).items() if isinstance(each, type) and issubclass(each, Bot)}
    would_run = [bots[name] for name in map(bytes.decode, _RUN_CALL.findall(source)) if name in bots]
    defined = [each for each in bots.values() if each.__module__ == module.__name__]
    classes = set(was_run or would_run or defined)
    if len(classes) != 1:
        found = "several subclasses" if classes else "no subclass"
        raise ValueError(f"{file} has {found} of Bot; end it with run(TheBot), or give the class itself")
    return classes.pop()


@contextmanager
def _own_imports(folder: Path) -> Iterator[None]:
    """An author who tunes a copy of a sample has modules of the same names, and neither must get the other's."""
    names = [file.stem for file in folder.glob("*.py") if file.stem not in sys.stdlib_module_names]
    authors = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in names:
            sys.modules.pop(name, None)
        sys.modules.update(authors)
