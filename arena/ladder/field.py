"""Keeps the workers supplied with the programs of a running ladder's versions."""

from collections.abc import Set
from concurrent.futures import Future
from functools import partial

from arena.build.entry import Broken
from arena.competition.ladder import Ladder
from arena.process.errands import in_the_background
from arena.progress import Report, VersionPlays
from arena.scheduler.workers.interface import Workers
from arena.store.names import changing_names
from arena.store.versions import Version, all_versions, current_versions

_MOST_AT_ONCE = 8  # versions being made ready. That is quick, unless a build is gone or is on a cluster.


class Field:
    """A version is made ready in a thread, so that a slow build holds up neither play nor the other versions."""

    def __init__(self, ladder: Ladder, workers: Workers, report: Report) -> None:
        self._ladder = ladder
        self._workers = workers
        self._report = report
        self._versions: dict[str, Version] = {}  # by label
        self._preparing: dict[str, Future[Broken | None]] = {}
        self._admitted: set[str] = set()
        self._unready = 0
        self.current: list[Version] = []

    @property
    def ready(self) -> list[Version]:
        """Those that new tables can be drawn from."""
        withdrawn = self._ladder.withdrawn  # `current` is read less often, and may not know yet
        return [each for each in self.current if each.label in self._admitted and each.label not in withdrawn]

    @property
    def is_preparing(self) -> bool:
        return self._unready > 0

    def can_seat(self, labels: Set[str]) -> bool:
        """The matches of a withdrawn version are not played, which needs no program."""
        return labels - self._admitted <= self._ladder.withdrawn.keys()

    def follow(self, seated: Set[str]) -> list[Broken]:
        """Catch up with the database. Returns the versions that can no longer be built.

        `seated` are those with matches still to play, which a replaced version may have too.
        """
        current = self._with_fallbacks(current_versions(self._ladder.store))
        self._take_in(current)
        withdrawn = self._ladder.withdrawn
        wanted = ({version.label for version in self.current} | seated) - withdrawn.keys()
        broken = self._collect_prepared()
        for label in self._admitted - wanted - seated:
            self._admitted.remove(label)
            self._workers.dismiss(label)
        unready = wanted - self._admitted - {bot.name for bot in broken}
        for label in sorted(unready - self._preparing.keys())[: _MOST_AT_ONCE - len(self._preparing)]:
            self._prepare(self._versions[label])
        self._unready = len(unready)
        return broken

    def _with_fallbacks(self, current: list[Version]) -> list[Version]:
        """A name whose version can no longer be started goes back to its last good one."""
        failed = [version for version in current if version.withdrawn]
        if not failed:
            return current
        with changing_names(self._ladder.store) as names:
            for version in failed:
                names.fall_back(version.name)
        return current_versions(self._ladder.store)

    def _take_in(self, current: list[Version]) -> None:
        store = self._ladder.store
        if current == self.current and self._versions:
            return
        if self._versions:
            for version in set(current) - set(self.current):
                self._report(VersionPlays(name=version.name, number=version.number))
        self.current = current
        self._versions = {version.label: version for version in all_versions(store)}
        store.reload()  # so that a draw can seat the new versions

    def _prepare(self, version: Version) -> None:
        entry = self._ladder.entry_of(version)
        self._preparing[version.label] = in_the_background(partial(self._workers.admit, entry, self._report))

    def _collect_prepared(self) -> list[Broken]:
        broken = []
        for label in [label for label, outcome in self._preparing.items() if outcome.done()]:
            if failure := self._preparing.pop(label).result():
                broken.append(failure)
            else:
                self._admitted.add(label)
        return broken
