"""A ladder's public pages. They show names, where the records have versions."""

from datetime import UTC, datetime
from itertools import chain

from arena.competition.ladder import Ladder
from arena.game.layout import Layout
from arena.game.played import Played
from arena.game.rules import PRESETS, SWITCHES
from arena.ranking.standings import Standing
from arena.settings.model import Settings
from arena.store.rows import Result
from arena.store.versions import all_versions
from arena.text import count
from arena.web.ladder.history import History
from arena.web.rendering import render
from arena.web.results.pages import Site

_BEYOND_ALL = 2**63 - 1  # as a match's number


def _check_flags(settings: Settings) -> str:
    """With these, `arena bot check` has the ladder's rules and clock."""
    rules = settings.rules
    changed = [name for name in SWITCHES if getattr(rules, name) != getattr(PRESETS[rules.preset], name)]
    switches = [f"--rule {name}={getattr(rules, name)}".lower() for name in changed]
    clock = f"--move-time {settings.limits.move:g}s"
    return " ".join([f"--rules {rules.preset}", *switches, f"--seats {settings.seats}", clock])


class LadderSite(Site):
    kind = "ladder"
    has_an_end = False
    _tournament: Ladder

    def __init__(self, ladder: Ladder, served: bool = True) -> None:
        super().__init__(ladder, served)
        self.terms = ladder.terms
        self.tabs = {"Enter": "enter.html"} if served else {}
        self.remark = f"A version is provisional until it has played {count(ladder.terms.matches_each, 'match')}."
        self._versions = all_versions(ladder.store)
        ladder.store.meet_new_entrants()
        # A name's page has the number of its first version, which never changes.
        first_versions = sorted((each for each in self._versions if each.number == 1), key=lambda each: each.name)
        self.bots = {version.name: version.id + 1 for version in first_versions}

    def page_of(self, bot: str) -> int:
        """From a name or a version's label."""
        if bot not in self.bots:
            bot = bot.rpartition("@")[0]
        if bot not in self.bots:  # it came, and played, while this page was being made
            self.bots = LadderSite(self._tournament).bots
        return self.bots[bot]

    def front_page(self) -> str:
        """For entrants: the rules, the limits, the deadline and how to submit."""
        settings = self._tournament.settings
        closes = self.terms.closes
        return render(
            "enter",
            settings=settings,
            rules=settings.rules,
            layout=Layout.of(settings.seats, settings.rules.two_talons),
            check_flags=_check_flags(settings),
            has_closed=closes is not None and closes < datetime.now(UTC),
            names=sum(version.is_current for version in self._versions),
            **self._shared_values,
        )

    def bot(self, number: int) -> str:
        name = self._bot_name(number)
        versions = {version.number: version for version in self._versions if version.name == name}
        rows = [row for row in self._standings.versions or [] if row.name == name and row.version in versions]
        rows.sort(key=lambda row: row.version or 0)
        playing = [row for row in self._standings.ranking if row.name == name]
        row: Standing = (playing or rows)[-1]
        shown = versions.get(row.version or 0)
        return render(
            "bot",
            row=row,
            standings=self._standings,
            content_hash=shown.content_hash if shown else "",
            history=History(rows, accepted=[version.accepted for version in versions.values()]),
            **self._shared_values,
        )

    def matches(self, *, bot: int | None, result: Result | None, after: int | None, before: int | None) -> str:
        """It opens at the latest."""
        if after is None and before is None:
            before = _BEYOND_ALL
        return super().matches(bot=bot, result=result, after=after, before=before)

    def charted(self, rows: list[Standing]) -> list[Standing]:
        return [row for row in rows if row.matches]

    def _labels_of(self, name: str) -> list[str]:
        return [version.label for version in self._versions if version.name == name]

    def _page(
        self, size: int, *, beyond: int | None, back: bool = False, bot: str | None, result: Result | None
    ) -> list[Played]:
        if bot is None:
            return super()._page(size, beyond=beyond, back=back, bot=None, result=result)
        of_each = (
            self._store.page(size, beyond=beyond, back=back, bot=one, result=result) for one in self._labels_of(bot)
        )
        return sorted(chain(*of_each), key=lambda played: played.number, reverse=back)[:size]

    def _count_fitting(self, bot: str | None, result: Result | None) -> int:
        if bot is None:
            return super()._count_fitting(None, result)
        return sum(self._store.count_fitting(bot=label, result=result) for label in self._labels_of(bot))
