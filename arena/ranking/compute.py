"""From a ledger to standings."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.ranking.certainty import Z95, chance_better, covariance
from arena.ranking.ledger import STYLE, Ledger
from arena.ranking.skill import rate
from arena.ranking.standings import Meeting, Record, Standing, Standings, Style
from arena.ranking.update import Ints


def _ratio(part: Any, whole: Any, digits: int = 4) -> float | None:
    return round(float(part) / float(whole), digits) if whole else None


def compute_standings(ledger: Ledger, names: Sequence[str]) -> Standings:
    """The ledger's bots are indexes into `names`. Neither the order of its rows nor that of the names matters."""
    alphabet = sorted(names)
    bots = np.array([alphabet.index(name) for name in names], np.int64)[ledger["bots"]]
    places, forfeiters = ledger["places"].astype(np.int64), ledger["forfeiter"].astype(np.int64)
    skills = rate(bots, places, forfeiters, len(names))
    errors = covariance(skills, bots, forfeiters, ledger["series"])
    ratings = np.round(skills.mu - 3 * skills.sigma, 3) + 0.0
    order = np.argsort(-ratings, kind="stable").tolist()
    forfeited = forfeiters[:, None] == np.arange(bots.shape[1])
    counted = forfeited | (forfeiters < 0)[:, None]
    ahead, level = _meetings(bots, places, counted, len(names))
    ranking = []
    for rank, bot in enumerate(order, 1):
        own = bots == bot
        overall, mu = _record(places[own & counted]), float(skills.mu[bot])
        margin = Z95 * max(float(errors[bot, bot]), 0) ** 0.5
        decisions = int(ledger["decisions"][own].sum())
        standing = Standing(
            rank=rank,
            name=alphabet[bot],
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
            better_than_next=round(chance_better(skills.mu, errors, bot, order[rank]), 4)
            if rank < len(order)
            else None,
            decisions=decisions,
            think_ms=_ratio(1000 * ledger["seconds"][own].sum(dtype=float), decisions),
            longest_ms=round(1000 * float(ledger["longest"][own].max(initial=0)), 3),
            style=_style(dict(zip(STYLE, ledger["style"][own].sum(axis=0), strict=True))),
            by_seat=[_record(places[(own & counted)[:, seat], seat]) for seat in range(bots.shape[1])],
            against={
                alphabet[other]: Meeting(int(ahead[bot, other]), int(level[bot, other]), int(ahead[other, bot]))
                for other in order
                if ahead[bot, other] + level[bot, other] + ahead[other, bot]
            },
        )
        ranking.append(standing)
    return Standings(len(ledger), ranking)


def _record(places: Ints) -> Record:
    return Record(len(places), int((places == 1).sum()), _ratio(places.sum(), len(places)))


def _meetings(bots: Ints, places: Ints, counted: Any, count: int) -> tuple[Ints, Ints]:
    ahead, level = np.zeros((2, count, count), np.int64)
    for one in range(bots.shape[1]):
        for other in set(range(bots.shape[1])) - {one}:
            met, lead = counted[:, one] | counted[:, other], places[:, other] - places[:, one]
            for table, chosen in ((ahead, met & (lead > 0)), (level, met & (lead == 0))):
                np.add.at(table, (bots[chosen, one], bots[chosen, other]), 1)
    return ahead, level


def _style(sums: dict[str, int]) -> Style:
    return Style(
        auctions_won=_ratio(sums["auctions"], sums["deals"]),
        contracts_made=_ratio(sums["made"], sums["contracts"]),
        mean_contract=_ratio(sums["contract_sum"], sums["contracts"], 1),
        marriages=_ratio(sums["marriages"], sums["deals"]),
        bombs=_ratio(sums["bombs"], sums["auctions"]),
        defender_points=_ratio(sums["defence_points"], sums["defences"], 1),
    )
