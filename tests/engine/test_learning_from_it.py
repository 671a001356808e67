"""Records as training data, and the environments' options."""

import gymnasium
import numpy as np
import pytest

from arena.errors import InputError
from arena.sdk import Kind, Rules, action_for, batch_env, gymnasium_env, move_for, observe, pettingzoo_env, read_matches
from tests.support import ROOT, arena, write_files


def test_a_folder_an_export_and_an_authors_export_give_the_same_matches(cup, tmp_path):
    records = list(read_matches(cup))
    (tmp_path / "all.jsonl").write_text(arena("export", cup).stdout)
    arena("export", cup, "--bot", "greedy", "--out", tmp_path / "own")
    assert list(read_matches(tmp_path / "all.jsonl")) == list(read_matches(tmp_path / "own")) == records

    decisions = list(records[0].decisions())
    assert len(decisions) == sum(len(deal.turns) - 1 for deal in records[0].deals)
    for view, move in decisions:
        for relative in (False, True):
            action = action_for(view, move, relative_gifts=relative)
            assert observe(view, relative_gifts=relative)["action_mask"][action]
            assert move_for(action, view, relative_gifts=relative) is move


@pytest.fixture
def cup(tmp_path):
    bots = ("--bot", "greedy", "--bot", "bold", "--bot", "counter")
    arena("tournament", "run", *bots, "--rounds", 1, "--out", tmp_path / "cup")
    return tmp_path / "cup"


def test_a_file_that_is_no_export_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("my notes")
    with pytest.raises(InputError, match=r"notes\.txt, line 1"):
        list(read_matches(tmp_path / "notes.txt"))


def test_a_batch_asks_only_for_choices_and_plays_alike_on_two_threads():
    rules = Rules.of("russian", deal_limit=6)
    one, two = (batch_env(16, 3, rules, seed=4, keep_records=True, threads=count) for count in (1, 2))
    one.reset()
    two.reset()
    while len(one.records) < 3:
        actions = one.random_actions()
        (seen, rewards, _), (also_seen, also_rewards, _) = one.step(actions), two.step(actions)
        assert np.array_equal(seen["observation"], also_seen["observation"])
        assert np.array_equal(rewards, also_rewards)
        assert seen["action_mask"].sum(axis=1).min() > 1
    assert np.array_equal(seen["observation"][5], observe(one.view(5))["observation"])
    assert one.records == two.records


@pytest.mark.parametrize(("name", "receivers"), [("Thousand-v0", {0, 1, 3}), ("Thousand-v1", {1, 2, 3})])
def test_the_registered_environments_differ_in_their_gifts(name, receivers):
    opponents = [str(ROOT / "sample_bots" / "greedy" / "bot.py"), "cautious", "cautious"]
    made = gymnasium.make(f"arena.sdk.gymnasium:{name}", opponents=opponents, seat=2, skip_forced_moves=True)
    env, rng, named = made.unwrapped, np.random.default_rng(0), set()
    for seed in range(3):
        made.reset(seed=seed)
        is_over = False
        while not is_over:
            mask = env.action_masks()
            assert mask.dtype == bool and mask.sum() > 1
            named |= {move_for(action).to for action in np.flatnonzero(mask) if move_for(action).kind is Kind.GIVE}
            is_over = made.step(rng.choice(np.flatnonzero(mask)))[2]
    assert named == receivers


def test_both_environments_take_a_presets_name():
    gymnasium_env(["greedy"], "Polish").reset(seed=0)
    env = pettingzoo_env(3, "russian", skip_forced_moves=True)
    env.reset(seed=0)
    for agent in env.agent_iter(200):
        assert env.view(agent).rules.preset == "russian" and env.action_masks().sum() > 1
        env.step(int(env.action_masks().argmax()))


def test_an_opponents_folder_plays_the_class_that_it_would_run(tmp_path):
    files = {
        "brain.py": "from arena.sdk import Bot\nclass Mine(Bot):\n    def choose(self, view): return view.legal[0]",
        "main.py": "from arena.sdk import Bot, run\nfrom brain import Mine\nclass Rollout(Bot): pass\n"
        "def warm_up(model): pass\nif __name__ == '__main__':\n    run(Mine)",
    }
    env = gymnasium_env([write_files(tmp_path / "rival", files)], seat=0)
    env.reset(seed=0)
    for _ in range(20):
        env.step(int(env.action_masks().argmax()))
    assert env.view().deal > 1


def test_a_file_with_two_bots_that_runs_neither_is_refused(tmp_path):
    write_files(tmp_path, {"two.py": "from arena.sdk import Bot\nclass One(Bot): pass\nclass Other(Bot): pass"})
    with pytest.raises(ValueError, match="several subclasses"):
        gymnasium_env([tmp_path / "two.py"])
