"""What a Python bot imports. These names are Arena's whole public Python interface."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.client import responder
from arena.client.bot import Bot
from arena.client.in_process import play_match
from arena.client.samples import bot_named, sample_bot
from arena.game.cards import DECK, Card, Rank, Suit, marriages
from arena.game.deal import Deal, IllegalMove
from arena.game.deal_bytes import DealRecord
from arena.game.knowledge import known_aside, known_cards, known_voids, possible_cards, unplayed_cards, unseen_cards
from arena.game.moves import Kind, Move, Turn
from arena.game.record import MatchRecord
from arena.game.rules import Rules, rules_from
from arena.game.sampling import sample_deal, sample_deals, sample_hands
from arena.game.tricks import beats, legal_cards, trick_winner
from arena.game.view import DealResult, End, MatchResult, Phase, View
from arena.learning.actions import action_for, move_for

if TYPE_CHECKING:
    from arena.competition.comparison import ComparisonResult
    from arena.learning.batch import BatchEnv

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
    "action_for",
    "batch_env",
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
    "playouts",
    "possible_cards",
    "read_matches",
    "run",
    "sample_bot",
    "sample_deal",
    "sample_deals",
    "sample_hands",
    "solve",
    "trick_winner",
    "unplayed_cards",
    "unseen_cards",
]


def run(bot_class: type[Bot]) -> None:
    """Play for the referee named by ARENA_ADDRESS and ARENA_TOKEN until it ends the stream."""
    if os.environ.get("ARENA_ENGINE"):  # Arena has seen that the bot uses it. Loading it would not fit in a move.
        _load_engine()
    responder.run(bot_class)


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
    rules: Rules | str | None = None,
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
        rules=rules_from(rules),
        seed=None if seed is None else str(seed),
        fresh=fresh,
    )


def observe(view: View, *, relative_gifts: bool = False) -> dict[str, Any]:
    """The view as the environments give it: the arrays "observation" and "action_mask"."""
    from arena.learning import observations

    return observations.observe(view, relative_gifts=relative_gifts)


def read_matches(path: str | os.PathLike[str]) -> Iterator[MatchRecord]:
    """Those of a tournament's or a ladder's folder, of an export, or of an entrant's download."""
    from arena.audit.records import records_in

    return records_in(path)


def playouts(
    view: View, samples: int = 100, *, policy: str = "sound", weighted: bool = False, seed: int | None = None
) -> Any:
    """The deal's scores by move of `view.legal`, sample and seat, if it is played out on guessed cards.

    `policy` is "sound" or "random". If `weighted`, guesses that fit the rivals' bids are likelier. Without a `seed`, it
    draws on `view.rng`. It needs the extra `engine`.
    """
    _load_engine()
    from arena.engine.playouts import playouts as play_out

    return play_out(view, samples, policy=policy, weighted=bool(weighted), seed=seed)


def solve(deal: Deal) -> dict[Move, int]:
    """For each legal card, the points with which its seat can be sure to end the deal, if all cards were open.

    All the other seats play against it. It needs the extra `engine`.
    """
    if not isinstance(deal, Deal):
        raise TypeError("solve() needs all the cards: give it a Deal, such as sample_deal(view, view.rng)")
    _load_engine()
    from arena.engine import solver

    return solver.solve(deal)


def batch_env(
    matches: int,
    seats: int = 4,
    rules: Rules | str | None = None,
    *,
    seed: int | None = None,
    reward: str = "match",
    keep_records: bool = False,
    relative_gifts: bool = False,
    threads: int = 1,
) -> "BatchEnv":
    """An environment that steps this many matches at once. It needs the extra `engine`."""
    with _needing("engine"):
        from arena.learning.batch import BatchEnv
    return BatchEnv(
        matches,
        seats=seats,
        rules=rules_from(rules),
        seed=seed,
        reward=reward,
        keep_records=keep_records,
        relative_gifts=relative_gifts,
        threads=threads,
    )


def pettingzoo_env(
    seats: int = 4,
    rules: Rules | str | None = None,
    render_mode: str | None = None,
    *,
    reward: str = "match",
    skip_forced_moves: bool = False,
    relative_gifts: bool = False,
) -> Any:
    """A PettingZoo AEC environment with action masks. It needs the extra `pettingzoo`."""
    with _needing("pettingzoo"):
        from arena.learning.zoo import ThousandEnv
    return ThousandEnv(
        seats,
        rules_from(rules),
        render_mode,
        reward,
        skip_forced_moves=skip_forced_moves,
        relative_gifts=relative_gifts,
    )


def gymnasium_env(
    opponents: Sequence[Callable[[], Bot] | str | os.PathLike[str]] = ("greedy", "cautious", "counter"),
    rules: Rules | str | None = None,
    *,
    seat: int | None = None,
    reward: str = "match",
    render_mode: str | None = None,
    skip_forced_moves: bool = False,
    relative_gifts: bool = False,
) -> Any:
    """A Gymnasium environment of one seat. `opponents` sit clockwise from it; a text names a sample or a bot's file.

    Without a `seat`, it is drawn for each match. It needs the extra `gymnasium`.
    """
    with _needing("gymnasium"):
        from arena.learning.gym import OneSeatEnv
    if isinstance(opponents, str) or callable(opponents):
        raise TypeError('opponents is a list with a bot for each other seat, such as ["greedy"] * 3')
    factories = [each if callable(each) else bot_named(_main_file_of(each)) for each in opponents]
    return OneSeatEnv(
        factories,
        rules_from(rules),
        seat,
        reward,
        render_mode,
        skip_forced_moves=skip_forced_moves,
        relative_gifts=relative_gifts,
    )


def _main_file_of(bot: str | os.PathLike[str]) -> str | os.PathLike[str]:
    """Of a folder. A sample's name and a file stay as they are."""
    from arena.intake.find_bot import main_file
    from arena.intake.samples import SAMPLES

    if not os.path.isdir(bot) or bot in SAMPLES:
        return bot
    return os.path.join(bot, main_file(Path(bot)) or "bot.py")


def _load_engine() -> None:
    with _needing("engine"):
        from arena.engine.ready import make_ready
    make_ready()


@contextmanager
def _needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"{error}; in Arena's folder, run: pip install '.[{extra}]'") from None
