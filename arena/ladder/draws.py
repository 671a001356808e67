"""The rounds that a ladder has drawn. Each is stored before it is played."""

from collections.abc import Iterator, Sequence

from sqlalchemy import func
from sqlmodel import col, select

from arena.game.match_id import MatchId
from arena.pairing.schedule import Pairing, Table, rotations
from arena.store.schema import Draw, TournamentRow
from arena.store.store import Store

_CHUNK = 200  # draws read at a time


def store_draw(store: Store, tables: Sequence[Table]) -> list[Pairing]:
    """Returns the round's matches. Only the runner may draw."""
    seated = {label for table in tables for label in table}
    entrant_ids = {entrant.name: entrant.id for entrant in store.entrants if entrant.name in seated}
    with store.changing() as session:
        row = session.get_one(TournamentRow, 1)
        last_round = session.exec(select(func.max(Draw.round))).one() or 0
        draw = Draw(
            round=last_round + 1,
            first_match=row.planned,
            tables=[[entrant_ids[label] for label in table] for table in tables],
        )
        pairings = _matches_of(draw, store.names)
        row.planned += len(pairings)
        session.add(draw)
    store.row.planned = row.planned
    return pairings


def unplayed_draws(store: Store) -> list[list[Pairing]]:
    """Of each round that a stopped run left unfinished, the matches that are not stored. Oldest first."""
    missing = store.row.planned - store.count()
    unfinished = []
    for draw in _latest_first(store):
        if not missing:
            break
        pairings = _matches_of(draw, store.names)
        stored = store.stored_among(range(pairings[0].number, pairings[-1].number + 1))
        if unplayed := [pairing for pairing in pairings if pairing.number not in stored]:
            unfinished.append(unplayed)
            missing -= len(unplayed)
    return unfinished[::-1]


def _latest_first(store: Store) -> Iterator[Draw]:
    query = select(Draw).order_by(col(Draw.round).desc()).limit(_CHUNK)
    with store.reading() as session:
        draws = session.exec(query).all()
    while draws:
        yield from draws
        with store.reading() as session:
            draws = session.exec(query.where(Draw.round < draws[-1].round)).all()


def _matches_of(draw: Draw, labels: Sequence[str]) -> list[Pairing]:
    pairings: list[Pairing] = []
    for table_number, entrant_ids in enumerate(draw.tables, 1):
        table = tuple(labels[entrant_id] for entrant_id in entrant_ids)
        for rotation, seats in enumerate(rotations(table), 1):
            match_id = MatchId(round=draw.round, table=table_number, rotation=rotation)
            pairings.append(Pairing(number=draw.first_match + len(pairings), id=match_id, seats=seats))
    return pairings
