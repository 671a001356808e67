"""The name of a match in a tournament, such as r2t5m3."""

import re
from typing import NamedTuple


class MatchId(NamedTuple):
    """Each part counts from 1."""

    round: int
    table: int  # within the round
    rotation: int  # within the table's series

    @staticmethod
    def parse(text: str) -> "MatchId":
        found = re.fullmatch(r"r(\d+)t(\d+)m(\d+)", text)
        if not found:
            raise ValueError(f"{text!r} is not a match's id, such as 'r2t5m3' for round 2, table 5, match 3")
        return MatchId(round=int(found[1]), table=int(found[2]), rotation=int(found[3]))

    @property
    def series(self) -> str:
        """The name of the series that the match belongs to, such as r2t5."""
        return f"r{self.round}t{self.table}"

    def __str__(self) -> str:
        return f"{self.series}m{self.rotation}"
