"""A ladder's public pages. They show names, where the records have versions."""

import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property

from arena.competition.ladder import Ladder
from arena.game.layout import Layout
from arena.game.rules import PRESETS, SWITCHES
from arena.ladder.forecast import seconds_to_settle
from arena.ladder.offer import WHEEL, packages
from arena.ladder.pulse import machine_of
from arena.ranking.standings import Standing
from arena.settings.model import Settings
from arena.store.versions import all_versions, split_label
from arena.text import count
from arena.web.ladder.history import History
from arena.web.rendering import render
from arena.web.results.match_list import MatchFilter
from arena.web.results.pages import Site

_BEYOND_ALL = 2**63 - 1  # as a match's number


def _check_flags(settings: Settings) -> str:
    """With these, `arena bot check` has the ladder's rules, clock and sandbox."""
    rules = settings.rules
    changed = [name for name in SWITCHES if getattr(rules, name) != getattr(PRESETS[rules.preset], name)]
    switches = [f"--rule {name}={getattr(rules, name)}".lower() for name in changed]
    clock = [f"--move-time {settings.limits.move:g}s", f"--start-time {settings.limits.start:g}s"]
    sandbox = ["--sandbox", f"--memory {settings.memory_mb}MB"] + (
        [] if settings.build_network else ["--no-build-network"]
    )
    return " ".join([f"--rules {rules.preset}", *switches, f"--seats {settings.seats}", *clock, *sandbox])


class LadderSite(Site):
    kind = "ladder"
    has_an_end = False
    has_versions = True
    knows_dates = True  # of its versions
    _tournament: Ladder

    def __init__(self, ladder: Ladder, served: bool = True) -> None:
        super().__init__(ladder, served)
        self.terms = ladder.terms
        self.tabs = {"Enter": "enter.html"} if served else {}
        self.remark = f"A version is provisional until it has played {count(ladder.terms.matches_each, 'match')}."
        self._versions = all_versions(ladder.store)
        ladder.store.meet_new_entrants()
        # A name's page has the number of its first version, which never changes.
        first_versions = {version.name: version for version in reversed(self._versions)}
        self.bots = {name: first_versions[name].id + 1 for name in sorted(first_versions)}

    def page_of(self, bot: str) -> int:
        """From a name or a version's label."""
        if bot not in self.bots:
            bot = bot.rpartition("@")[0]
        if bot not in self.bots:  # it came, and played, while this page was being made
            self.bots = LadderSite(self._tournament).bots
        return self.bots[bot]

    def version_of(self, bot: str) -> int:
        return split_label(bot)[1]

    def settles_in(self, name: str) -> float | None:
        """In seconds, if its version is provisional and the ladder is at work."""
        return self._forecast.get(name)

    @cached_property
    def _forecast(self) -> dict[str, float]:
        return seconds_to_settle(self._tournament, self._standings) if self.state == "running" else {}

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
            wheel=WHEEL,
            python=platform.python_version(),
            packages=packages(),
            languages=machine_of(self._tournament.folder).languages,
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

    def matches(self, wanted: MatchFilter, *, after: int | None, before: int | None) -> str:
        """It opens at the latest."""
        if after is None and before is None:
            before = _BEYOND_ALL
        return super().matches(wanted, after=after, before=before)

    def charted(self, rows: list[Standing]) -> list[Standing]:
        return [row for row in super().charted(rows) if row.matches]

    def _entrants_for(self, wanted: MatchFilter) -> Sequence[str | None]:
        if not wanted.bot:
            return [None]
        name = self._bot_name(wanted.bot)
        return [each.label for each in self._versions if each.name == name and wanted.version in (None, each.number)]


class ExcerptSite(LadderSite):
    """An entrant's download has matches, and nothing else of its ladder."""

    kind = "download"
    knows_dates = False

    def __init__(self, ladder: Ladder, served: bool = True) -> None:
        super().__init__(ladder, served)
        self.tabs = {}
        self.remark = ""
