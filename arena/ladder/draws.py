"""The rounds that a ladder has drawn. Each is stored before it is played."""

from collections.abc import Sequence

from arena.game.match_id import MatchId
from arena.pairing.schedule import Pairing, Table, rotations
from arena.store.draws import add_draw, latest_draws_first
from arena.store.schema import Draw
from arena.store.store import Store


def store_draw(store: Store, tables: Sequence[Table]) -> list[Pairing]:
    """Returns the round's matches."""
    return _matches_of(add_draw(store, tables), store.names)


def unplayed_draws(store: Store) -> list[list[Pairing]]:
    """Of each round that a stopped run left unfinished, the matches that are not stored. Oldest first."""
    missing = store.row.planned - store.count()
    unfinished = []
    for draw in latest_draws_first(store):
        if not missing:
            break
        pairings = _matches_of(draw, store.names)
        stored = store.stored_among(range(pairings[0].number, pairings[-1].number + 1))
        if unplayed := [pairing for pairing in pairings if pairing.number not in stored]:
            unfinished.append(unplayed)
            missing -= len(unplayed)
    return unfinished[::-1]


def _matches_of(draw: Draw, labels: Sequence[str]) -> list[Pairing]:
    pairings: list[Pairing] = []
    for table_number, entrant_ids in enumerate(draw.tables, 1):
        table = tuple(labels[entrant_id] for entrant_id in entrant_ids)
        for rotation, seats in enumerate(rotations(table), 1):
            match_id = MatchId(round=draw.round, table=table_number, rotation=rotation)
            pairings.append(Pairing(number=draw.first_match + len(pairings), id=match_id, seats=seats))
    return pairings
