"""A record as the steps that the replay viewer shows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from arena.game.cards import spell
from arena.game.deal import Deal
from arena.game.moves import Turn
from arena.game.packing import DealRecord
from arena.game.record import MatchRecord
from arena.game.remarks import marks, remarks
from arena.game.sheet import Sheet
from arena.web.scene import deal_heading, in_words, scene_of

Scene = dict[str, Any]


def replay_data(record: MatchRecord) -> dict[str, Any]:
    """A step for each move. To keep the page small, a step holds only changes, which static/replay.js adds up.

    Its `all` is what changed in the scene with every hand open. Its `seats` holds, for each seat, what must then be
    put right to give that seat's own scene, which is made from the seat's view alone.
    """
    deals = []
    sheet = Sheet.first(record.rules, len(record.seats))
    for stored in record.deals:
        deal = Deal(sheet, stored.hands, stored.talon)
        heading = deal_heading(deal.view(0))
        steps = _steps(deal, stored, record.seats)
        why = remarks(sheet, deal.outcome, record.seats) if deal.outcome else []
        sheet = deal.next_sheet or sheet  # only the last deal can be unfinished
        deals.append(heading | {"steps": steps, "scores": stored.scores, "remarks": why, "marks_after": marks(sheet)})
    return {"names": record.seats, "target": record.rules.target, "deals": deals}


def _steps(deal: Deal, stored: DealRecord, names: tuple[str, ...]) -> list[dict[str, Any]]:
    steps = []
    open_scene: Scene = {}
    seat_scenes: list[Scene] = [{} for _ in names]
    turns_seen = [0] * len(names)
    for index, turn in enumerate(stored.turns):
        if index > 0:  # the opening bid makes itself
            deal.apply(turn.seat, turn.move)
        scene = _open_scene(deal) | {"lines": _lines([turn], names)}
        for_all = _changes(open_scene, scene)
        open_scene = scene
        for_seats = []
        for seat in range(len(names)):
            view = deal.view(seat)
            news = view.history[turns_seen[seat] :]
            turns_seen[seat] = len(view.history)
            scene = scene_of(view) | {"turn": deal.waiting_seen_by(seat), "lines": _lines(news, names)}
            for_seats.append(_changes(seat_scenes[seat] | for_all, scene))
            seat_scenes[seat] = scene
        steps.append({"all": for_all, "seats": for_seats})
    return steps


def _open_scene(deal: Deal) -> Scene:
    view = replace(deal.view(deal.declarer), phase=deal.phase, talon=deal.talon, history=tuple(deal.turns))
    hands = [spell(deal.hand(seat)) for seat in range(view.seats)]
    return scene_of(view) | {"hands": hands, "aside": spell(deal.aside), "turn": deal.waiting}


def _lines(turns: Sequence[Turn], names: tuple[str, ...]) -> list[tuple[int, str]]:
    """What a step adds to the log."""
    return [(turn.seat, in_words(turn.move, names)) for turn in turns]


def _changes(before: Scene, after: Scene) -> Scene:
    return {key: value for key, value in after.items() if key not in before or before[key] != value}
