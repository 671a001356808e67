"""The sample bots' classes, for play in one process."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType

from arena.client.bot import Bot
from arena.shipped import shipped


def sample_bot(name: str) -> type[Bot]:
    """The class of the sample with this name, such as "counter"."""
    names = sorted(file.parent.name for file in shipped("sample_bots").glob("*/bot.py"))
    if name.strip().lower() not in names:
        raise ValueError(f"there is no sample bot {name!r}; use one of {', '.join(names)}")
    return _load(name.strip().lower())


def __getattr__(class_name: str) -> type[Bot]:
    """This is where pickle looks for a sample's class, also in another process."""
    try:
        return sample_bot(class_name)
    except ValueError:
        raise AttributeError(class_name) from None


@cache
def _load(name: str) -> type[Bot]:
    file = shipped("sample_bots") / name / "bot.py"
    module = ModuleType(f"arena_sample_{name}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    with _own_imports(file.parent):
        try:
            exec(compile(file.read_bytes(), file, "exec"), vars(module))
        except ModuleNotFoundError as error:
            raise ModuleNotFoundError(f"{error}; in Arena's folder, run: pip install '.[{name}]'") from None
        if warm_up := vars(module).get("warm_up"):  # numba loads compiled code by the names of its modules
            warm_up()
    (bot_class,) = [each for each in vars(module).values() if _is_bot_of(each, module)]
    bot_class.__module__ = __name__
    bot_class.__qualname__ = name.title()
    found: type[Bot] = bot_class
    return found


def _is_bot_of(value: object, module: ModuleType) -> bool:
    return isinstance(value, type) and issubclass(value, Bot) and value.__module__ == module.__name__


@contextmanager
def _own_imports(folder: Path) -> Iterator[None]:
    """An author who tunes a copy of a sample has modules of the same names, and neither must get the other's."""
    names = [file.stem for file in folder.glob("*.py")]
    authors = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in names:
            sys.modules.pop(name, None)
        sys.modules.update(authors)
