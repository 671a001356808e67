"""What a Python bot imports. These names are Arena's whole public Python interface."""

from typing import Any

from arena.game.cards import DECK, Card, Rank, Suit, marriages
from arena.game.deal import Deal, IllegalMove
from arena.game.moves import Kind, Move, Turn
from arena.game.packing import DealRecord
from arena.game.record import MatchRecord
from arena.game.rules import Rules
from arena.game.tricks import beats, legal_cards, trick_winner
from arena.game.view import DealResult, End, MatchResult, Phase, View
from arena.sdk.bot import Bot
from arena.sdk.client import run
from arena.sdk.in_process import play_match
from arena.sdk.knowledge import known_aside, known_cards, known_voids, possible_cards, unplayed_cards, unseen_cards
from arena.sdk.sampling import sample_deal, sample_deals, sample_hands

__all__ = [
    "DECK",
    "Bot",
    "Card",
    "Deal",
    "DealRecord",
    "DealResult",
    "End",
    "IllegalMove",
    "Kind",
    "MatchRecord",
    "MatchResult",
    "Move",
    "Phase",
    "Rank",
    "Rules",
    "Suit",
    "Turn",
    "View",
    "beats",
    "known_aside",
    "known_cards",
    "known_voids",
    "legal_cards",
    "marriages",
    "pettingzoo_env",
    "play_match",
    "possible_cards",
    "run",
    "sample_deal",
    "sample_deals",
    "sample_hands",
    "trick_winner",
    "unplayed_cards",
    "unseen_cards",
]


def pettingzoo_env(seats: int = 4, rules: Rules | None = None, render_mode: str | None = None) -> Any:
    """A PettingZoo AEC environment with action masks. It needs the extra `pettingzoo`."""
    try:
        from arena.sdk.zoo import ThousandEnv
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"{error}; in Arena's folder, run: pip install '.[pettingzoo]'") from None
    return ThousandEnv(seats, rules or Rules(), render_mode)
