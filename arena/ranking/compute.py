"""From a ledger to standings."""

from collections.abc import Collection, Sequence
from itertools import pairwise, permutations
from typing import Any

import numpy as np

from arena.game.style import STYLE
from arena.ranking.certainty import chance_better, covariance
from arena.ranking.gaps import Z95
from arena.ranking.ledger import EXCUSED, WHOLE, Ledger
from arena.ranking.skill import Guess, rate
from arena.ranking.standings import Meeting, Record, Standing, Standings, Style
from arena.ranking.update import MU, SIGMA, Bools, Ints

_FEW_FORFEITS = 0.1  # as a share of a bot's matches


def _ratio(part: Any, whole: Any, digits: int = 4) -> float | None:
    return round(float(part) / float(whole), digits) if whole else None


def compute_standings(
    ledger: Ledger,
    names: Sequence[str],
    *,
    rivals: Collection[str] | None = None,
    earlier: Sequence[Standing] = (),
) -> Standings:
    """The ledger's bots are indexes into `names`. Neither the order of its rows nor that of the names matters.

    With `rivals`, only the meetings among those are counted. `earlier` standings make the work shorter.
    """
    sorted_names = sorted(names)
    number_of = {name: number for number, name in enumerate(sorted_names)}
    renumbered = np.array([number_of[name] for name in names], np.int64)
    bots = renumbered[ledger["bots"]]
    places = ledger["places"].astype(np.int64)
    forfeiters = ledger["forfeiter"].astype(np.int64)
    seats = range(bots.shape[1])

    skills = rate(ledger, bots, len(names), guess=_guess(earlier, number_of))
    errors = covariance(skills, bots, forfeiters, ledger["series"])
    ratings = np.round(skills.mu - 3 * skills.sigma, 3) + 0.0  # adding zero turns -0.0 into 0.0
    order = np.argsort(-ratings, kind="stable").tolist()
    better_than_next = {bot: round(chance_better(skills.mu, errors, bot, below), 4) for bot, below in pairwise(order)}

    # These masks are matches by seats. A forfeited match gives a place only to the bot that forfeited it.
    forfeited = forfeiters[:, None] == np.array(seats)
    counted = forfeited | (forfeiters == WHOLE)[:, None]
    charted = [bot for bot in order if rivals is None or sorted_names[bot] in rivals]
    meetings = _Meetings(bots, places, counted, sorted_names, among=charted)
    seatings = _seatings(bots, len(names))

    ranking = []
    for rank, bot in enumerate(order, start=1):
        own_matches, own_seats = np.divmod(seatings[bot], len(seats))
        own = (own_matches, own_seats)
        played = own_matches[forfeiters[own_matches] != EXCUSED]
        counted_places = places[own][counted[own]]
        counted_seats = own_seats[counted[own]]
        overall = _record(counted_places)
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
            matches=len(np.unique(played)),  # a comparison's copies take several seats of one
            wins=overall.wins,
            mean_place=overall.mean_place,
            forfeits=int(forfeited[own].sum()),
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
            by_seat=[_record(counted_places[counted_seats == seat]) for seat in seats],
            against=meetings.of(bot),
        )
        ranking.append(standing)
    return Standings(matches=len(ledger), ranking=ranking)


def _guess(earlier: Sequence[Standing], number_of: dict[str, int]) -> Guess | None:
    if not earlier:
        return None
    guess = Guess(mu=np.full(len(number_of), MU), sigma=np.full(len(number_of), SIGMA))
    for row in earlier:
        # Forfeits are charged after the sweeps, and many take a mu far from where those end.
        if row.name in number_of and row.forfeits < _FEW_FORFEITS * row.matches:
            guess.mu[number_of[row.name]] = row.mu
            guess.sigma[number_of[row.name]] = row.sigma
    return guess


def _seatings(bots: Ints, count: int) -> list[Ints]:
    """By bot, where it sat: ascending indexes into `bots` laid flat."""
    by_bot = np.argsort(bots, axis=None, kind="stable")
    ends = np.bincount(bots.ravel(), minlength=count).cumsum()
    return np.split(by_bot, ends[:-1])


def _record(places: Ints) -> Record:
    matches = len(places)
    return Record(matches=matches, wins=int((places == 1).sum()), mean_place=_ratio(places.sum(), matches))


class _Meetings:
    """How often each bot finished ahead of each other one, or level with it."""

    def __init__(self, bots: Ints, places: Ints, counted: Bools, names: Sequence[str], *, among: list[int]) -> None:
        self._names = [names[bot] for bot in among]
        self._lines = np.full(len(names), -1)  # by bot, its row and column below, or -1
        self._lines[among] = np.arange(len(among))
        self._ahead = np.zeros((len(among), len(among)), np.int64)
        self._level = np.zeros_like(self._ahead)
        lines = self._lines[bots]
        included = lines >= 0
        for seat, other in permutations(range(bots.shape[1]), 2):
            met = (counted[:, seat] | counted[:, other]) & included[:, seat] & included[:, other]
            met &= bots[:, seat] != bots[:, other]
            ahead = met & (places[:, seat] < places[:, other])
            level = met & (places[:, seat] == places[:, other])
            np.add.at(self._ahead, (lines[ahead, seat], lines[ahead, other]), 1)
            np.add.at(self._level, (lines[level, seat], lines[level, other]), 1)

    def of(self, bot: int) -> dict[str, Meeting]:
        """By name, with those that it has met."""
        line = self._lines[bot]
        if line < 0:
            return {}
        counts = np.column_stack([self._ahead[line], self._level[line], self._ahead[:, line]]).tolist()
        return {name: Meeting(*met) for name, met in zip(self._names, counts, strict=True) if any(met)}


def _style(sums: dict[str, int]) -> Style:
    return Style(
        auctions_won=_ratio(sums["auctions"], sums["deals"]),
        contracts_made=_ratio(sums["made"], sums["contracts"]),
        mean_contract=_ratio(sums["contract_sum"], sums["contracts"], digits=1),
        marriages=_ratio(sums["marriages"], sums["deals"]),
        bombs=_ratio(sums["bombs"], sums["auctions"]),
        defender_points=_ratio(sums["defence_points"], sums["defences"], digits=1),
    )
