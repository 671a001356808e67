"""How each key under [rules], [clock] and [listen] is read."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from arena.errors import InputError
from arena.game.rules import PRESETS, SWITCHES, Rules, allowed_values, check_switch
from arena.protocol import MAX_DECISIONS
from arena.settings import values

Reader = Callable[[Any], Any]  # from what was typed to a value; it raises InputError


def _switch(name: str, typed: object) -> object:
    if isinstance(getattr(Rules(), name), bool):
        return values.boolean(typed)
    allowed = allowed_values(name)
    if isinstance(allowed, range):
        return values.whole(typed, least=allowed[0], most=allowed[-1])
    number = values.whole(typed, least=0, most=10**9)
    try:
        check_switch(name, number)
    except ValueError as error:
        raise InputError(str(error).removeprefix(f"{name} ")) from None  # the message is given under its key
    return number


def _path(typed: object) -> str:
    return os.path.abspath(values.text(typed))


RULES: Mapping[str, Reader] = {
    "preset": partial(values.choice, choices=PRESETS),
    **{name: partial(_switch, name) for name in SWITCHES},
}
CLOCK: Mapping[str, Reader] = {
    "move": values.seconds,
    "start": values.seconds,
    "claim": values.seconds,
    "grace": values.seconds,
    "absence": values.seconds,
    "frame": partial(values.whole, least=1, most=MAX_DECISIONS),
}
LISTEN: Mapping[str, Reader] = {
    "address": values.address,
    "certificate": _path,
    "key": _path,
    "insecure": values.boolean,
}
SECTIONS = {"rules": RULES, "clock": CLOCK, "listen": LISTEN}
