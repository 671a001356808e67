"""Passes on what a bot prints, for an author who is watching."""

from arena.progress import BotPrinted, Report
from arena.referee.links.observer import BotObserver


class OutputReporter(BotObserver):
    def __init__(self, report: Report) -> None:
        self._report = report

    def bot_printed(self, text: str) -> None:
        self._report(BotPrinted(text))
