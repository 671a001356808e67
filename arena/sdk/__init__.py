"""What a Python bot imports. These names are Arena's whole public Python interface."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from arena.client.bot import Bot
from arena.client.in_process import play_match
from arena.client.responder import run
from arena.client.samples import sample_bot
from arena.game.cards import DECK, Card, Rank, Suit, marriages
from arena.game.deal import Deal, IllegalMove
from arena.game.deal_bytes import DealRecord
from arena.game.knowledge import known_aside, known_cards, known_voids, possible_cards, unplayed_cards, unseen_cards
from arena.game.moves import MOVES as _MOVES
from arena.game.moves import Kind, Move, Turn
from arena.game.record import MatchRecord
from arena.game.rules import Rules
from arena.game.sampling import sample_deal, sample_deals, sample_hands
from arena.game.tricks import beats, legal_cards, trick_winner
from arena.game.view import DealResult, End, MatchResult, Phase, View

if TYPE_CHECKING:
    from arena.competition.comparison import ComparisonResult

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
    "compare",
    "gymnasium_env",
    "known_aside",
    "known_cards",
    "known_voids",
    "legal_cards",
    "marriages",
    "move_for",
    "observe",
    "pettingzoo_env",
    "play_match",
    "possible_cards",
    "run",
    "sample_bot",
    "sample_deal",
    "sample_deals",
    "sample_hands",
    "trick_winner",
    "unplayed_cards",
    "unseen_cards",
]


# What follows imports its libraries only when it is called, so that a bot starts fast.


def compare(
    new: Callable[[], Bot],
    old: Callable[[], Bot],
    *,
    against: Sequence[Callable[[], Bot]] = (),
    by: str = "places",
    margin: float | None = None,
    max_matches: int = 10_000,
    seats: int = 4,
    rules: Rules | None = None,
    seed: str | int | None = None,
    fresh: bool = False,
) -> "ComparisonResult":
    """`arena compare` in this process, between classes or functions that make a bot. An exception in one is raised."""
    from arena.authoring.comparing import compare_in_process

    return compare_in_process(
        new,
        old,
        against=against,
        by=by,
        margin=margin,
        max_matches=max_matches,
        seats=seats,
        rules=rules or Rules(),
        seed=None if seed is None else str(seed),
        fresh=fresh,
    )


def observe(view: View) -> dict[str, Any]:
    """The view as both environments give it: the arrays "observation" and "action_mask"."""
    from arena.learning import observations

    return observations.observe(view)


def move_for(action: int) -> Move:
    """The move that an environment's action stands for."""
    return _MOVES[action]


def pettingzoo_env(
    seats: int = 4, rules: Rules | None = None, render_mode: str | None = None, *, reward: str = "match"
) -> Any:
    """A PettingZoo AEC environment with action masks. It needs the extra `pettingzoo`."""
    with _needing("pettingzoo"):
        from arena.learning.zoo import ThousandEnv
    return ThousandEnv(seats, rules or Rules(), render_mode, reward)


def gymnasium_env(
    opponents: Sequence[Callable[[], Bot] | str],
    rules: Rules | None = None,
    *,
    seat: int | None = None,
    reward: str = "match",
    render_mode: str | None = None,
) -> Any:
    """A Gymnasium environment of one seat. `opponents` sit clockwise from it; a text names a sample.

    Without a `seat`, it is drawn for each match. It needs the extra `gymnasium`.
    """
    with _needing("gymnasium"):
        from arena.learning.gym import OneSeatEnv
    if isinstance(opponents, str) or callable(opponents):
        raise TypeError('opponents is a list with a bot for each other seat, such as ["greedy"] * 3')
    factories = [sample_bot(each) if isinstance(each, str) else each for each in opponents]
    return OneSeatEnv(factories, rules or Rules(), seat, reward, render_mode)


@contextmanager
def _needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"{error}; in Arena's folder, run: pip install '.[{extra}]'") from None
