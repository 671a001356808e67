"""A bot that opts out of forced moves plays the same match, and is sent the rest of its decisions unchanged."""

import random

import pytest

from arena.client.responder import Responder
from arena.game.match import Match
from arena.protocol.encode import encode_deal_result, encode_decision, encode_frame
from arena.protocol.v1.referee_pb2 import PlayRequest
from arena.referee.play import Play
from arena.sdk import Bot, DealResult, play_match
from tests.support import SHORT, play_heat, random_play, random_rules


class Listener:
    """A player that keeps the bytes that a bot would be sent."""

    hears_deals = True

    def __init__(self, skips, waiting):
        self.skips_forced_moves = skips
        self.sent = []  # each with whether it was a forced move
        self._waiting = waiting

    def ask(self, question):
        self.sent.append(
            (encode_decision(question.id, question.match_id, question.view), len(question.view.legal) == 1)
        )
        self._waiting.append(question)

    def tell(self, match_id, result):
        self.sent.append((encode_deal_result(match_id, result) if isinstance(result, DealResult) else result, False))


def played(rules, skips, key):
    waiting, finished = [], []
    players = [Listener(each, waiting) for each in skips]
    Play(Match.from_key(rules, len(skips), key), players, finished.append).start()
    while waiting:
        question = waiting.pop()
        question.asker.answered(question, question.view.rng.choice(question.view.legal), 1.0)
    (play,) = finished
    return play


def test_only_the_forced_decisions_of_those_who_opt_out_are_missing():
    rng, missing = random.Random(0), 0
    for number in range(30):
        rules, skips = random_rules(rng), [rng.random() < 0.6 for _ in range(2 + number % 3)]
        plain = played(rules, [False] * len(skips), bytes([number]))
        quick = played(rules, skips, bytes([number]))
        assert quick.match.record("m", "s", "abcd") == plain.match.record("m", "s", "abcd")
        for seat, skipped in enumerate(skips):
            everything = plain.players[seat].sent
            expected = [(data, forced) for data, forced in everything if not (forced and skipped)]
            assert quick.players[seat].sent == expected
            not_sent = len(everything) - len(expected)
            assert quick.times[seat].decisions == quick.times[seat].seconds == plain.times[seat].decisions - not_sent
            missing += not_sent
    assert missing > 100


class Chooser(Bot):
    skip_forced_moves = True

    def choose(self, view):
        assert len(view.legal) > 1
        return view.legal[-1]


class ManyChooser(Bot):
    skip_forced_moves = True

    @classmethod
    def choose_many(cls, bots, views):
        assert views and all(len(view.legal) > 1 for view in views)
        return [view.legal[-1] for view in views]


@pytest.mark.parametrize("bot", [Chooser, ManyChooser])
def test_the_sdk_keeps_forced_moves_from_the_bot_whoever_sends_them(bot):
    views = [match.view(seat) for seed in range(3) for match in random_play(seed) for seat in match.waiting]
    forced = [view for view in views if len(view.legal) == 1]
    assert 0 < len(forced) < len(views)
    for frame in (views, forced, []):
        parts = [encode_decision(2**52 + number, number, view) for number, view in enumerate(frame)]
        request = PlayRequest.FromString(Responder(bot).reply(encode_frame(parts, limit_s=1000)))
        assert request.HasField("reply")
        answers = [(answer.decision_id, answer.move_index) for answer in request.reply.answers]
        assert answers == [(2**52 + number, len(view.legal) - 1) for number, view in enumerate(frame)]
    assert play_match([bot, bot], SHORT).deals


BOT = """
from arena.sdk import Bot, run

class Mine(Bot):
    {}

    def choose(self, view):
        return view.legal[0]

run(Mine)
"""


def test_a_real_bot_is_asked_everything_unless_it_opts_out(tmp_path):
    for name, line in {"plain": "", "quick": "skip_forced_moves = True"}.items():
        (tmp_path / f"{name}.py").write_text(BOT.format(line))
    matches, _ = play_heat({name: str(tmp_path / f"{name}.py") for name in ("plain", "quick")}, 2)
    assert len(matches) == 2
    for match in matches:
        movers = [match.record.seats[turn.seat] for deal in match.record.deals for turn in deal.turns[1:]]
        asked = {name: time.decisions for name, time in zip(match.record.seats, match.times, strict=True)}
        assert asked["plain"] == movers.count("plain")
        assert 0 < asked["quick"] < movers.count("quick")
