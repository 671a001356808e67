"""`arena bot submit` and `arena bot fetch`."""

import os
import re
import zipfile
from contextlib import suppress
from pathlib import Path

import typer

from arena.authoring.submit import LadderClient, Progress, packed
from arena.cli.progress import say
from arena.errors import ArenaError, InputError
from arena.intake.source import Source
from arena.system.current import SYSTEM
from arena.system.files import write_whole
from arena.text import indent, printable

_TOKEN = re.compile(r"(?<![0-9a-f])[0-9a-f]{32}(?![0-9a-f])")
_LINK = re.compile(r"(?P<site>https?://[^\s\"<>#]+)/me/?#[0-9a-f]{32}", re.IGNORECASE)


def client_for(file: bytes | None, *, to: str | None, authority: Path | None, insecure: bool) -> LadderClient:
    """The file, or else ARENA_TOKEN, may hold the token, the author's link, or their whole row of the invitations."""
    text = os.environ.get("ARENA_TOKEN", "") if file is None else file.decode(errors="replace")
    tokens: set[str] = set(_TOKEN.findall(text.lower()))
    if len(tokens) > 1:
        raise InputError(f"the token file holds {len(tokens)} tokens; keep only your own")
    if not tokens:
        raise ArenaError(
            "found no token, which is 32 letters and digits; "
            "save your link as plain UTF-8 text and give that --token-file, or set ARENA_TOKEN"
        )
    link = _LINK.search(text)
    site = to or (link["site"] if link else None)
    if not site:
        raise InputError("a token alone does not say where the ladder is; save your whole link, or give --to URL")
    return LadderClient(site, tokens.pop(), authority=authority, insecure=insecure)


def fetch_matches(client: LadderClient, out: Path, version: int | None) -> None:
    if out.suffix.lower() != ".zip":
        raise InputError(f"--out: the download is a .zip, so name it like matches.zip, not {out}")
    if out.exists() and not _is_a_download(out):
        raise InputError(f"--out: {out} is not an earlier download, and would be lost; choose another name")
    write_whole(out, client.download(version))
    print(printable(f"Wrote {out}. To list its matches: arena match list {SYSTEM.join_command([str(out)])}"))


def _is_a_download(path: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return "matches.jsonl" in archive.namelist()
    return False


def submit_bot(source: Source, client: LadderClient, *, is_trial: bool, wait: bool) -> None:
    try:
        file_name, data = packed(source)
    except InputError as error:  # the ladder would reject it too, so the exit status is the same
        raise ArenaError(str(error)) from None
    progress = client.send(file_name, data, is_trial=is_trial)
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
    if is_trial and latest.evidence:
        print(printable(indent(latest.evidence)))


def _in_words(progress: Progress) -> str:
    if not progress.running:
        return "Queued. The ladder is not running just now; it will check the bot when it is back."
    return f"{progress.state.capitalize()}..."
