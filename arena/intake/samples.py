"""The sample bots and other files that ship with Arena."""

import ast
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from arena.errors import InputError, suggest
from arena.shipped import shipped


@dataclass(frozen=True)
class Extra:
    """One of Arena's optional extras."""

    name: str
    module: str  # can be imported if the extra is installed


# Weakest first, each with the extra that it needs.
SAMPLES: dict[str, Extra | None] = {
    "random": None,
    "bold": None,
    "cautious": None,
    "greedy": None,
    "counter": None,
    "sampler": Extra("engine", module="numba"),
    "search": Extra("search", module="numba"),
}
DEFAULT_SAMPLES = [name for name, extra in SAMPLES.items() if extra is None]


def sample_folder(name: str) -> Path:
    if name not in SAMPLES:
        raise InputError(f"there is no sample bot {name!r}; {suggest(name, SAMPLES)}")
    return shipped("sample_bots") / name


def missing_extra(name: str) -> str | None:
    extra = SAMPLES[name]
    if extra and not find_spec(extra.module):
        return extra.name
    return None


def summary(name: str) -> str:
    source = (sample_folder(name) / "bot.py").read_text(encoding="utf-8")
    docstring = ast.get_docstring(ast.parse(source)) or ""
    first_line, _, _rest = docstring.partition("\n")
    return first_line
