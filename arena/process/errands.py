"""Has work done on the side: in a thread, or in a `Child` that calls the functions which it is sent."""

import os
import threading
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

from arena.errors import ArenaError
from arena.process.child import Child, Parent

Arguments = ParamSpec("Arguments")
Outcome = TypeVar("Outcome")


class ChildDied(ArenaError):
    """It ended in the middle of an errand."""


def in_the_background(work: Callable[[], Outcome]) -> Future[Outcome]:
    outcome: Future[Outcome] = Future()

    def do_work() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=do_work, daemon=True).start()  # an executor's would keep a stopped run from ending
    return outcome


class Errands(Child):
    """It runs one errand at a time. The functions, their arguments and their outcomes must be picklable."""

    def __init__(self, title: str, variables: Mapping[str, str] | None = None) -> None:
        super().__init__("arena.process.errands", title, variables)

    def call(
        self, function: Callable[Arguments, Outcome], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Outcome:
        """Returns what the function returns there, or raises what it raises."""
        self.send((partial(function, *args, **kwargs), True))
        for outcome, error in self.messages():
            if error:
                raise error
            return outcome  # type: ignore[no-any-return]
        self.close()
        raise ChildDied(f"its process {self.last_words}")

    def tell(self, function: Callable[[], object]) -> None:
        """Has the function called at once, also during an errand, and waits for nothing."""
        self.send((function, False))


def _take_orders(parent: Parent, errands: SimpleQueue[Callable[[], Any]]) -> None:
    try:
        for function, is_an_errand in parent.messages():
            if is_an_errand:
                errands.put(function)
            else:
                function()
    except Exception:
        traceback.print_exc()
    os._exit(0)  # builds and bots end with this process


def _serve() -> None:
    parent = Parent()
    errands: SimpleQueue[Callable[[], Any]] = SimpleQueue()
    threading.Thread(target=_take_orders, args=[parent, errands], daemon=True).start()
    while True:
        errand = errands.get()
        try:
            parent.send((errand(), None))
        except Exception as error:
            error.add_note(traceback.format_exc())  # a traceback does not pickle
            parent.send((None, error))


if __name__ == "__main__":
    _serve()
