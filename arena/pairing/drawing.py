"""Draws a ladder's rounds. Each is for one unsettled version, the lead, which sits at all of its tables."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, hypot, inf, log
from random import Random

from arena.pairing.contender import LUCK, Contender
from arena.pairing.schedule import Table

MOST_VERSIONS = 12  # in a round, since each needs a process
MOST_TABLES = 32  # in a round
ROUND_S = 15.0  # what a round should take at most, so that a new version soon gets a worker
# An idle ladder takes each version to this many times `matches_each`. The luckiest of thirty copies of one bot lies two
# standard errors too high, and after 6 times 400 matches that is under 0.25.
IDLE_MULTIPLE = 6
LARGEST_SHARE = 0.25  # of `matches_each`, against any one rival
REFEREE_S = 0.02  # for each match

_START_S = 0.3  # for each version's process, in the sandbox
_GROWTH = 2  # a round has at most this many times the matches that its lead has played
_UNSETTLED_ODDS = 10  # how much likelier a rival is if it needs matches too
_FEWEST_FOR_WILD_CARD = 6  # rivals in a round


def is_slow(contender: Contender, seats: int) -> bool:
    """Whether its thinking at one table takes longer than a whole round should."""
    return contender.think_s * seats > ROUND_S


def expected_seconds(matches: Sequence[Sequence[Contender]]) -> float:
    """For one referee to start these bots and play their matches."""
    starting_s = sum(max(each.start_s, _START_S) for each in {each for match in matches for each in match})
    return starting_s + sum(REFEREE_S + sum(each.think_s for each in match) for match in matches)


class Drawing:
    """Leads take turns by fair queueing: each gets the same seconds of play, whether it thinks quickly or slowly."""

    def __init__(self, seats: int, random: Random) -> None:
        self._seats = seats
        self._random = random
        self._now = 0.0  # the turn of the latest lead

    def draw(
        self, field: Sequence[Contender], *, matches_each: int, leads: Sequence[Contender] | None = None
    ) -> list[Table]:
        """`field` has one version of each name; by default any may lead. The caller counts in with `count_drawn`."""
        unsettled = [each for each in (field if leads is None else leads) if each.in_sight < matches_each]
        if len(field) < self._seats or not unsettled:
            return []
        lead = min(unsettled, key=self._place_in_queue)
        table_count = self._tables_wanted(lead, matches_each)
        rivals = self._choose_rivals(lead, field, table_count=table_count, matches_each=matches_each)
        tables = self._seat(lead, rivals, table_count)
        while len(tables) > 1 and self._seconds(tables) > ROUND_S:
            tables.pop()
        if lead.drawn:  # a newcomer has jumped the queue
            self._now = max(self._now, lead.turn)
        lead.matches_led = len(tables) * self._seats
        lead.others_done_at = self._now + self._seconds(tables) - lead.matches_led * lead.think_s
        return [tuple(each.label for each in table) for table in tables]

    def _place_in_queue(self, contender: Contender) -> tuple[bool, bool, float, int]:
        has_been_drawn = contender.drawn > 0
        return has_been_drawn, contender.awaits_first_result, max(contender.turn, self._now), contender.drawn

    def _tables_wanted(self, lead: Contender, matches_each: int) -> int:
        """Rounds start small, because the first results show which rivals suit it and how long it thinks."""
        needed = ceil((matches_each - lead.in_sight) / self._seats)
        informed = _GROWTH * lead.played // self._seats
        affordable = int(ROUND_S / (self._seats * (lead.think_s + REFEREE_S)))
        return max(1, min(needed, informed, affordable, MOST_TABLES))

    def _choose_rivals(
        self, lead: Contender, field: Sequence[Contender], *, table_count: int, matches_each: int
    ) -> list[Contender]:
        others = [each for each in field if each is not lead]
        candidates = self._quick_enough(lead, others)
        places = table_count * (self._seats - 1)
        wanted = min(places, MOST_VERSIONS - 1, len(candidates))
        matches_for_each_rival = ceil(places / wanted) * self._seats
        most_met_before = LARGEST_SHARE * matches_each - matches_for_each_rival

        def excess(rival: Contender) -> float:
            return max(0, lead.met[rival.label] - max(0, most_met_before))

        candidates.sort(key=lambda rival: (excess(rival), self._lot(lead, rival, matches_each)))
        rivals = candidates[:wanted]
        # One rival of any strength ties the top of the ladder to the bottom.
        wild_cards = [each for each in candidates[wanted - 1 :] if not excess(each)]
        if wanted >= _FEWEST_FOR_WILD_CARD and wild_cards:
            rivals[-1] = self._random.choice(wild_cards)
        return rivals if lead.drawn else _with_veteran(rivals, [*candidates, *others])

    def _quick_enough(self, lead: Contender, others: list[Contender]) -> list[Contender]:
        """A rival that alone would use up a round is left to leads that are about as slow, if the field allows."""

        def table_s(contender: Contender) -> float:
            return contender.start_s + self._seats * contender.think_s

        costs_s = {each: inf if each.awaits_first_result else table_s(each) for each in others}
        unavoidable_s = sorted(costs_s.values())[self._seats - 2]
        limit_s = max(ROUND_S, 2 * table_s(lead), unavoidable_s)
        return [each for each in others if costs_s[each] <= limit_s]

    def _lot(self, lead: Contender, rival: Contender, matches_each: int) -> float:
        """The lowest lots win, which samples by a bell curve round the lead (Efraimidis and Spirakis, 2006)."""
        reach = hypot(LUCK, lead.sigma, rival.sigma)
        log_odds = -(((lead.mu - rival.mu) / reach) ** 2) / 2
        if rival.drawn < matches_each:
            log_odds += log(_UNSETTLED_ODDS)
        return log(self._random.expovariate(1)) - log_odds

    def _seat(self, lead: Contender, rivals: list[Contender], table_count: int) -> list[list[Contender]]:
        """The rivals share the places evenly, in ever new company and order."""
        tables = []
        seated: Counter[Contender] = Counter()
        for _ in range(table_count):
            least_seated = sorted(rivals, key=lambda rival: (seated[rival], self._random.random()))
            company = least_seated[: self._seats - 1]
            seated.update(company)
            self._random.shuffle(company)
            tables.append([lead, *company])
        return tables

    def _seconds(self, tables: Sequence[Sequence[Contender]]) -> float:
        """Slow starts are left out, since fewer tables would only need more of them."""
        versions = {each for table in tables for each in table}
        one_match_of_each = sum(REFEREE_S + sum(each.think_s for each in table) for table in tables)
        return _START_S * len(versions) + self._seats * one_match_of_each


def _with_veteran(rivals: list[Contender], by_preference: Sequence[Contender]) -> list[Contender]:
    """A first table seats a version that has been drawn before, so that the field never falls apart."""
    veterans = [each for each in by_preference if each.drawn]
    if not veterans or any(rival.drawn for rival in rivals):
        return rivals
    return [*rivals[:-1], veterans[0]]


def count_drawn(seated: Sequence[Contender], *, matches_each: int) -> None:
    """Count one match that is to be played."""
    for contender in seated:
        contender.drawn += 1
        if contender.drawn < matches_each:
            contender.met.update(rival.label for rival in seated if rival is not contender)
        else:
            contender.met.clear()
