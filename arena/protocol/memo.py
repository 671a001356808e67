"""A cache for the hottest paths: a hit is one dictionary look-up, with none of `lru_cache`'s book-keeping."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")
_MOST = 4096  # entries; a memo that is full starts again


class Memo(dict[Any, T], Generic[T]):
    """`memo[key]` is `compute(key)`, worked out once."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> T:
        if len(self) >= _MOST:
            self.clear()
        self[key] = value = self._compute(key)
        return value
