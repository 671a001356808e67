"""What the commands about people do and print: inviting, marking and forgetting."""

import csv
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from difflib import get_close_matches
from pathlib import Path

import typer

from arena.cli.progress import Reporter, say
from arena.competition.kinds import read_competition
from arena.competition.ladder import Ladder
from arena.competition.people import Person, who_may_be
from arena.course.feedback import GRADES, write_feedback
from arena.course.forgetting import Forgetting, forget
from arena.course.invitations import Invitation, invite
from arena.course.roster import Invitee, read_roster, roster_columns
from arena.errors import ArenaError, InputError
from arena.settings.model import LadderTerms
from arena.store.folder import Folder
from arena.store.names import all_authors
from arena.system.current import SYSTEM
from arena.text import count, indent, printable, spreadsheet

_OWN_COLUMNS = ("name", "token", "link")


def invitees_in(roster: Path | None, columns: Sequence[str] | None, team_column: str | None) -> list[Invitee]:
    if roster is None:
        if columns or team_column:
            raise InputError("--column and --team-column go with --roster FILE.csv")
        return []
    read = read_roster(roster, columns or (), team_column)
    if read.left_out:
        say(f"Left out of {roster}:\n" + indent("\n".join(read.left_out)))
    return read.invitees


def invite_all(ladder: Ladder, named: Sequence[str], from_roster: Sequence[Invitee], *, replace: bool) -> None:
    SYSTEM.keep_private(sys.stdout)
    names_before = [author.name for author in all_authors(ladder.store)]
    by_name_before = ladder.people()
    people_before = [person for team in by_name_before.values() for person in team]
    invitations = invite(ladder, named, from_roster, replace=replace)
    _print_invitations(invitations)

    new_names = {each.name for each in invitations} - set(names_before)
    for name in filter(new_names.__contains__, named):
        _say_that_it_is_new(name, known=names_before + [person.full_name for person in people_before])
    for invitee in from_roster:
        _say_if_only_the_name_tells(invitee.person, people_before)
    _say_who_has_moved(ladder, by_name_before)
    if not named and (kept := len(from_roster) - len(invitations)):
        say(f"Left out, since they have a token already: {kept:,} of the roster. --replace gives them new ones.")
    if replaced := [str(each.person) for each in invitations if each.replaces]:
        say(f"Their earlier tokens no longer work: {', '.join(replaced)}")
    if not ladder.settings.sandbox:
        say("Warning: this ladder has no sandbox, so it refuses uploads. For a contest, create it with --sandbox.")
    else:
        warn_of_local_links(ladder)


def warn_of_local_links(ladder: Ladder) -> None:
    if ladder.terms.url == LadderTerms().url:
        say("Warning: these links open only on this computer. Give the site's address with `arena ladder set --url`.")


def _print_invitations(invitations: Sequence[Invitation]) -> None:
    columns = roster_columns([each.person.details for each in invitations], own=_OWN_COLUMNS)
    # All is quoted: where the separator is a semicolon, an unquoted one would start a new cell.
    writer = csv.writer(sys.stdout, lineterminator="\n", quoting=csv.QUOTE_ALL)
    print(",".join(_OWN_COLUMNS), end="," if columns else "\n")
    if columns:
        writer.writerow(map(spreadsheet, columns.values()))
    for each in invitations:
        cells = [spreadsheet(each.person.details.get(heading, "")) for heading in columns]
        writer.writerow([spreadsheet(each.name), each.token, each.link, *cells])


def _say_who_has_moved(ladder: Ladder, before: dict[str, list[Person]]) -> None:
    old_names = {person.id: name for name, team in before.items() for person in team}
    now = ladder.people()
    for name, team in now.items():
        for person in team:
            if old_names.get(person.id, name) != name:
                say(f"{person} has moved from {old_names[person.id]} to {name}.")
    for name in sorted((before.keys() - now.keys()) & ladder.entries().keys()):
        say(f"{name} now has a bot and nobody, so it gets no marks. `arena ladder withdraw` takes it out of play.")


def _say_if_only_the_name_tells(person: Person, known: Sequence[Person]) -> None:
    for same in who_may_be(person, known):
        if person.identifiers and same.identifiers and person.identifiers.keys().isdisjoint(same.identifiers):
            say(f"{person} is taken for {same}, by name alone: the two rosters share no kind of number or address.")


def _say_that_it_is_new(name: str, known: Sequence[str]) -> None:
    spellings = {each.casefold(): each for each in known}
    near = get_close_matches(name.casefold(), spellings, n=1)
    advice = f" If you meant {spellings[near[0]]!r}, remove it with `arena ladder forget`." if near else ""
    say(f"{name!r} is a new name, and is public.{advice}")


def export_marks(
    folders: Sequence[Folder], out: Path, roster: Sequence[Invitee], exclude: Sequence[str], *, all_versions: bool
) -> None:
    with ExitStack() as stack:
        members = [stack.enter_context(read_competition(folder)) for folder in folders]
        feedback = write_feedback(members, out, roster, exclude, all_versions=all_versions, report=Reporter())
        for member in members:
            member.check_none_damaged()
    if feedback.problems:
        raise ArenaError(f"{out / GRADES} is written, but is not complete:\n" + indent("\n".join(feedback.problems)))
    print(f"Wrote {out / GRADES}, with {count(feedback.rows, 'row')}, and a folder for each entry.")


def ask_and_forget(ladder: Ladder, plan: Forgetting, *, is_confirmed: bool) -> None:
    if plan.people:
        say(f"This removes the details of: {', '.join(map(str, plan.people))}.")
    if plan.names:
        say(f"This removes the code, logs and notes of: {', '.join(plan.names)}. The matches stay, under other names.")
    else:
        say("The bots stay, since they are also the rest of the team's.")
    if not is_confirmed and not typer.confirm("It cannot be undone. Go on?", err=True):
        raise InputError("nothing was removed")
    forget(ladder, plan)
    untouched = "Backups, other seasons, what a restore replaced, finals, exports and the cache of builds"
    print(printable(f"Removed from {ladder.folder}. {untouched} are not changed."))
