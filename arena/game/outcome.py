"""How a deal ended: all that scoring needs to know of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from arena.game.cards import Card
from arena.game.moves import Turn


class Ending(StrEnum):
    MADE = "made"
    FAILED = "failed"
    BOMBED = "bombed"
    REDEALT = "redealt"

    @staticmethod
    def of_contract(contract: int, points: int) -> "Ending":
        """How a deal ends that was played out or claimed, given the declarer's points."""
        return MADE if points >= contract else FAILED


# Reading a member from its enum takes 15 times as long as reading a global, and these are read for every deal.
MADE = Ending.MADE
FAILED = Ending.FAILED
BOMBED = Ending.BOMBED
REDEALT = Ending.REDEALT
PLAYED_OUT = (MADE, FAILED)


@dataclass(slots=True)
class DealOutcome:
    """`Sheet.after` scores it, and `Sheet.reasons` says why each seat's score is what it is."""

    ending: Ending
    declarer: int
    contract: int
    points: Sequence[int]  # by seat: cards won and marriages declared
    claimed: bool = False  # the defenders agreed that the declarer takes the rest
    trick_winners: Sequence[int] = ()  # a seat for each trick; an agreed claim is one trick
    marriages: Sequence[Turn] = ()  # the leads that declared one
    talon: Sequence[Card] = ()  # as dealt
