"""What the `arena ladder` commands do and print."""

import csv
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

import typer

from arena.build.entry import UNUSABLE
from arena.cli.checking import print_step
from arena.cli.progress import Reporter, say
from arena.cli.terminal import print_columns, print_standings
from arena.cli.workers import WorkerChoice
from arena.competition.kinds import open_ladder
from arena.competition.ladder import Ladder
from arena.course.invitations import invite
from arena.course.roster import Invitee
from arena.errors import InputError
from arena.intake.source import Source
from arena.ladder.check_worker import check_up_to
from arena.ladder.run import LadderRun
from arena.ladder.uploads import check_can_be_added, queue_organisers
from arena.settings.model import LadderTerms
from arena.store.schema import Upload
from arena.store.states import UploadState
from arena.system.files import keep_private
from arena.text import count, indent, printable, spreadsheet

_INTERRUPTED = 130  # the exit status that shells give for Ctrl-C


def add_all(ladder: Ladder, sources: Sequence[Source]) -> None:
    """A bot that fails does not keep the others out."""
    for source in sources:
        check_can_be_added(source)
    passed = [_add(ladder, source, show_steps=len(sources) == 1) for source in sources]
    if not all(passed):
        raise typer.Exit(1)


def _add(ladder: Ladder, source: Source, *, show_steps: bool) -> bool:
    try:
        upload = queue_organisers(ladder, source)
    except InputError as error:
        print(printable(f"{source.name}: rejected: it {UNUSABLE}\n{indent(str(error))}"))
        return False
    return check_and_show(ladder, source.name, upload, show_steps=show_steps)


def check_and_show(ladder: Ladder, name: str, upload: Upload, *, show_steps: bool) -> bool:
    upload = check_up_to(ladder, upload.id, print_step if show_steps else lambda step: None)
    if upload.state == UploadState.ACCEPTED:
        print(printable(f"{name}: {upload.outcome}."), flush=True)
        return True
    print(printable(f"{name}: rejected: {upload.outcome}\n{indent(upload.evidence)}".rstrip()), flush=True)
    return False


def invite_all(ladder: Ladder, named: Sequence[str], from_roster: Sequence[Invitee], *, replace: bool) -> None:
    keep_private(sys.stdout)
    invitations = invite(ladder, named, from_roster, replace=replace)

    print("name,token,link")
    # All is quoted: where the separator is a semicolon, an unquoted one would start a new cell.
    writer = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerows([spreadsheet(each.name), each.token, each.link] for each in invitations)

    invited = {each.name.casefold() for each in invitations}
    if kept := sum(invitee.name.casefold() not in invited for invitee in from_roster):
        say(f"Left out, since they have a token already: {count(kept, 'name')}. --replace gives them new ones.")
    if replaced := [each.name for each in invitations if each.replaces]:
        say(f"These names' earlier tokens no longer work: {', '.join(replaced)}")
    if not ladder.settings.sandbox:
        say("Warning: this ladder has no sandbox, so it refuses uploads. For a contest, create it with --sandbox.")
    elif ladder.terms.url == LadderTerms().url:
        say("Warning: these links open only on this computer. Give the site's address with `arena ladder set --url`.")


def print_names(ladder: Ladder) -> None:
    rows = []
    for each in ladder.everybody():
        version = str(each.standing.version) if each.standing else ""
        rows.append([each.name, version, each.status, each.remark])
    print_columns(["Name", "Version", "Status", "Remark"], rows, left=[0, 2, 3], fold=3)


def run_ladder(path: Path, choice: WorkerChoice, *, seconds: float | None, until_settled: bool) -> None:
    try:
        with open_ladder(path) as ladder, ladder.folder.writing(), Reporter() as reporter:
            with choice.open(ladder.settings) as workers:
                standings = LadderRun(ladder, workers, reporter, seconds=seconds, until_settled=until_settled).play()
            title = ladder.title(standings)
    except KeyboardInterrupt:
        say(f"Stopped. Nothing is lost, and uploads wait. To go on: arena ladder run {shlex.quote(str(path))}")
        raise typer.Exit(_INTERRUPTED) from None
    print_standings(standings, title)
