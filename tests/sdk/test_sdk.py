import pickle
import random
import runpy
import subprocess
import sys
import warnings
from collections import Counter

import pytest

from arena import sdk
from arena.protocol.encode import encode_view
from arena.sdk import Bot, Phase, Rules, Suit
from tests.support import ROOT, cards, deal_of, export, play_heat, random_play

HANDS, TALON = "JS QS KS TS JC QD TC | AH TH KH QH AS AC AD | 9S 9C 9D QC KC JD KD", "9H JH TD"


def sample(name):
    return runpy.run_path(str(ROOT / "sample_bots" / name / "bot.py"))[name.title()]


def test_what_a_view_proves_is_true_and_every_sample_gives_the_same_view():
    rng, phases = random.Random(0), Counter()
    for seed in range(150):
        for match in random_play(seed):
            view = match.view(rng.randrange(len(match.totals)))
            for seat, (possible, known) in enumerate(zip(sdk.possible_cards(view), sdk.known_cards(view), strict=True)):
                assert set(known) <= set(match.deal.hand(seat)) <= set(possible)
            if view.legal or match.deal.phase not in (Phase.OVER, Phase.VOTE, Phase.FOUR_NINES):
                assert encode_view(sdk.sample_deal(view).view(view.seat)) == encode_view(view)
                phases[view.phase] += 1
                (hands,) = sdk.sample_hands(view, 1)
                assert list(map(len, hands)) == [len(match.deal.hand(seat)) for seat in range(view.seats)]
    assert len(phases) >= 5


def test_voids_unbeaten_cards_and_marriages_are_noticed():
    view = deal_of(HANDS, TALON, "pass, pass, give JH 2, give TD 0, marry QH, play JH, play JS").view(2)
    assert sdk.known_voids(view)[0] == {Suit.HEARTS}
    assert set(cards("KH 9H TH AH")) == set(sdk.known_cards(view)[1])
    view = deal_of(HANDS, TALON, "pass, pass, give 9H 2, give JH 0, play TD, play 9D, play QD").view(2)
    assert cards("AD")[0] in sdk.known_cards(view)[1]  # or seat 0 would have had to beat the ten
    assert len(sdk.unseen_cards(view)) == len(sdk.unplayed_cards(view)) == 14


def test_samples_are_varied_and_can_be_copied_and_played_on():
    view = deal_of(HANDS, TALON, "bid 130", Rules.of("classic")).view(0)
    deals = sdk.sample_deals(view, 200)
    assert len({deal.hand(1) for deal in deals}) > 150
    assert all(sdk.marriages(deal.hand(2)) for deal in deals)  # as its bid above 120 proves
    branch = deals[0].copy()
    while branch.waiting:
        branch.apply(branch.waiting[0], branch.legal(branch.waiting[0])[0])
    assert branch.scores and encode_view(deals[0].view(0)) == encode_view(pickle.loads(pickle.dumps(view)))


def test_in_process_matches_give_the_referees_records(demo):
    for record in export(demo)[::7]:
        bots = [sample(name) for name in record["seats"]]
        own = sdk.play_match(bots, seed="the demo's secret seed", match_id=record["id"], names=record["seats"])
        assert own.to_json() == record


def test_counter_is_the_strongest_and_its_claims_are_sound():
    names, wins, claims = ["counter", "greedy", "cautious", "bold"], Counter(), 0
    bots = list(map(sample, names))
    for number in range(100):
        turn = number % 4
        record = sdk.play_match(bots[turn:] + bots[:turn], Rules.of(target=500), number // 4)
        wins[record.seats[record.places.index(1)]] += 1
        for deal in record.deals:
            moves = [str(move) for _, move in deal.turns]
            if "claim" in moves and "object" in moves:
                claims += 1
                leaders = [seat for seat, move in deal.turns[moves.index("claim") :] if move.card][::3]
                assert set(leaders) == {deal.turns[moves.index("claim")].seat}
    assert wins.most_common(1)[0][0] == "Counter" and claims > 5


WATCHER = """
from arena.sdk import Bot
from arena.sdk import run

class Watcher(Bot):
    deals = 0

    @classmethod
    def choose_many(cls, bots, views):
        assert len({id(bot) for bot in bots}) == len(views)
        if len(views) > 1:
            print("many")
        return [view.legal[0] for view in views]

    def deal_ended(self, result):
        self.deals += 1
        assert result.view.deal == self.deals

    def match_ended(self, result):
        print("ended", self.deals, result.end)

run(Watcher)
"""


def test_whole_frames_and_both_hooks_work_over_grpc(tmp_path):
    (tmp_path / "watcher.py").write_text(WATCHER)
    played, logs = play_heat({"watcher": str(tmp_path / "watcher.py"), "bold": "bold"}, 30)
    said = Counter("".join(log.text for log in logs).splitlines())
    assert not any(each.record.fault for each in played)
    assert said["ended 3 deal_limit"] == 30 and said["many"]


def test_a_bot_with_no_choose_is_told_so():
    with pytest.raises(TypeError, match="must define choose"):
        sdk.play_match([Bot, Bot])


def test_the_sdk_imports_nothing_heavy():
    code = "import sys, arena.sdk; print({'numpy', 'sqlmodel', 'rich', 'grpc'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(("seats", "preset"), [(4, "online"), (2, "classic"), (2, "polish"), (4, "russian")])
def test_the_environment_passes_pettingzoos_own_tests(seats, preset):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it warns of any observation that is a dictionary, as masks require
        from pettingzoo.test import api_test, seed_test

        api_test(sdk.pettingzoo_env(seats, Rules.of(preset, deal_limit=4)), num_cycles=300)
        seed_test(lambda: sdk.pettingzoo_env(seats, Rules.of(preset, deal_limit=4)))
    env = sdk.pettingzoo_env(seats, Rules.of(preset))
    env.reset(seed=1)
    agent, mask = env.agent_selection, env.last()[0]["action_mask"]
    assert {move for move, allowed in zip(env.moves, mask, strict=True) if allowed} == set(env.view(agent).legal)
    env.step(0)
    assert env.rewards[agent] == -1 and sum(env.rewards.values()) == pytest.approx(0)


def test_a_bot_with_both_methods_is_asked_through_choose_many_as_under_a_referee():
    class Both(Bot):
        def choose(self, view):
            return view.legal[0]

        @classmethod
        def choose_many(cls, bots, views):
            return [view.legal[-1] for view in views]

    record = sdk.play_match([Both, Both], Rules.of(deal_limit=1))
    assert str(record.deals[0].turns[1].move) == "bid 400"
