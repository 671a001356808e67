"""Messages and progress on standard error: a bar on a terminal, plain lines in a log."""

import contextlib
import sys
import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn

from arena import progress as events
from arena.text import duration, printable

_LINE_EVERY_S = 5.0  # at first; then a tenth of the time so far, so that a night's log stays short


def say(message: str, end: str = "\n") -> None:
    with contextlib.suppress(OSError):  # a closed terminal or a full disk must not cost a result
        print(printable(message), end=end, file=sys.stderr, flush=True)


def show_bot_progress(progress: events.Progress) -> None:
    match progress:
        case events.BotPrinted(text):
            say(text, end="")
        case events.Connected(address):
            say(f"Connected to {address}.")
        case events.Restarting(detail):
            say(f"Restarting the bot: it {detail}.")
        case events.Redialling(address, tls, patience_s):
            hint = "" if tls else " (if it uses TLS, give --ca or --tls)"
            say(f"No referee answers at {address}{hint}; trying for {duration(patience_s)}.")


class Reporter:
    def __init__(self) -> None:
        self._console = Console(stderr=True)
        columns = (BarColumn(bar_width=20), TextColumn("{task.description}", markup=False))
        self._bar = Progress(*columns, console=self._console, transient=True, auto_refresh=False, redirect_stdout=False)
        self._task: TaskID | None = None
        self._began, self._first, self._told = 0.0, -1, 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        if self._task is not None:
            self._bar.stop()

    def say(self, message: str) -> None:
        say(message)

    def advance(self, stored: int, planned: int, remark: str) -> None:
        now = time.monotonic()
        if self._first < 0:
            self._began, self._first, self._told = now, stored, now
        line = f"{stored:,}/{planned:,} matches"
        if remark:
            line += f", {remark}"
        elif self._first < stored < planned:
            left = (planned - stored) * (now - self._began) / (stored - self._first)
            line += f", about {duration(max(1, round(left)))} left"
        if sys.stderr.isatty():
            if self._task is None:
                self._task = self._bar.add_task("")
                self._bar.start()
            self._bar.update(self._task, description=printable(line), completed=stored, total=planned, refresh=True)
        elif now - self._told > max(_LINE_EVERY_S, (now - self._began) / 10) or self._first < stored == planned:
            self._told, self._first = now, stored if stored == planned else self._first
            self.say(line)
