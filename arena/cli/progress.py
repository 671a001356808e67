"""Messages and progress on standard error: a bar on a terminal, plain lines in a log."""

import contextlib
import sys
import time
from collections import Counter
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, TaskID, TextColumn
from rich.progress import Progress as ProgressBar

from arena.cli.wording import goal_in_words, in_words, shares_in_words
from arena.progress import Advanced, BotPrinted, Forfeited, LostItsState, Progress, TimeLeft
from arena.text import duration, printable

_LINE_EVERY_S = 5.0  # at first; then a tenth of the time so far, so that a night's log stays short
_SLOW_DECISION_S = 0.005  # quicker bots are not worth naming
_FORFEITS_TOLD = 3  # for each bot; the rest are counted in the ranking


def say(message: str, end: str = "\n") -> None:
    with contextlib.suppress(OSError):  # a closed terminal or a full disk must not cost a result
        print(printable(message), end=end, file=sys.stderr, flush=True)


class Reporter:
    """A `Report` that tells the user. Use it in a `with` block if matches are played, so that the bar is cleared."""

    def __init__(self) -> None:
        self._forfeits: Counter[str] = Counter()
        self._restarted: set[str] = set()
        self._meter = _Bar() if sys.stderr.isatty() else _Lines()
        self._began_at = 0.0
        self._stored_at_first: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._meter.close()

    def __call__(self, event: Progress) -> None:
        match event:
            case Advanced():
                self._meter.show(self._line_for(event), event)
            case Forfeited():
                self._tell_forfeit(event)
            case LostItsState(bot):
                if bot not in self._restarted:
                    self._restarted.add(bot)
                    say(in_words(event))
            case BotPrinted(text):
                say(text, end="")
            case _:
                say(in_words(event))

    def _tell_forfeit(self, event: Forfeited) -> None:
        self._forfeits[event.bot] += 1
        if self._forfeits[event.bot] < _FORFEITS_TOLD:
            say(in_words(event))
        elif self._forfeits[event.bot] == _FORFEITS_TOLD:
            say(f"{in_words(event)} Its further forfeits are only counted.")

    def _line_for(self, event: Advanced) -> str:
        if self._stored_at_first is None:
            self._began_at = time.monotonic()
            self._stored_at_first = event.stored
        out_of = "" if isinstance(event.goal, TimeLeft) else f"/{event.planned:,}"
        line = f"{event.stored:,}{out_of} matches"
        played = event.stored - self._stored_at_first
        if event.goal:
            line += f", {goal_in_words(event.goal)}"
        elif played and event.stored < event.planned:
            seconds_a_match = (time.monotonic() - self._began_at) / played
            seconds_left = round((event.planned - event.stored) * seconds_a_match)
            line += f", about {duration(max(1, seconds_left))} left"
        if slow := [each for each in event.slowest if each.decision_s > _SLOW_DECISION_S]:
            line += f"; slowest: {shares_in_words(slow)}"
        return line


class _Bar:
    def __init__(self) -> None:
        self._bar = ProgressBar(
            BarColumn(bar_width=20),
            TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
        )
        self._task: TaskID | None = None

    def show(self, line: str, event: Advanced) -> None:
        if self._task is None:
            self._task = self._bar.add_task("")
            self._bar.start()
        description = printable(line)
        self._bar.update(self._task, description=description, completed=event.stored, total=event.planned, refresh=True)

    def close(self) -> None:
        if self._task is not None:
            self._bar.stop()


class _Lines:
    def __init__(self) -> None:
        self._began_at = self._told_at = time.monotonic()
        self._stored_when_told = 0

    def show(self, line: str, event: Advanced) -> None:
        now = time.monotonic()
        is_due = now - self._told_at > max(_LINE_EVERY_S, (now - self._began_at) / 10)
        has_just_finished = self._stored_when_told < event.stored == event.planned
        if is_due or has_just_finished:
            self._told_at = now
            self._stored_when_told = event.stored
            say(line)

    def close(self) -> None:
        """Lines need no clearing."""
