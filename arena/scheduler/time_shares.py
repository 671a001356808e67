"""Which bots a run spends its time on."""

from collections import Counter

from arena.progress import TimeShare
from arena.referee.worker.messages import TimeUsed

_NOTABLE = 1.25  # times an even share
_MOST_NAMED = 3


class TimeShares:
    def __init__(self) -> None:
        self._seconds: dict[str, float] = {}
        self._decisions: Counter[str] = Counter()

    def add(self, used: TimeUsed) -> None:
        self._seconds[used.bot] = self._seconds.get(used.bot, 0.0) + used.seconds
        self._decisions[used.bot] += used.decisions

    def forget(self, bot: str) -> None:
        """A withdrawn bot takes no more time."""
        self._seconds.pop(bot, None)

    def largest(self) -> list[TimeShare]:
        """The few bots that take clearly more than their share, the largest first."""
        total_s = sum(self._seconds.values())
        if not total_s:
            return []
        even_share = 1 / len(self._seconds)
        shares = [
            TimeShare(bot=bot, share=seconds / total_s, decision_s=seconds / max(self._decisions[bot], 1))
            for bot, seconds in self._seconds.items()
            if seconds / total_s > _NOTABLE * even_share
        ]
        shares.sort(key=lambda each: each.share, reverse=True)
        return shares[:_MOST_NAMED]
