"""What the environments pay."""

from collections.abc import Sequence
from typing import Literal

from arena.game.deal import Deal
from arena.game.match import Match

Reward = Literal["match", "deal"]
_POINTS_FOR_ONE = 100


def checked_reward(reward: str) -> Reward:
    if reward not in ("match", "deal"):
        raise ValueError(f'reward must be "match" or "deal", not {reward!r}')
    return "match" if reward == "match" else "deal"


def rewards_after(match: Match, finished_deal: Deal | None, reward: Reward) -> list[float]:
    """By seat, for the move or the forfeit that has just been made."""
    seats = range(len(match.totals))
    if reward == "deal" and finished_deal and finished_deal.scores:
        return [_margin(finished_deal.scores, seat) / _POINTS_FOR_ONE for seat in seats]
    if match.fault and reward == "deal":  # or a forfeit would be the cheapest way out of a bad deal
        loss = match.rules.target / _POINTS_FOR_ONE
        return [loss * _share_beaten(match.places, seat) for seat in seats]
    if match.end and reward == "match":
        return [_share_beaten(match.places, seat) for seat in seats]
    return [0.0 for _ in seats]


def _margin(scores: Sequence[int], seat: int) -> float:
    return scores[seat] - (sum(scores) - scores[seat]) / (len(scores) - 1)


def _share_beaten(places: Sequence[int], seat: int) -> float:
    """From 1 for first place to -1 for last."""
    behind = sum(place > places[seat] for place in places)
    ahead = sum(place < places[seat] for place in places)
    return (behind - ahead) / (len(places) - 1)
