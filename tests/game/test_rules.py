import pytest

from arena.game.cards import Suit, spell
from arena.game.deal import IllegalMove
from arena.game.match import Match
from arena.game.moves import MOVES, Move
from arena.game.outcome import DealOutcome, Ending
from arena.game.record import Fault, FaultKind
from arena.game.rules import Rules
from arena.game.sheet import Sheet, places_of
from arena.game.tricks import legal_cards
from arena.game.view import Phase
from tests.support import cards, deal_of, legal, make

ONLINE, CLASSIC = Rules.of("online"), Rules.of("classic")
# Seat 1 opens, and holds the marriage in hearts. Seat 2 has three nines, and the talon the fourth.
HANDS = "JS QS KS TS JC QD TC | AH TH KH QH AS AC AD | 9S 9C 9D QC KC JD KD"
TALON = "9H JH TD"
EXCHANGE = "pass, pass, give 9H 2, give JH 0"


def classic(moves):
    return deal_of(HANDS, TALON, moves, CLASSIC)


def online(moves):
    return deal_of(HANDS, TALON, moves)


@pytest.mark.parametrize(
    ("trick", "trump", "hand", "by_online", "by_classic"),
    [
        ("QD", None, "JD TD 9S", "TD", "JD TD"),
        ("QD 9S", Suit.SPADES, "JD TD", "JD TD", "JD TD"),
        ("QD KS", Suit.SPADES, "9S AS AH", "AS", "9S AS"),
        ("QD KS", Suit.SPADES, "9S AH", "9S", "9S"),
        ("QS", Suit.SPADES, "9S KS", "KS", "9S KS"),
        ("QD", None, "9S AH", "9S AH", "9S AH"),
    ],
)
def test_the_worked_tricks(trick, trump, hand, by_online, by_classic):
    assert spell(legal_cards(cards(hand), cards(trick), trump, ONLINE)) == by_online
    assert spell(legal_cards(cards(hand), cards(trick), trump, CLASSIC)) == by_classic


def scores_of(rules, contract, points):
    """With seat 1 as the declarer."""
    outcome = DealOutcome(Ending.of_contract(contract, points[1]), 1, contract, points, trick_winners=(0, 1))
    return Sheet.first(rules, seats=2).after(outcome).totals


@pytest.mark.parametrize(("taken", "by_online", "by_classic"), [(25, 30, 25), (44, 40, 45), (63, 60, 65)])
def test_a_defender_gains_its_points_rounded(taken, by_online, by_classic):
    for rules, score in ((ONLINE, by_online), (CLASSIC, by_classic)):
        assert scores_of(rules, 100, points=(taken, 0))[0] == score


@pytest.mark.parametrize("rules", [ONLINE, CLASSIC])
@pytest.mark.parametrize(("contract", "taken", "score"), [(120, 119, -120), (100, 187, 100), (120, 120, 120)])
def test_the_declarer_gains_or_loses_exactly_the_contract(rules, contract, taken, score):
    assert scores_of(rules, contract, points=(0, taken))[1] == score


@pytest.mark.parametrize(("preset", "places"), [("online", (1, 2, 3)), ("classic", (2, 1, 3))])
def test_who_wins_when_the_declarer_ends_on_1010_and_a_defender_on_1040(preset, places):
    rules = Rules.of(preset, four_nines=False, final_raise=False)

    def played_from(totals):
        match = Match.from_key(rules, 3, b"")
        match.deal = deal_of(HANDS, TALON, rules=rules, totals=totals)
        make(match, f"{EXCHANGE}, play AS, play 9S, play JS, marry QH")
        deal = match.deal
        while deal.waiting:
            match.apply(deal.waiting[0], deal.legal(deal.waiting[0])[0])
        return match

    defenders_gain = played_from((0, 0, 0)).totals[0]
    match = played_from((1040 - defenders_gain, 910, 0))
    assert (match.totals[:2], match.places, match.end) == ((1040, 1010), places, "target")


def test_equal_totals_share_a_place():
    assert places_of([500, 1000, 500, -20]) == (2, 1, 2, 4)


@pytest.mark.parametrize(("seats", "sizes", "talon"), [(2, [11, 11], 2), (3, [7, 7, 7], 3), (4, [0, 7, 7, 7], 3)])
def test_the_layout_depends_on_the_seats(seats, sizes, talon):
    deal = Match.from_key(ONLINE, seats, b"").deal
    assert ([len(hand) for hand in deal.dealt], len(deal.talon)) == (sizes, talon)
    assert str(deal.turns) == "[1: bid 100]"
    assert deal.waiting == (2 % seats,)


def test_a_pass_is_for_good_and_the_last_seat_declares():
    deal = online("pass, bid 110, bid 130")
    assert deal.waiting == (0,)
    make(deal, "pass")
    assert (deal.declarer, deal.contract, len(deal.hand(1))) == (1, 130, 10)


def test_bids_end_at_400_and_a_forced_pass_is_still_asked():
    assert legal(online("bid 380")) == "pass, bid 390, bid 400"
    assert legal(online("bid 400")) == "pass"


def test_a_classic_bid_above_120_needs_a_marriage():
    without = deal_of("JS QS QC TS JC QD TC | AH TH KH QH AS AC AD | 9S 9C 9D KS KC JD KD", TALON, "", CLASSIC)
    assert legal(without) == "pass, bid 105, bid 110, bid 115, bid 120"
    assert legal(classic("")).endswith("bid 395, bid 400")


def test_a_final_raise_looks_at_the_hand_after_the_exchange():
    assert legal(classic("pass, pass, give QH 2, give JH 0")).endswith("contract 115, contract 120")
    assert legal(classic("bid 125, pass, bid 130, pass, give QH 2, give JH 0")) == "contract 130"
    assert classic(f"{EXCHANGE}, keep, contract 200").contract == 200


def test_a_bomb_comes_before_any_gift_and_only_with_the_switch():
    assert legal(online("pass, pass")).endswith("give AH 2, bomb")
    assert "bomb" not in legal(online("pass, pass, give 9H 2")) + legal(classic("pass, pass"))


def test_the_first_bomb_is_free_and_later_ones_pay_every_other_seat():
    assert online("pass, pass, bomb").scores == (0, 0, 0)
    assert deal_of(HANDS, TALON, "pass, pass, bomb", bombs=(0, 1, 0)).scores == (60, 0, 60)
    assert deal_of(f"|{HANDS}", TALON, "pass, pass, bomb", bombs=(0, 2, 0, 0)).scores == (40, 0, 40, 40)


def test_a_match_counts_each_seats_bombs():
    match = make(Match.from_key(ONLINE, 2, b""), "pass, bomb, pass, bomb, pass, bomb")
    assert (match.totals, match.deal.sheet.bombs) == ((60, 0), (1, 2))


def test_four_nines_let_the_same_dealer_deal_again():
    asked = []
    layout = [cards(hand) for hand in HANDS.split("|")], cards(TALON)
    match = make(Match(CLASSIC, lambda *which: asked.append(which) or layout, [0, 0, 0]), EXCHANGE)
    assert (match.waiting, legal(match)) == ((2,), "keep, redeal")
    make(match, "redeal")
    assert (asked, match.deal.sheet.dealer, match.deal.sheet.deal, match.totals) == ([(0, 0), (0, 1)], 0, 2, (0, 0, 0))
    assert online(EXCHANGE).phase is Phase.TRICKS


def test_a_marriage_on_the_first_lead_needs_the_switch():
    assert "marry QH, marry KH" in legal(online(EXCHANGE))
    assert "marry" not in legal(classic(f"{EXCHANGE}, keep, contract 100"))
    assert "marry" in legal(classic(f"{EXCHANGE}, keep, contract 100, play AS, play 9S, play JS"))


def test_a_marriage_scores_at_once_and_makes_trumps_and_is_optional():
    married, plain = online(f"{EXCHANGE}, marry QH"), online(f"{EXCHANGE}, play QH")
    assert (married.points, married.trump) == ((0, 100, 0), Suit.HEARTS)
    assert (plain.points, plain.trump) == ((0, 0, 0), None)


def test_a_defender_may_marry_and_that_changes_trumps():
    deal = online("pass, pass, give AH 2, give JH 0, marry QH, play AH, play JH, marry QC")
    assert (deal.points, deal.trump) == ((0, 100, 16 + 60), Suit.CLUBS)


def test_an_agreed_claim_takes_every_card_left_but_no_marriage():
    deal = online(f"{EXCHANGE}, claim")
    assert deal.waiting == (2, 0)
    deal.apply(0, Move.parse("agree"))
    deal.apply(2, Move.parse("agree"))
    assert (deal.points, deal.scores) == ((0, 120, 0), (0, 100, 0))
    assert str(deal.turns[-2:]) == "[2: agree, 0: agree]"


def test_a_refused_claim_leaves_the_hand_shown_and_cannot_be_repeated():
    deal = online(f"{EXCHANGE}, claim, agree, object, play AS")
    assert deal.view(0).shown == deal.hand(1)
    assert "claim" not in legal(make(deal, "play 9S, play JS"))


def test_the_declarer_may_claim_in_the_middle_of_a_trick():
    deal = online("pass, pass, give AH 2, give JH 0, play 9H, play AH, play JH, play 9S, play JS, claim, agree, agree")
    assert deal.points == (0, 107, 13)


def test_the_match_ends_at_the_deal_limit():
    match = make(Match.from_key(Rules.of(deal_limit=2), 2, b""), "pass, bomb, pass, bomb")
    assert (match.end, match.places, match.waiting) == ("deal_limit", (1, 1), ())


def test_of_two_faults_the_first_clockwise_from_the_declarer_counts():
    match = make(Match.from_key(ONLINE, 4, b""), "bid 110, pass, pass")
    match.forfeit(Fault(1, FaultKind.CRASH, ""), Fault(3, FaultKind.ILLEGAL, ""))
    assert match.places == (1, 1, 1, 4)
    assert match.record("id", "series", "abcd").to_json()["deals"][0]["scores"] is None


def test_an_illegal_move_is_refused_with_the_position():
    with pytest.raises(IllegalMove, match=r"(?s)may not make the move 'bid 105'.*hand +9S"):
        online("bid 105")
    with pytest.raises(IllegalMove):
        online("").apply(0, Move.parse("pass"))


def test_every_move_reads_back_from_its_notation():
    assert all(Move.parse(str(move).upper()) is move for move in MOVES)
