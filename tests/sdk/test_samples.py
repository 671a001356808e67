"""The simple samples under the `polish` and `russian` rules."""

import runpy
from statistics import median

import pytest

from arena.game.deal import Deal
from arena.game.scoring import SeatState
from arena.game.sheet import Sheet
from arena.sdk import Kind, Rules, known_voids, play_match
from tests.support import ROOT, cards, make

# Seat 1 opens. With the talon, `counter` values its hand at 191.
HANDS = "JS QS KS TS JC QD TC | AH TH KH QH 9S 9C 9D | AS AC AD QC JH JD KD"
TALON = "9H KC TD"


def sample(folder, name=None):
    return runpy.run_path(str(ROOT / "sample_bots" / folder / "bot.py"))[name or folder.title()]


def choice(bot, rules, moves, states=None, hands=HANDS, talon=TALON):
    """What the bot does after these moves. `states` are by seat; the other seats are at the start."""
    held = [cards(hand) for hand in hands.split("|")]
    seats = [(states or {}).get(seat, SeatState()) for seat in range(len(held))]
    deal = make(Deal(Sheet(rules, deal=1, dealer=0, seats=seats), held, cards(talon)), moves)
    return str(bot().choose(deal.view(deal.waiting[0])))


@pytest.fixture(scope="module")
def counter():
    return sample("counter")


@pytest.mark.parametrize("bot", [["bold"], ["cautious"], ["greedy"], ["counter"], ["starters/python", "MyBot"]])
def test_a_sample_discards_neither_an_ace_nor_a_marriage(bot):
    hands = "9S TS KS JC QC 9H JH TH AH 9D | QH KH AS JS QS AC TC KC AD TD"
    rules = Rules.of("polish", bombs=False)
    first = choice(sample(*bot), rules, "pass", hands=hands, talon="9C JD")
    second = choice(sample(*bot), rules, f"pass, {first}", hands=hands, talon="9C JD")
    assert {first, second} < {"discard 9C", "discard JD", "discard JS", "discard QS"}


def test_counter_bids_further_when_defence_would_gain_it_nothing(counter):
    hands = "JS QS KS TS JC QD 9C | AH TH KH QH 9S JH 9D | AS AC AD TC QC JD KD"

    def bid(preset, state, **switches):
        return choice(counter, Rules.of(preset, **switches), "", {2: state}, hands)

    assert [bid("polish", SeatState(total), bid_step=10) for total in (790, 800)] == ["pass", "bid 110"]
    assert [bid("russian", SeatState(total)) for total in (875, 880)] == ["pass", "bid 105"]
    assert bid("russian", SeatState(880), final_raise=False) == "bid 120"


@pytest.mark.parametrize(("total", "contract"), [(0, 175), (760, 120), (870, 130), (880, 120)])
def test_counter_raises_to_win_the_match_and_not_past_the_barrel(counter, total, contract):
    moves = "pass, pass, give 9S 2, give 9C 0"
    assert choice(counter, Rules.of("russian"), moves, {1: SeatState(total)}) == f"contract {contract}"


def test_counter_does_not_pay_for_a_third_bomb(counter):
    hands = "KC QS KS TS JC QD TC | AH TH KH QH AS AC 9D | 9S 9C AD QC JH JD KD"
    bombs = []
    for used in range(4):
        move = choice(
            counter, Rules.of("russian"), "bid 105, pass, pass", {2: SeatState(bombs=used)}, hands, "9H JS TD"
        )
        bombs.append(move == "bomb")
    assert bombs == [True, True, False, True]


def test_counter_fights_for_a_trick_before_its_third_bolt(counter):
    hands = "AS QS 9H JC QD TC KC | AH TH KH QH JS 9C 9D | TS 9S AC AD QC JD KD"
    moves = "pass, pass, give JH 2, give TD 0, contract 100, play JS"
    plays = [choice(counter, Rules.of("russian"), moves, {2: SeatState(bolts=n)}, hands, "KS JH TD") for n in (1, 2)]
    assert plays == ["play 9S", "play TS"]


@pytest.mark.parametrize("preset", ["polish", "russian"])
def test_three_counters_finish_a_match_in_45_deals(counter, preset):
    records = [play_match([counter] * 3, Rules.of(preset), seed) for seed in range(21)]
    assert median(len(record.deals) for record in records) <= 45


def test_counter_keeps_a_sure_trump_for_the_cards_aside(counter):
    class Watched(counter):
        def choose(self, view):
            move = super().choose(view)
            trumps = [card for card in view.hand if card.suit is view.trump]
            rival_may_trump = view.trump not in known_voids(view)[1 - view.seat]
            leads_last_but_one = move.kind is Kind.PLAY and not view.trick and len(view.hand) == 2
            if leads_last_but_one and len(trumps) == 1 and not rival_may_trump:
                kept.append(move.card is not trumps[0])
            return move

    kept = []
    for seed in range(10):
        play_match([Watched] * 2, Rules.of("polish"), seed)
    assert kept and all(kept)
