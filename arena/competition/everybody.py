"""Everybody who was entered or invited, and what became of each."""

from dataclasses import dataclass, field
from enum import StrEnum

from arena.ranking.standings import Standing


class Status(StrEnum):
    RANKED = "ranked"
    WITHDRAWN = "withdrawn"
    NOT_IN_THE_FINAL = "not in the final"
    NOT_CHECKED = "not yet checked"
    NOTHING_WORKED = "nothing that worked"
    NOTHING_SENT = "sent nothing"


@dataclass(frozen=True)
class Participant:
    name: str
    status: Status
    remark: str = ""
    roster: dict[str, str] = field(default_factory=dict)  # the other columns of their row in a roster
    standing: Standing | None = None
    has_entered: bool = True  # whether they handed anything in
    is_house_bot: bool = False  # others were invited to its ladder, and nobody for this name
