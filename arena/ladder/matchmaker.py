"""Chooses a ladder's next tables. It keeps what the drawing must know of each name's current version."""

import time
from collections import Counter
from collections.abc import Sequence
from random import Random

from arena.competition.ladder import Ladder
from arena.game.length import decisions_in_a_match
from arena.game.played import Played
from arena.pairing.contender import Contender, learn
from arena.pairing.drawing import IDLE_MULTIPLE, Drawing, count_drawn, expected_seconds, is_slow
from arena.pairing.schedule import Pairing, Table
from arena.store.draws import matches_played, rivals_met
from arena.store.versions import Version, current_versions, split_label

_MOST_CAUGHT_UP = 2000  # matches read at the start, of those that the kept standings do not cover
_FOLLOW_S = 30.0  # how often it looks for fresh standings


class Matchmaker:
    def __init__(self, ladder: Ladder) -> None:
        self._ladder = ladder
        self._seats = ladder.settings.seats
        self._quick_drawing = Drawing(self._seats, Random())
        self._long_drawing = Drawing(self._seats, Random())
        self._contenders: dict[str, Contender] = {}  # by name, so that a version makes way for the next
        self._unplayed: Counter[str] = Counter()  # matches, by label
        self._followed = 0  # the matches in the standings that it last took over
        self._follow_at = 0.0
        self._contenders_for(current_versions(ladder.store))
        self._follow_standings()
        self._catch_up()

    def expect(self, pairings: Sequence[Pairing]) -> None:
        """These matches have been drawn, and are still to be played."""
        for pairing in pairings:
            self._unplayed.update(pairing.seats)
            seated = [contender for label in pairing.seats if (contender := self._known(label))]
            count_drawn(seated, matches_each=self._ladder.terms.matches_each)

    def saw(self, stored: Sequence[Played]) -> None:
        """Called with each batch of results, once it is stored."""
        for played in stored:
            for label, think_time in zip(played.record.seats, played.times, strict=True):
                contender = self._known(label)
                if contender and played.record.ended_by_withdrawal:
                    contender.drawn -= 1  # another match is drawn in its place
                elif contender:
                    contender.count_result(think_time.seconds)
            self._learn_from(played)
        self._unplayed -= Counter(label for played in stored for label in played.record.seats)
        if stored and time.monotonic() >= self._follow_at:
            self._follow_standings()

    def unsettled(self, versions: Sequence[Version]) -> int:
        """How many of them need more tables."""
        matches_each = self._ladder.terms.matches_each
        return sum(contender.drawn < matches_each for contender in self._contenders_for(versions))

    def draw_quick(self, versions: Sequence[Version], held_up: Counter[str]) -> list[Table]:
        """The tables of one round among the quick ones of these. There are none if those are settled or too few.

        `held_up` counts each label's matches in long heats. A quick version does not wait for those to settle.
        """
        quick = [each for each in self._contenders_for(versions) if not is_slow(each, self._seats)]
        for contender in quick:
            contender.held_up = held_up[contender.label]
        tables = self._quick_drawing.draw(quick, matches_each=self._ladder.terms.matches_each)
        for contender in quick:
            contender.held_up = 0
        return tables

    def draw_long(self, versions: Sequence[Version], *, only_newcomers: bool = False) -> list[Table]:
        """A round for a slow version, or for a quick one that lacks quick rivals."""
        field = self._contenders_for(versions)
        slow = [each for each in field if is_slow(each, self._seats)]
        leads = slow if len(field) - len(slow) >= self._seats else field
        if only_newcomers:
            leads = [each for each in leads if not each.drawn]
        return self._long_drawing.draw(field, matches_each=self._ladder.terms.matches_each, leads=leads)

    def draw_while_idle(self, versions: Sequence[Version]) -> list[Table]:
        """A round that washes luck out of settled ratings. There is none once all have played enough for that."""
        enough = IDLE_MULTIPLE * self._ladder.terms.matches_each
        return self._long_drawing.draw(self._contenders_for(versions), matches_each=enough)

    def is_provisional(self, label: str) -> bool:
        contender = self._known(label)
        return contender is not None and contender.played < self._ladder.terms.matches_each

    def is_slow(self, label: str) -> bool:
        contender = self._known(label)
        return contender is not None and is_slow(contender, self._seats)

    def seconds_for(self, pairings: Sequence[Pairing]) -> float:
        return expected_seconds([list(filter(None, map(self._known, pairing.seats))) for pairing in pairings])

    def saw_pace(self, label: str, *, decision_s: float) -> None:
        """Only results can show that it has become quicker."""
        if contender := self._known(label):
            contender.think_s = max(contender.think_s, self._think_s(decision_s))

    def _think_s(self, decision_s: float) -> float:
        return decision_s * decisions_in_a_match(self._ladder.settings.rules, self._seats)

    # Who is known

    def _known(self, label: str) -> Contender | None:
        name, _ = split_label(label)
        contender = self._contenders.get(name)
        return contender if contender and contender.label == label else None

    def _contenders_for(self, versions: Sequence[Version]) -> list[Contender]:
        return [self._known(version.label) or self._enter(version) for version in versions]

    def _enter(self, version: Version) -> Contender:
        """It may have played before: in an earlier run, or before its name went back to it."""
        store = self._ladder.store
        predecessor = self._contenders.get(version.name)
        contender = predecessor.successor(version.label) if predecessor else Contender(version.label)
        contender.start_s = version.start_s
        if version.decision_s:
            contender.think_s = self._think_s(version.decision_s)
        contender.played = matches_played(store, version.id)
        contender.drawn = contender.played + self._unplayed[version.label]
        if 0 < contender.played < self._ladder.terms.matches_each:
            contender.met = rivals_met(store, version.id)
        self._contenders[version.name] = contender
        return contender

    # Their estimates

    def _learn_from(self, played: Played) -> None:
        record = played.record
        if record.fault:  # its places say nothing of the other bots
            return
        contenders = map(self._known, record.seats)
        finishers = [(each, place) for each, place in zip(contenders, record.places, strict=True) if each]
        if finishers:
            learn(finishers)

    def _follow_standings(self) -> None:
        standings = self._ladder.ratings.read()
        self._follow_at = time.monotonic() + _FOLLOW_S
        if standings.matches == self._followed:
            return
        at_the_start = not self._followed
        self._followed = standings.matches
        for row in standings.ranking:
            contender = self._known(row.name)
            if contender is None or not row.matches:
                continue
            # Standings lag, so a newcomer's running estimate may rest on far more matches than its row.
            if at_the_start or 2 * row.matches >= contender.played:
                contender.mu = row.mu
                contender.sigma = row.sigma
            if at_the_start:  # later, its latest matches tell more than the mean of all
                contender.think_s = (row.think_ms or 0) / 1000 * row.decisions / row.matches

    def _catch_up(self) -> None:
        store = self._ladder.store
        stored = store.count()
        after = max(self._followed, stored - _MOST_CAUGHT_UP)
        for played in store.arrivals(after=after, until=stored, damaged=set()):
            self._learn_from(played)
            for label, think_time in zip(played.record.seats, played.times, strict=True):
                if (contender := self._known(label)) and not contender.think_s:
                    contender.think_s = think_time.seconds
