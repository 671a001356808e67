"""From a ledger to standings."""

from collections.abc import Sequence
from itertools import pairwise, permutations
from typing import Any

import numpy as np

from arena.ranking.certainty import Z95, chance_better, covariance
from arena.ranking.ledger import STYLE, Ledger
from arena.ranking.pause import Pause, no_pause
from arena.ranking.skill import rate
from arena.ranking.standings import Meeting, Record, Standing, Standings, Style
from arena.ranking.update import Bools, Ints


def _ratio(part: Any, whole: Any, digits: int = 4) -> float | None:
    return round(float(part) / float(whole), digits) if whole else None


def compute_standings(ledger: Ledger, names: Sequence[str], pause: Pause = no_pause) -> Standings:
    """The ledger's bots are indexes into `names`. Neither the order of its rows nor that of the names matters."""
    sorted_names = sorted(names)
    renumbered = np.array([sorted_names.index(name) for name in names], np.int64)
    bots = renumbered[ledger["bots"]]
    places = ledger["places"].astype(np.int64)
    forfeiters = ledger["forfeiter"].astype(np.int64)
    seats = range(bots.shape[1])

    skills = rate(bots, places, forfeiters, len(names), pause)
    errors = covariance(skills, bots, forfeiters, ledger["series"])
    ratings = np.round(skills.mu - 3 * skills.sigma, 3) + 0.0  # adding zero turns -0.0 into 0.0
    order = np.argsort(-ratings, kind="stable").tolist()
    better_than_next = {bot: round(chance_better(skills.mu, errors, bot, below), 4) for bot, below in pairwise(order)}

    # These masks are matches by seats. A forfeited match counts only for the bot that forfeited it.
    forfeited = forfeiters[:, None] == np.array(seats)
    counted = forfeited | (forfeiters < 0)[:, None]
    meetings = _Meetings(bots, places, counted, sorted_names)

    ranking = []
    for rank, bot in enumerate(order, start=1):
        pause()
        own = bots == bot
        own_counted = own & counted
        overall = _record(places[own_counted])
        mu = float(skills.mu[bot])
        margin = Z95 * max(float(errors[bot, bot]), 0) ** 0.5
        decisions = int(ledger["decisions"][own].sum())
        seconds = ledger["seconds"][own].sum(dtype=float)
        longest_seconds = float(ledger["longest"][own].max(initial=0))
        style_sums = ledger["style"][own].sum(axis=0)
        standing = Standing(
            rank=rank,
            name=sorted_names[bot],
            mu=round(mu, 3),
            sigma=round(float(skills.sigma[bot]), 3),
            rating=float(ratings[bot]),
            matches=int(own.sum()),
            wins=overall.wins,
            mean_place=overall.mean_place,
            forfeits=int((own & forfeited).sum()),
            win_share=_ratio(overall.wins, overall.matches),
            mu_low=round(mu - margin, 3),
            mu_high=round(mu + margin, 3),
            better_than_next=better_than_next.get(bot),
            decisions=decisions,
            think_ms=_ratio(1000 * seconds, decisions),
            longest_ms=round(1000 * longest_seconds, 3),
            processor_s=round(float(ledger["processor"][own].sum(dtype=float)), 3),
            grace_s=round(float(ledger["grace"][own].sum(dtype=float)), 3),
            style=_style(dict(zip(STYLE, style_sums, strict=True))),
            by_seat=[_record(places[own_counted[:, seat], seat]) for seat in seats],
            against=meetings.of(bot, order),
        )
        ranking.append(standing)
    return Standings(matches=len(ledger), ranking=ranking)


def _record(places: Ints) -> Record:
    matches = len(places)
    return Record(matches=matches, wins=int((places == 1).sum()), mean_place=_ratio(places.sum(), matches))


class _Meetings:
    """How often each bot finished ahead of each other one, or level with it."""

    def __init__(self, bots: Ints, places: Ints, counted: Bools, names: Sequence[str]) -> None:
        self._names = names
        self._ahead = np.zeros((len(names), len(names)), np.int64)
        self._level = np.zeros_like(self._ahead)
        for seat, other in permutations(range(bots.shape[1]), 2):
            met = counted[:, seat] | counted[:, other]
            ahead = met & (places[:, seat] < places[:, other])
            level = met & (places[:, seat] == places[:, other])
            np.add.at(self._ahead, (bots[ahead, seat], bots[ahead, other]), 1)
            np.add.at(self._level, (bots[level, seat], bots[level, other]), 1)

    def of(self, bot: int, others: Sequence[int]) -> dict[str, Meeting]:
        """By name, with those of the others that it has met."""
        meetings = {}
        for other in others:
            ahead = int(self._ahead[bot, other])
            level = int(self._level[bot, other])
            behind = int(self._ahead[other, bot])
            if ahead or level or behind:
                meetings[self._names[other]] = Meeting(ahead=ahead, level=level, behind=behind)
        return meetings


def _style(sums: dict[str, int]) -> Style:
    return Style(
        auctions_won=_ratio(sums["auctions"], sums["deals"]),
        contracts_made=_ratio(sums["made"], sums["contracts"]),
        mean_contract=_ratio(sums["contract_sum"], sums["contracts"], digits=1),
        marriages=_ratio(sums["marriages"], sums["deals"]),
        bombs=_ratio(sums["bombs"], sums["auctions"]),
        defender_points=_ratio(sums["defence_points"], sums["defences"], digits=1),
    )
