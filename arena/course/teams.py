"""Which name each team plays under, once a roster has changed the teams.

A team is known by its members. What a roster calls it can change from one export to the next.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from typing import NamedTuple


class Member(NamedTuple):
    author: int  # the id of the name that they have played under
    old_team: str  # in lower case, and empty for somebody who plays alone
    new_team: str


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
    sizes = Counter(person.new_team for person in people)
    return max(sizes, key=lambda team: (sizes[team], team == people[0].old_team))
