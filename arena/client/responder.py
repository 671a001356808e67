"""Connects a Bot to the referee."""

import gc
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import perf_counter
from typing import Any

from arena.client.bot import Bot, overrides
from arena.game.deadline import DEADLINE
from arena.game.moves import Move
from arena.game.view import View, ask_for_values, note_on, values_on
from arena.protocol import VERSION
from arena.protocol.decode import decode_deal_result, decode_frame, decode_match_result, decode_view
from arena.protocol.reply import encode_answer, encode_reply
from arena.protocol.v1.referee_pb2 import Hello, PlayRequest

# Start no further decision after this share of the limit, so that each has nearly all of it.
FRAME_SHARE = 0.1

_catchers: list[list[type[Bot]]] = []


class Responder:
    """Turns each frame into its reply, keeping one Bot for each match."""

    def __init__(self, bot_class: type[Bot]) -> None:
        self._class = bot_class
        self._bots: defaultdict[int, Bot] = defaultdict(bot_class)
        self._whole_frames = overrides(bot_class, "choose_many")
        # A referee may still send a forced move, as before it has read the Hello. The bot never sees one.
        self._skips_forced = bot_class.skip_forced_moves
        self._wants_values = False

    def reply(self, data: bytes) -> bytes:
        frame = decode_frame(data)
        now = perf_counter()
        limit_s = frame.time_limit_ms / 1000
        DEADLINE.due_at = now + limit_s
        try:
            return encode_reply(self._answers(frame, stop_at=now + limit_s * FRAME_SHARE))
        finally:
            DEADLINE.due_at = inf

    def _answers(self, frame: Any, stop_at: float) -> list[bytes]:
        for result in frame.deal_results:
            self._bots[result.match_id].deal_ended(decode_deal_result(result))
        for result in frame.match_results:
            self._bots[result.match_id].match_ended(decode_match_result(result))
            del self._bots[result.match_id]
        decisions = frame.decisions[:]
        self._wants_values = frame.wants_values
        if self._whole_frames:
            return self._answer_together(decisions)
        return self._answer_in_turn(decisions, stop_at)

    def _answer_in_turn(self, decisions: list[Any], stop_at: float) -> list[bytes]:
        answers = []
        for decision in decisions:
            view = decode_view(decision.view, decision.seed)
            legal = view.legal  # as it was sent: the bot may change its view
            if self._wants_values:
                ask_for_values(view)
            if len(legal) == 1 and self._skips_forced:
                index = 0
            else:
                index = _index(self._bots[decision.match_id].choose(view), legal)
            values = _by_index(view, legal) if self._wants_values else None
            answers.append(encode_answer(decision.id, index, note_on(view), values))
            if perf_counter() > stop_at:
                break
        return answers

    def _answer_together(self, decisions: list[Any]) -> list[bytes]:
        views = [decode_view(decision.view, decision.seed) for decision in decisions]
        offered = [view.legal for view in views]
        if self._wants_values:
            for view in views:
                ask_for_values(view)
        indices = [0] * len(decisions)  # right for a forced move
        asked = [at for at, view in enumerate(views) if not self._skips_forced or len(view.legal) > 1]
        if asked:
            bots = [self._bots[decisions[at].match_id] for at in asked]
            for at, index in zip(asked, self._choose_together(bots, [views[at] for at in asked]), strict=True):
                indices[at] = index
        return [
            encode_answer(decision.id, index, note_on(view), _by_index(view, legal) if self._wants_values else None)
            for decision, index, view, legal in zip(decisions, indices, views, offered, strict=True)
        ]

    def _choose_together(self, bots: list[Bot], views: list[View]) -> list[int]:
        """For each decision, the index of the bot's move."""
        offered = [view.legal for view in views]
        moves = self._class.choose_many(bots, views)
        if len(moves) != len(offered):
            raise ValueError(f"choose_many returned {len(moves)} moves for {len(offered)} views")
        return [_index(move, legal) for move, legal in zip(moves, offered, strict=True)]


def _by_index(view: View, legal: tuple[Move, ...]) -> dict[int, float]:
    values = values_on(view)
    return {index: values[move] for index, move in enumerate(legal) if move in values}


def _index(move: Move, legal: tuple[Move, ...]) -> int:
    try:
        return legal.index(move)
    except ValueError:
        what = f"'{move}'" if isinstance(move, Move) else f"{move!r} (of type {type(move).__name__}, not Move)"
        print(f"arena: the bot chose {what}, which is not in view.legal", file=sys.stderr, flush=True)
        return len(legal)  # out of range, so that the referee rules it illegal


@contextmanager
def catching_run() -> Iterator[list[type[Bot]]]:
    """Meanwhile `run` only adds its class to the list, so that a bot's file can be loaded whatever it ends with."""
    _catchers.append([])
    try:
        yield _catchers[-1]
    finally:
        _catchers.pop()


def run(bot_class: type[Bot]) -> None:
    if _catchers:
        _catchers[-1].append(bot_class)
        return
    from arena.client import call  # here, so that in-process play does not pay for loading gRPC

    if not (isinstance(bot_class, type) and issubclass(bot_class, Bot)):
        raise TypeError("run() takes a subclass of Bot, not an instance: write run(Mine), not run(Mine())")
    address = os.environ.get("ARENA_ADDRESS")
    token = os.environ.get("ARENA_TOKEN")
    if not address or not token:
        sys.exit(
            f"ARENA_ADDRESS and ARENA_TOKEN are not set: a referee starts a bot. Try: arena bot check {sys.argv[0]}"
        )
    responder = Responder(bot_class)
    hello = Hello(protocol_version=VERSION, token=token, max_decisions=bot_class.max_decisions)
    hello.skip_deal_results = not overrides(bot_class, "deal_ended")
    hello.skip_forced_moves = bot_class.skip_forced_moves
    hello.quick_votes = bot_class.quick_votes
    greeting = PlayRequest(hello=hello).SerializeToString()
    gc.freeze()  # what was loaded at start-up is not scanned again during moves
    status = call.play(address, greeting, responder.reply)
    if not status.is_ok:
        sys.exit(f"the referee at {address} ended the stream with {status.code.name}: {status.details}")
