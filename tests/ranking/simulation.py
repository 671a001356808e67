"""Results drawn from TrueSkill's own model, with known skills."""

import numpy as np

from arena.pairing.schedule import RoundRobin
from arena.ranking.compute import compute_standings
from arena.ranking.ledger import row_type
from arena.ranking.update import BETA


def simulate(rng, skills, rounds, luck=0.0, schedule=None):
    """A ledger. `luck` is the share of the variance that comes from the cards, which stay with a seat for a series."""
    schedule = schedule or RoundRobin(range(len(skills)), 4)
    bots = np.array([[pairing.seats for pairing in series] for series in schedule.series(rounds)])
    series, matches_a_series, seats = bots.shape
    cards = rng.normal(0, BETA * luck**0.5, (series, 1, seats))
    noise = rng.normal(0, BETA * (1 - luck) ** 0.5, bots.shape)
    performances = np.asarray(skills)[bots] + cards + noise
    finishing_order = (-performances).argsort(axis=2)
    places = finishing_order.argsort(axis=2) + 1
    ledger = ledger_from(bots.reshape(-1, seats), places.reshape(-1, seats))
    ledger["series"] = np.arange(len(ledger)) // matches_a_series
    return ledger


def ledger_from(bots, places, forfeiter=-1):
    ledger = np.zeros(len(bots), row_type(len(bots[0])))
    ledger["bots"] = bots
    ledger["places"] = places
    ledger["forfeiter"] = forfeiter
    ledger["number"] = ledger["series"] = np.arange(len(bots))
    return ledger


def rows_of(ledger, count=None):
    """Each bot's standing, in the order of the bots' numbers."""
    names = [f"{bot:03}" for bot in range(count or ledger["bots"].max() + 1)]
    return sorted(compute_standings(ledger, names).ranking, key=lambda row: row.name)
