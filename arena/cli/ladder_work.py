"""What the `arena ladder` commands do and print."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import typer

from arena.build.entry import UNUSABLE
from arena.cli.checking import print_step
from arena.cli.progress import Reporter, say
from arena.cli.terminal import print_columns, print_standings
from arena.cli.workers import WorkerChoice
from arena.competition.kinds import open_ladder
from arena.competition.ladder import Ladder
from arena.course.invitations import under_their_senders_names
from arena.errors import InputError
from arena.intake.find_bot import why_it_cannot_play
from arena.intake.source import Source
from arena.ladder.check_worker import check_up_to
from arena.ladder.run import play_ladder
from arena.ladder.uploads import check_can_be_added, note_unusable, queue_organisers
from arena.store.names import all_authors
from arena.store.schema import Upload
from arena.store.states import UploadState
from arena.system.current import SYSTEM
from arena.text import indent, printable

_INTERRUPTED = 130  # the exit status that shells give for Ctrl-C

Queued = list[tuple[str, Upload | None]]  # each bot's name, and its upload unless its files are unusable


def add_all(ladder: Ladder, sources: Sequence[Source]) -> None:
    check_all(ladder, queue_all(ladder, sources))


def queue_all(ladder: Ladder, sources: Sequence[Source]) -> Queued:
    """All are stored before the first is checked, so that stopping the checks loses none."""
    for source in sources:
        check_can_be_added(source)
    return [(source.name, _queue(ladder, source)) for source in _as_named_here(ladder, sources)]


def check_all(ladder: Ladder, queued: Queued) -> None:
    """A bot that fails does not keep the others out."""
    show_steps = len(queued) == 1
    passed = [upload and check_and_show(ladder, name, upload, show_steps=show_steps) for name, upload in queued]
    if not all(passed):
        raise typer.Exit(1)


def _as_named_here(ladder: Ladder, sources: Sequence[Source]) -> list[Source]:
    """A bot for a person goes under the name that they play under."""
    authors = all_authors(ladder.store)
    known = {author.folded_name for author in authors}
    withdrawn = {author.name for author in authors if author.withdrawn}

    def as_named(source: Source) -> Source:
        is_settled = source.has_generated_name or source.name.casefold() in known
        return source if is_settled else replace(source, name=ladder.name_behind(source.name) or source.name)

    named = []
    for source in under_their_senders_names(ladder, list(map(as_named, sources))):
        if source.has_generated_name and source.name in withdrawn:
            say(f"{source.with_senders} is withdrawn, and is left out. `arena ladder invite` brings a name back.")
            continue
        if source.has_generated_name and source.name.casefold() not in known:
            say(f"{source.with_senders} is new to this ladder.")
        named.append(source)
    return named


def _queue(ladder: Ladder, source: Source) -> Upload | None:
    try:
        return queue_organisers(ladder, source)
    except InputError as error:
        reason = why_it_cannot_play(Path(source.location)) or UNUSABLE
        note_unusable(ladder, source.name, reason)
        print(printable(f"{source.name}: rejected: it {reason}\n{indent(str(error))}"))
        return None


def check_and_show(ladder: Ladder, name: str, upload: Upload, *, show_steps: bool) -> bool:
    upload = check_up_to(ladder, upload.id, print_step if show_steps else lambda step: None)
    if upload.state == UploadState.ACCEPTED:
        print(printable(f"{name}: {upload.outcome}."), flush=True)
        return True
    print(printable(f"{name}: rejected: {upload.outcome}\n{indent(upload.evidence)}".rstrip()), flush=True)
    return False


def print_names(ladder: Ladder) -> None:
    rows = []
    people = ladder.people()
    for each in ladder.everybody():
        version = str(each.standing.version) if each.standing else ""
        team = [str(person) for person in people.get(each.name, []) if str(person) != each.name]
        rows.append([each.name, version, each.status, "; ".join(filter(None, [*team, each.remark]))])
    print_columns(["Name", "Version", "Status", "People and remark"], rows, left=[0, 2, 3], fold=3)


def run_ladder(path: Path, choice: WorkerChoice, *, seconds: float | None, until_settled: bool) -> None:
    try:
        with open_ladder(path) as ladder, ladder.folder.writing(), Reporter() as reporter:
            with choice.open(ladder.settings) as workers:
                standings = play_ladder(ladder, workers, reporter, seconds=seconds, until_settled=until_settled)
            title = ladder.title(standings)
    except KeyboardInterrupt:
        say(
            f"Stopped. Nothing is lost, and uploads wait. To go on: arena ladder run {SYSTEM.join_command([str(path)])}"
        )
        raise typer.Exit(_INTERRUPTED) from None
    print_standings(standings, title)
