"""What a score sheet says beside its numbers."""

import pytest

from arena.game.remarks import marks, remarks
from arena.game.scoring import SeatState
from tests.game.test_house_rules import ME, OTHER, bombs, declares, defends, sheet_with


@pytest.mark.parametrize(
    ("preset", "before", "outcome", "words", "mark"),
    [
        ("online", SeatState(790), defends(70), None, ""),
        ("online", SeatState(), bombs(ME), None, ""),
        ("polish", SeatState(790), defends(70), "now locked", "locked"),
        ("polish", SeatState(800), defends(70), "points taken in defence, +70; locked, -70", "locked"),
        ("russian", SeatState(300), defends(0), "first bolt", "1 bolt"),
        ("russian", SeatState(300, bolts=1), defends(0), "second bolt", "2 bolts"),
        ("russian", SeatState(300, bolts=2), defends(0), "third bolt, -120", ""),
        ("russian", SeatState(300, bolts=2), declares(100, taken=0), "the contract, -100; third bolt, -120", ""),
        ("russian", SeatState(300), bombs(OTHER), "a bomb, +60", ""),
        ("russian", SeatState(300, bombs=1), bombs(ME), None, "2 bombs"),
        ("russian", SeatState(300, bombs=2), bombs(ME), "third bomb, -120", ""),
        ("russian", SeatState(830), defends(50), "now on the barrel", "barrel, try 1 of 3"),
        ("russian", SeatState(880, bolts=1), defends(0), "first try used", "barrel, try 2 of 3, 1 bolt"),
        ("russian", SeatState(880, tries=2), defends(0), "third try on the barrel, -120; off the barrel", ""),
        ("russian", SeatState(880), declares(120, taken=120), None, ""),
    ],
)
def test_the_words_for_a_deal_and_the_mark_after_it(preset, before, outcome, words, mark):
    sheet = sheet_with(preset, before)
    assert dict(remarks(sheet, outcome, "ABCD")).get("A") == words
    assert marks(sheet.after(outcome))[ME] == mark
