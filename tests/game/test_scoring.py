from dataclasses import replace

from arena.game.outcome import DealOutcome, Ending
from arena.game.rules import Rules
from arena.game.scoring import SeatState
from arena.game.sheet import Sheet

SHEET = Sheet(Rules(), deal=5, dealer=2, totals=(300, 0, -50), bombs=(1, 0, 0))


def test_a_failed_contract_gives_the_next_sheet_and_its_reasons():
    outcome = DealOutcome(Ending.FAILED, declarer=0, contract=120, points=(95, 25, 0))
    assert SHEET.after(outcome) == Sheet(Rules(), deal=6, dealer=0, totals=(180, 30, -50), bombs=(1, 0, 0))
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


def test_a_bot_can_replace_a_sheets_totals_or_bombs():
    assert replace(SHEET, totals=(1, 2, 3)).seats == (SeatState(1, bombs=1), SeatState(2), SeatState(3))
    assert replace(SHEET, bombs=(0, 0, 2)).seats == (SeatState(300), SeatState(0), SeatState(-50, bombs=2))
