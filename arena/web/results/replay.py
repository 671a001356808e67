"""A record as the steps that the replay viewer shows."""

from typing import Any

from arena.game.cards import spell
from arena.game.deal import Deal
from arena.game.moves import GIVE_UNSEEN, Turn
from arena.game.record import MatchRecord
from arena.game.replay import Replay
from arena.game.view import Phase
from arena.web.scene import deal_heading, in_words, scene_of


def replay_data(record: MatchRecord) -> dict[str, Any]:
    """Each step holds only what changed since the one before."""
    deals: list[dict[str, Any]] = []
    if record.deals:
        replay = Replay(record)
        for _ in replay:  # to its end, which leaves every deal as it began and as it was played
            pass
        deals = [
            _deal(deal, stored.turns, record.seats)
            for deal, stored in zip(replay.match.deals, record.deals, strict=True)
        ]
    for deal, stored in zip(deals, record.deals, strict=True):
        deal["scores"] = stored.scores
    return {"names": record.seats, "target": record.rules.target, "deals": deals}


def _deal(played: Deal, turns: tuple[Turn, ...], names: tuple[str, ...]) -> dict[str, Any]:
    deal, steps, before = Deal(played.sheet, played.dealt, played.talon), [], dict[str, Any]()
    for index, turn in enumerate(turns):
        if index:
            deal.apply(turn.seat, turn.move)
        views = [deal.view(seat) for seat in range(len(names))]
        step = scene_of(views[deal.declarer]) | {
            "hands": [spell(view.hand) for view in views],
            "shown": bool(views[0].shown),
            "seesTalon": [view.seat for view in views if view.talon],
            "turn": deal.waiting,
            "by": turn.seat,
            "words": in_words(turn.move, names),
            # Who saw the move itself, if not all did, and what the others saw of it.
            "knowers": None if deal.phase is Phase.VOTE else _knowers(turn, [view.history[-1] for view in views]),
            "rumour": None if turn.move.to is None else in_words(GIVE_UNSEEN[turn.move.to], names),
        }
        step["talon"] = step["talon"] and spell(deal.talon)
        steps.append({key: value for key, value in step.items() if key not in before or before[key] != value})
        before = step
    return deal_heading(views[0]) | {"steps": steps}


def _knowers(turn: Turn, latest: list[Turn]) -> list[int] | None:
    private = turn.move.to is not None or str(turn.move) == "keep"
    return [seat for seat, seen in enumerate(latest) if seen is turn] if private else None
