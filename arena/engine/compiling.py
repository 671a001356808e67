"""The two ways to compile a function: `inner` for one that only compiled code calls, and `entry` for the rest."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from arena.engine.cache import place_for

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # a row of a structured array. Compiled code passes it by address, and reads its fields by name.

_LINE_OF_CACHE = 64  # bytes
_OPTIONS = {"nogil": True, "error_model": "numpy"}


class Locator:
    """Tells numba where an entry's code is kept. Unlike numba's own, it can read a folder that it cannot write to."""

    def __init__(self, file: str) -> None:
        self._place = place_for(Path(file).parent)

    @classmethod
    def from_function(cls, _function: object, file: str) -> "Locator":
        return cls(file)

    def get_cache_path(self) -> str:
        return str(self._place)

    def ensure_cache_path(self) -> None:
        self._place.mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> int:
        return 0  # the place's name has it

    def get_disambiguator(self) -> str:
        return "0"


def inner(function: Function) -> Function:
    return cast(Function, numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function))


def entry(function: Function) -> Function:
    others = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{Locator.__name__}"
    try:
        return cast(Function, numba.njit(cache=True, no_cfunc_wrapper=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = others


@intrinsic  # type: ignore[untyped-decorator]
def blank(_typing: Any, dtype: Any) -> Any:
    """A record of zeros, which lasts until the function that asks for it returns.

    `np.zeros(1, dtype)[0]` would not do: numba frees an array as soon as only a record of it is in use.
    """

    def on_the_stack(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        room = cgutils.alloca_once(builder, context.get_data_type(dtype.dtype))
        room.align = _LINE_OF_CACHE
        cgutils.memset(builder, room, context.get_constant(types.intp, dtype.dtype.size), 0)
        return room

    return dtype.dtype(dtype), on_the_stack


@intrinsic  # type: ignore[untyped-decorator]
def copy_into(_typing: Any, copy: Any, original: Any) -> Any:
    """Of two records."""

    def byte_for_byte(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        cgutils.raw_memcpy(builder, *values, context.get_constant(types.intp, original.size), 1)
        return context.get_dummy_value()

    return types.none(copy, original), byte_for_byte
