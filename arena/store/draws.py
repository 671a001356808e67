"""The rounds that a ladder has drawn, and what its draws must know of the matches that are stored."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sqlalchemy import func
from sqlmodel import col, select

from arena.game.record import FaultKind
from arena.store.schema import Draw, MatchRow, SeatRow, TournamentRow
from arena.store.store import Store

_CHUNK = 200  # draws read at a time
_CUT_SHORT = ("forfeited", "void")


def add_draw(store: Store, tables: Sequence[Sequence[str]]) -> Draw:
    """Each table plays a match for each of its seats. Only the runner may draw."""
    entrant_ids = {entrant.name: entrant.id for entrant in store.entrants}
    with store.changing() as session:
        row = session.get_one(TournamentRow, 1)
        last_round = session.exec(select(func.max(Draw.round))).one() or 0
        seated = [[entrant_ids[label] for label in table] for table in tables]
        draw = Draw(round=last_round + 1, first_match=row.planned, tables=seated)
        row.planned += sum(map(len, tables))
        session.add(draw)
    store.row.planned = row.planned
    return draw


def latest_draws_first(store: Store) -> Iterator[Draw]:
    query = select(Draw).order_by(col(Draw.round).desc()).limit(_CHUNK)
    with store.reading() as session:
        draws = session.exec(query).all()
    while draws:
        yield from draws
        with store.reading() as session:
            draws = session.exec(query.where(Draw.round < draws[-1].round)).all()


def matches_played(store: Store, entrant_id: int) -> int:
    """Without those that a withdrawal ended, which a ladder's ranking does not count either."""
    own = select(func.count()).select_from(SeatRow).where(SeatRow.entrant == entrant_id)
    forfeits = own.join(MatchRow, col(MatchRow.number) == SeatRow.number).where(col(SeatRow.result).in_(_CUT_SHORT))
    withdrawals = forfeits.where(col(MatchRow.fault)["kind"].as_string() == FaultKind.WITHDRAWN)
    with store.reading() as session:
        return session.exec(own).one() - session.exec(withdrawals).one()


def rivals_met(store: Store, entrant_id: int) -> Counter[str]:
    query = select(MatchRow.seats).join(SeatRow, col(SeatRow.number) == MatchRow.number)
    with store.reading() as session:
        tables = session.exec(query.where(SeatRow.entrant == entrant_id)).all()
    store.meet_new_entrants()
    return Counter(store.names[entrant] for table in tables for entrant in table if entrant != entrant_id)
