"""Errors whose message is meant for the user, and is shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class ArenaError(Exception):
    """Something failed."""

    exit_status = 1


class InputError(ArenaError):
    """The user's input is wrong. The message names the cause and the fix."""

    exit_status = 2


class FromNewerArena(InputError):
    """What is stored has something that this version does not know."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """The nearest choice as a question, or else all of them."""
    choices = list(choices)
    if nearest := get_close_matches(word.lower(), choices, n=1):
        return f"did you mean {nearest[0]!r}?"
    return f"use one of: {', '.join(choices)}" if choices else "there are none yet"
