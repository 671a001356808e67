"""Everybody who was entered or invited, and what became of each."""

from dataclasses import dataclass
from enum import StrEnum

from arena.ranking.standings import Standing


class Status(StrEnum):
    RANKED = "ranked"
    WITHDRAWN = "withdrawn"
    NOT_IN_THE_FINAL = "not in the final"
    NOT_CHECKED = "not yet checked"
    NOTHING_WORKED = "nothing that worked"
    NOTHING_SENT = "sent nothing"
    EXCLUDED = "excluded"
    UNCLEAR = "unclear"  # which entry is theirs


@dataclass(frozen=True)
class Participant:
    name: str
    status: Status
    remark: str = ""
    standing: Standing | None = None
    has_entered: bool = True  # whether they handed anything in
    is_house_bot: bool = False  # the organiser's own, among other people's
    is_abandoned: bool = False  # its people were forgotten, or moved to another team
    last_upload: str = ""  # when it came, where that is known
    author: int | None = None  # its id on a ladder
