"""`arena bot submit`."""

import re

import typer

from arena.authoring.submit import LadderClient, Progress, packed
from arena.cli.progress import say
from arena.errors import ArenaError, InputError
from arena.intake.source import Source
from arena.text import indent, printable

_TOKEN = re.compile(r"(?<![0-9a-f])[0-9a-f]{32}(?![0-9a-f])")


def token_in(data: bytes) -> str:
    """The file may hold the token, the author's link, or their whole row of the invitations."""
    tokens: set[str] = set(_TOKEN.findall(data.decode(errors="replace").lower()))
    if len(tokens) > 1:
        raise InputError(f"the token file holds {len(tokens)} tokens; keep only your own")
    if not tokens:
        raise ArenaError(
            "found no token, which is 32 letters and digits; "
            "save your link as plain UTF-8 text and give that --token-file, or set ARENA_TOKEN"
        )
    return tokens.pop()


def submit_bot(source: Source, client: LadderClient, *, wait: bool) -> None:
    try:
        file_name, data = packed(source)
    except InputError as error:  # the ladder would reject it too, so the exit status is the same
        raise ArenaError(str(error)) from None
    progress = client.send(file_name, data)
    say(f"The ladder has {file_name}. It keeps it even if you stop waiting.")
    if not wait:
        return
    for latest in client.follow(progress):
        if not latest.has_ended:
            say(_in_words(latest))
    if latest.state == "rejected":
        print(printable(f"Rejected: {latest.outcome}\n{indent(latest.evidence)}".rstrip()))
        raise typer.Exit(1)
    print(printable(f"{latest.state.capitalize()}: {latest.outcome}."))


def _in_words(progress: Progress) -> str:
    if not progress.running:
        return "Queued. The ladder is not running just now; it will check the bot when it is back."
    return f"{progress.state.capitalize()}..."
