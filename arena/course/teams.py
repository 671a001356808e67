"""Who is in which team after a later roster, and which name each team then plays under.

A team is known by its members. What a roster calls it can change from one export to the next.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from typing import NamedTuple


class Member(NamedTuple):
    """Teams are in lower case."""

    author: int  # the id of the name that they have played under
    old_team: str  # empty for somebody who plays alone
    new_team: str  # from a roster, it is empty if that gives them none


def with_the_unlisted(members: Sequence[Member], on_the_roster: Set[str]) -> list[Member]:
    """Those to whom the roster gives no team stay with theirs, whatever it is now called."""
    renamed = _renamed_teams(members)
    # Once a roster calls its teams anew, a label of old says nothing about who belongs together.
    reused = on_the_roster if renamed else set()
    still_listed = {member.old_team for member in members if member.new_team == member.old_team}
    taken_by_others = reused - still_listed

    def team_of(member: Member) -> str:
        if member.new_team:
            return member.new_team
        if member.old_team in renamed:
            return renamed[member.old_team]
        return "" if member.old_team in taken_by_others else member.old_team

    return [member._replace(new_team=team_of(member)) for member in members]


def _renamed_teams(members: Sequence[Member]) -> dict[str, str]:
    """The new labels, by the old. One person who leaves their teammates behind has only moved."""
    by_old_team = defaultdict(list)
    for member in members:
        by_old_team[member.old_team].append(member)
    renamed = {}
    for old_team, people in by_old_team.items():
        listed = [person.new_team for person in people if person.new_team]
        is_of_one_mind = len(set(listed)) == 1 and len(listed) >= min(2, len(people))
        if old_team and is_of_one_mind and listed[0] != old_team:
            renamed[old_team] = listed[0]
    return renamed


def authors_of_teams(members: Sequence[Member], with_a_bot: Set[int]) -> dict[str, int]:
    """By the new team. One that is missing needs a new name."""
    by_author = defaultdict(list)
    for member in members:
        by_author[member.author].append(member)
    inherited = defaultdict(list)
    for author, people in by_author.items():
        inherited[_heir_of(people)].append(author)

    def best_for(team: str) -> int:
        was_its_own = {author: by_author[author][0].old_team == team for author in inherited[team]}
        return max(inherited[team], key=lambda author: (author in with_a_bot, was_its_own[author]))

    return {team: best_for(team) for team in inherited if team}


def _heir_of(people: Sequence[Member]) -> str:
    """A name goes where most of its people go. In a tie it stays where it is."""
    sizes = Counter(person.new_team for person in people if person.new_team)
    return max(sizes, key=lambda team: (sizes[team], team == people[0].old_team), default="")
