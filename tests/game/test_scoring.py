from dataclasses import replace

from arena.game.outcome import DealOutcome, Ending
from arena.game.rules import Rules
from arena.game.scoring import SeatState
from arena.game.sheet import Sheet
from tests.support import seats_with

SHEET = Sheet(Rules(), deal=5, dealer=2, seats=seats_with((300, 0, -50), bombs=(1, 0, 0)))


def test_a_failed_contract_gives_the_next_sheet_and_its_reasons():
    outcome = DealOutcome(Ending.FAILED, declarer=0, contract=120, points=(95, 25, 0))
    assert SHEET.after(outcome) == Sheet(Rules(), deal=6, dealer=0, seats=seats_with((180, 30, -50), bombs=(1, 0, 0)))
    assert SHEET.reasons(outcome, seat=0) == [("the contract", -120)]
    assert SHEET.reasons(outcome, seat=1) == [("points taken in defence", 30)]
    assert SHEET.reasons(outcome, seat=2) == []


def test_a_second_bomb_is_counted_and_pays_the_others():
    outcome = DealOutcome(Ending.BOMBED, declarer=0, contract=100, points=(0, 0, 0))
    assert SHEET.after(outcome).seats[0] == SeatState(total=300, bombs=2)
    assert SHEET.reasons(outcome, seat=1) == [("a bomb", 60)]
    assert SHEET.bomb_scores(0) == (0, 60, 60)


def test_a_redeal_changes_only_the_deals_number():
    outcome = DealOutcome(Ending.REDEALT, declarer=0, contract=100, points=(0, 0, 0))
    assert SHEET.after(outcome) == replace(SHEET, deal=6)
