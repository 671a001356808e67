"""What a tournament, a ladder and a pool have in common."""

from abc import ABC, abstractmethod

from arena.ranking.formats import as_markdown
from arena.ranking.standings import Standings


class Competition(ABC):
    """Matches under one set of rules, and the ranking that follows from them."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def standings(self) -> Standings: ...

    @abstractmethod
    def describe(self, covered: int) -> str:
        """A line that says what a ranking of `covered` matches rests on."""

    @abstractmethod
    def check_none_damaged(self) -> None:
        """For when all that could be read has been delivered."""

    def title(self, standings: Standings) -> str:
        return f"{self.name}: {self.describe(standings.matches)}"

    def markdown(self, standings: Standings, view: str = "ranking") -> str:
        return as_markdown(standings, self.name, self._subtitle(standings), view)

    def _subtitle(self, standings: Standings) -> str:
        return f"{self.describe(standings.matches)}."
