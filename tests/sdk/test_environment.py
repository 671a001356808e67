"""What the PettingZoo environment offers under each set of rules."""

from dataclasses import replace

import pytest

from arena import sdk
from arena.game.rules import ALWAYS_WRITTEN, SWITCHES, allowed_values
from arena.game.scoring import SeatState
from arena.sdk import DECK, Kind, Move, Rules


def sizes(rules, seats):
    env = sdk.pettingzoo_env(seats, rules)
    env.reset(seed=1)
    seen, agent = env.last()[0], env.agent_selection
    assert env.observation_space(agent).contains(seen)
    assert env.action_space(agent).n == len(env.moves) == len(seen["action_mask"])
    return len(env.moves), len(seen["observation"])


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_sizes_grow_only_under_house_rules(seats):
    for rules in (Rules(), Rules.of("classic"), Rules.of("classic", bombs=True, target=500)):
        assert sizes(rules, seats) == (257, 159 + 56 * seats)
    one_switch = [Rules.of(**{name: allowed_values(name)[1]}) for name in SWITCHES if name not in ALWAYS_WRITTEN]
    for rules in (Rules.of("polish"), Rules.of("russian"), *one_switch):
        assert sizes(rules, seats) == (281, 183 + 61 * seats)


def test_a_discard_is_an_action_that_only_the_declarer_observes():
    seen_by_defender = []
    for choice in (0, 1):
        env = sdk.pettingzoo_env(2, Rules.of("polish"))
        env.reset(seed=1)
        env.step(env.moves.index(Move(Kind.PASS)))
        card = env.view("seat_1").hand[choice]
        action = env.moves.index(Move(Kind.DISCARD, card))
        assert env.last()[0]["action_mask"][action]
        env.step(action)
        numbers = env.observe("seat_1")["observation"]
        played, aside = numbers[159 : 159 + 24], numbers[159 + 2 * 56 :][:24]
        assert not played.any()
        assert [DECK[index] for index in aside.nonzero()[0]] == [card]
        seen_by_defender.append(env.observe("seat_0")["observation"].tolist())
    assert seen_by_defender[0] == seen_by_defender[1]


def test_the_counters_come_last_from_the_observers_own_seat():
    env = sdk.pettingzoo_env(3, Rules.of("russian", lock=800))
    view = env.view("seat_1")
    seats = [SeatState(total=810, bombs=5), SeatState(total=880, tries=1), SeatState(bolts=2, bombs=3)]
    view.sheet = replace(view.sheet, seats=seats)
    assert sdk.observe(view)["observation"][-15:].reshape(3, 5).tolist() == [
        [1, 1, 0, 0.5, 0],
        [0, 0, 1, 0, 0],
        [1, 0, 0, 0, 1],
    ]
