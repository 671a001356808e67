"""One entrant's share of a ladder, as their download tells it."""

from dataclasses import replace

from arena.competition.ladder import Ladder
from arena.ranking.standings import Standings


class Excerpt(Ladder):
    lists_newest_first = True

    @property
    def seed_hash(self) -> str:
        return ""  # a download does not have it

    def is_finished(self) -> bool:
        return True

    def describe(self, covered: int) -> str:
        return f"{self._matches_in_words(covered)}, {self.settings.describe_play()}"

    def _as_shown(self, rated: Standings) -> Standings:
        note = "These ratings rest only on the matches in this download, so they are not the ladder's."
        return replace(super()._as_shown(rated), notes=[*rated.notes, note])
