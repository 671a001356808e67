"""The standings, as the terminal, the pages and the exports show them."""

from dataclasses import dataclass, field
from typing import NamedTuple

SEPARATED = 0.975  # the chance of being better at which a 95% interval of the gap leaves out zero


@dataclass(frozen=True)
class Style:
    """How a bot plays. None where it never had the chance."""

    auctions_won: float | None  # a share of its deals
    contracts_made: float | None  # a share of those that it played
    mean_contract: float | None
    marriages: float | None  # the mean for a deal
    bombs: float | None  # a share of the auctions that it won
    defender_points: float | None  # the mean for a deal that it defended


@dataclass(frozen=True)
class Record:
    """Results in matches that no other bot forfeited: from one seat, say."""

    matches: int
    wins: int
    mean_place: float | None


class Meeting(NamedTuple):
    """Two bots' places in the matches that both played and no third bot forfeited."""

    ahead: int
    level: int
    behind: int

    @property
    def share(self) -> float:
        matches = self.ahead + self.level + self.behind
        return (self.ahead + self.level / 2) / matches


@dataclass(frozen=True)
class Standing:
    rank: int
    name: str
    mu: float
    sigma: float
    rating: float  # mu - 3 sigma; on a ladder, see `by_name`
    matches: int
    wins: int
    mean_place: float | None
    forfeits: int
    win_share: float | None
    mu_low: float  # the 95% interval
    mu_high: float
    better_than_next: float | None  # a probability; None for the last
    decisions: int
    think_ms: float | None  # the mean for a decision
    longest_ms: float
    processor_s: float  # in all its matches
    grace_s: float  # likewise
    style: Style
    by_seat: list[Record]
    against: dict[str, Meeting]
    # Only on a ladder:
    version: int | None = None
    current: bool | None = None  # whether this version is the one that plays under its name
    provisional: bool | None = None  # whether it has yet to play enough

    @property
    def separated(self) -> bool:
        """Whether the results tell this bot from the next."""
        chance = self.better_than_next
        return chance is None or max(chance, 1 - chance) >= SEPARATED

    @property
    def only_forfeited(self) -> bool:
        """Then all that is known of its skill is that it is below the others'."""
        return 0 < self.matches == self.forfeits

    @property
    def left_out(self) -> int:
        """Of its share of wins: the matches that another bot forfeited."""
        return self.matches - sum(seat.matches for seat in self.by_seat)

    def ahead_of(self, name: str) -> float | None:
        return round(self.against[name].share, 4) if name in self.against else None


@dataclass(frozen=True)
class Standings:
    matches: int  # how many these figures cover
    ranking: list[Standing]
    notes: list[str] = field(default_factory=list)  # what a reader must know: withdrawals, exclusions
    versions: list[Standing] | None = None  # on a ladder, all of them; `ranking` has only the current ones
