"""One random-play check holds the compiled engine to the readable rules, under every switch."""

import random

import numpy as np
import pytest

from arena.game.replay import Replay
from arena.learning.rewards import rewards_after
from arena.sdk import action_for, batch_env, observe
from tests.engine.known_rules import known_rules
from tests.support import random_move

pytestmark = pytest.mark.xdist_group("engine")


@pytest.mark.parametrize("seed", range(6))
def test_legal_moves_observations_scores_and_rewards_are_those_of_the_rules(seed):
    rng = random.Random(seed)
    for _ in range(25):
        options = {"reward": rng.choice(["deal", "match"]), "relative_gifts": rng.random() < 0.5}
        gifts = {"relative_gifts": options["relative_gifts"]}
        env = batch_env(
            1,
            seats=rng.choice([2, 3, 4]),
            rules=known_rules(rng),
            seed=rng.getrandbits(32),
            keep_records=True,
            **options,
        )
        seen = env.reset()
        views, paid = [], []
        while len(env.records) < 2:
            view = env.view(0)
            expected = observe(view, **gifts)
            assert np.array_equal(seen["observation"][0], expected["observation"]), view
            assert np.array_equal(seen["action_mask"][0], expected["action_mask"]), view
            assert (seen["seat"][0], len(view.legal) > 1) == (view.seat, True)
            records_before = len(env.records)
            seen, rewards, ended = env.step([action_for(view, random_move(rng, view.legal), **gifts)])
            assert ended[0] == (len(env.records) > records_before)
            views.append((view.sheet, view.history))
            if env.deal_ended[0]:
                paid.append(rewards[0])
            else:
                assert not rewards.any()

        # The records were played again by the rules, from nothing but the cards and the moves.
        decisions = [view for record in env.records for view, _move in record.decisions() if len(view.legal) > 1]
        assert views == [(view.sheet, view.history) for view in decisions]
        assert np.allclose(paid, [reward for record in env.records for reward in rewards_in(record, options["reward"])])


def rewards_in(record, reward):
    match = Replay(record).match
    for deal in record.deals:
        for turn in deal.turns[1:]:
            if finished := match.apply(turn.seat, turn.move):
                yield rewards_after(match, finished, reward)
