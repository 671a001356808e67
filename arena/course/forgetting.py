"""Removes people from a ladder for good: their details, and with the last of a name, its code, logs and notes."""

from dataclasses import dataclass

from arena.build.steps import marker_of
from arena.competition.ladder import Ladder
from arena.competition.people import Person
from arena.intake.sharing import drop_unused
from arena.ranking.figures import drop_figures
from arena.store.forgetting import erase
from arena.store.names import all_authors
from arena.store.versions import uploads_of, versions_of
from arena.system.files import remove


@dataclass(frozen=True)
class Forgetting:
    people: list[Person]
    names: list[str]  # those that nobody is left behind


def plan_for(ladder: Ladder, text: str) -> Forgetting:
    """A name stands for all its people. One person of a team leaves the team's work to the others."""
    name = ladder.name_of(text)
    team = ladder.people().get(name, [])
    person = None if text.casefold() == name.casefold() else ladder.person_meant(text)
    if person and len(team) > 1:
        return Forgetting([person], names=[])
    return Forgetting(team, names=[name])


def plan_for_everybody(ladder: Ladder) -> Forgetting:
    """The house bots stay."""
    house_bots = ladder.house_bots()
    names = [author.name for author in all_authors(ladder.store) if author.name not in house_bots]
    return Forgetting([person for team in ladder.people().values() for person in team], names=names)


def forget(ladder: Ladder, plan: Forgetting) -> None:
    """The files go first, so that a command which is cut short can be given again. It needs the folder's lock."""
    folder = ladder.folder
    for name in plan.names:
        for upload in uploads_of(ladder.store, name):
            build = folder.build(upload.key)
            for path in (folder.uploads / upload.key, folder.bot(upload.key), build, marker_of(build)):
                remove(path)
        for version in versions_of(ladder.store, name):
            remove(folder.log(version.label))
    drop_unused(folder.shared_files)
    drop_figures(ladder.store)
    remove(folder.ranking)
    erase(ladder.store, people=[person.id for person in plan.people if person.id], names=plan.names)
    ladder.write_ranking()
