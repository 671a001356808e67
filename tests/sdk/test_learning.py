"""What is new beside the PettingZoo environment's own tests: one seat, a reward for each deal, and pickling."""

import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from arena.sdk import Rules, gymnasium_env, move_for, observe, pettingzoo_env, sample_bot
from tests.support import SHORT


def margins(match, seat):
    others = len(match.totals) - 1
    return [(deal.scores[seat] - (sum(deal.scores) - deal.scores[seat]) / others) / 100 for deal in match.deals]


def counters_action(env, *agent):
    move = sample_bot("counter")().choose(env.view(*agent))
    assert move_for(env.moves.index(move)) is move
    return env.moves.index(move)


@pytest.mark.filterwarnings("ignore:.*(alternative render modes|unconventional shape)")
def test_the_environment_passes_gymnasiums_own_check():
    check_env(gymnasium_env(["greedy", sample_bot("bold")], SHORT))


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_one_seat_is_paid_each_deals_margin_or_its_place(seats):
    for reward in ("deal", "match"):
        env = gymnasium_env(["random"] * (seats - 1), Rules.of("russian", deal_limit=6), reward=reward)
        observation, _ = env.reset(seed=seats)
        rewards = []
        while not env.match.end:
            assert np.array_equal(observation["observation"], observe(env.view())["observation"])
            assert env.action_masks().sum() == len(env.view().legal)
            observation, paid, terminated, _, info = env.step(counters_action(env))
            rewards.append(paid)
        assert (terminated, info["place"]) == (True, 1)
        if reward == "deal":
            assert sum(rewards) == pytest.approx(sum(margins(env.match, env.seat)))
            assert np.count_nonzero(rewards) > 1
        else:
            assert (rewards[-1], any(rewards[:-1])) == (1, False)


def test_a_masked_action_costs_more_than_any_deal():
    env = gymnasium_env(["greedy"] * 2, seat=2, reward="deal")
    env.reset(seed=1)
    assert env.step(int(np.argmin(env.action_masks())))[1:3] == (-10, True)


def test_every_agent_is_paid_each_deals_margin_once():
    env = pettingzoo_env(4, SHORT, reward="deal")
    env.reset(seed=3)
    paid = dict.fromkeys(env.agents, 0.0)
    for agent in env.agent_iter():
        _, reward, terminated, _, _ = env.last()
        paid[agent] += reward
        env.step(None if terminated else counters_action(env, agent))
    assert any(paid.values())
    assert list(paid.values()) == pytest.approx([sum(margins(env.match, seat)) for seat in range(4)])


@pytest.mark.parametrize("make", [lambda: gymnasium_env(["counter"] * 3), pettingzoo_env])
def test_an_environment_goes_on_alike_after_pickling(make):
    env = make()
    env.reset(seed=5)

    def go_on(env, steps):
        for _ in range(steps):
            env.step(counters_action(env, *([env.agent_selection] if hasattr(env, "agents") else [])))
        return env.render()

    go_on(env, 15)
    copy = pickle.loads(pickle.dumps(env))
    assert go_on(copy, 40) == go_on(env, 40)


def test_environments_run_side_by_side_and_a_fresh_process_can_unpickle_one():
    envs = gymnasium.vector.SyncVectorEnv([lambda: gymnasium_env(["greedy"] * 3)] * 2)
    observations, _ = envs.reset(seed=0)
    assert not envs.step(observations["action_mask"].argmax(axis=1))[2].any()
    script = "import pickle, sys; env = pickle.load(sys.stdin.buffer); env.reset(seed=0); print(env.render())"
    pickled = pickle.dumps(envs.envs[0])
    printed = subprocess.run([sys.executable, "-c", script], input=pickled, capture_output=True, check=True).stdout
    assert printed.startswith(b"position deal")
