"""`arena --verbose`: the debug log."""

import logging

from arena.text import printable


class _PlainText(logging.Formatter):
    """A line may quote a bot, which must not be able to steer the terminal."""

    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_PlainText("%(asctime)s.%(msecs)03d [%(process)d] %(name)s: %(message)s", "%H:%M:%S"))
    logger = logging.getLogger("arena")
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
