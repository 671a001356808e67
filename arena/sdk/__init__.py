"""What a Python bot imports. These names are Arena's whole public Python interface."""

from arena.game.cards import DECK, Card, Rank, Suit, marriages
from arena.game.moves import Kind, Move, Turn
from arena.game.rules import Rules
from arena.game.tricks import beats, legal_cards, trick_winner
from arena.game.view import DealResult, End, MatchResult, Phase, View
from arena.sdk.bot import Bot
from arena.sdk.client import run
from arena.sdk.knowledge import known_cards, known_voids, possible_cards, unplayed_cards, unseen_cards

__all__ = [
    "DECK",
    "Bot",
    "Card",
    "DealResult",
    "End",
    "Kind",
    "MatchResult",
    "Move",
    "Phase",
    "Rank",
    "Rules",
    "Suit",
    "Turn",
    "View",
    "beats",
    "known_cards",
    "known_voids",
    "legal_cards",
    "marriages",
    "possible_cards",
    "run",
    "trick_winner",
    "unplayed_cards",
    "unseen_cards",
]
