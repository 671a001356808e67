from dataclasses import replace
from itertools import product

import pytest

from arena.game.record import FaultKind
from arena.referee.play import Failure
from arena.referee.players.blame import MAX_DROPS, Charge, Incident, Overdraft, Ruling, blame, blame_overdrafts
from tests.referee.fakes import question

CRASH = Failure(FaultKind.CRASH, "exited with status 1")
TIMEOUT = Failure(FaultKind.TIMEOUT, "gave no answer")
ILLEGAL = Failure(FaultKind.ILLEGAL, "chose no legal move")
GARBAGE = Failure(FaultKind.PROTOCOL, "sent garbage")
FRAME = [question(1), question(2), question(3)]
OLDEST, SECOND, THIRD = FRAME
VOTE = question(4, vote=True)
SUSPECT = Charge(OLDEST, CRASH)


@pytest.mark.parametrize("failure", [CRASH, TIMEOUT, GARBAGE])
def test_a_lone_decision_pays_and_clears_the_suspect(failure):
    assert blame(Incident(failure=failure, frame=[SECOND]), SUSPECT) == Ruling(forfeit=Charge(SECOND, failure))


def test_nobody_pays_if_no_decision_was_open():
    assert blame(Incident(failure=CRASH, frame=[]), SUSPECT) == Ruling(suspect=SUSPECT)


def test_the_decision_that_the_reply_shows_pays():
    ruling = blame(Incident(failure=ILLEGAL, frame=FRAME, answered=1, culprit=SECOND))
    assert ruling == Ruling(forfeit=Charge(SECOND, ILLEGAL), ask_again=[THIRD])


def test_a_wrong_answer_does_not_explain_an_earlier_crash_but_no_match_pays_twice():
    assert blame(Incident(failure=ILLEGAL, frame=[SECOND], culprit=SECOND), SUSPECT).suspect == SUSPECT
    assert blame(Incident(failure=ILLEGAL, frame=[OLDEST], culprit=OLDEST), SUSPECT).suspect is None


def test_silence_on_a_vote_is_an_objection_but_a_crash_is_a_forfeit():
    assert blame(Incident(failure=TIMEOUT, frame=[VOTE])) == Ruling(objection=VOTE)
    assert blame(Incident(failure=CRASH, frame=[VOTE])) == Ruling(forfeit=Charge(VOTE, CRASH))


def test_after_a_timeout_of_several_each_is_asked_alone_and_none_is_suspect():
    assert blame(Incident(failure=TIMEOUT, frame=FRAME)) == Ruling(ask_alone=[SECOND, THIRD, OLDEST])


@pytest.mark.parametrize("failure", [CRASH, GARBAGE])
def test_after_another_failure_of_several_the_oldest_is_suspect_and_goes_last(failure):
    detail = f"{failure.detail} with several decisions open, of which this was the oldest"
    suspect = Charge(OLDEST, Failure(failure.kind, detail))
    assert blame(Incident(failure=failure, frame=FRAME)) == Ruling(ask_alone=[SECOND, THIRD, OLDEST], suspect=suspect)


def test_coming_back_excuses_only_a_lost_connection_and_not_for_ever():
    assert blame(Incident(failure=CRASH, frame=FRAME, came_back=True)) == Ruling(ask_alone=FRAME, excused=True)
    assert blame(Incident(failure=TIMEOUT, frame=[OLDEST], came_back=True)).forfeit == Charge(OLDEST, TIMEOUT)
    often_dropped = replace(OLDEST, drops=MAX_DROPS - 1)
    assert blame(Incident(failure=CRASH, frame=[often_dropped], came_back=True)).forfeit == Charge(often_dropped, CRASH)


def test_a_bot_that_stays_away_pays_with_its_oldest_decision():
    ruling = blame(Incident(failure=CRASH, frame=FRAME, away=True))
    assert ruling == Ruling(forfeit=Charge(OLDEST, CRASH), ask_again=[SECOND, THIRD])


def test_no_open_decision_is_lost_or_settled_twice():
    failures = [CRASH, TIMEOUT, GARBAGE]
    frames = [[], [OLDEST], [VOTE], FRAME]
    for failure, frame, came_back, away in product(failures, frames, [False, True], [False, True]):
        ruling = blame(Incident(failure=failure, frame=frame, came_back=came_back, away=away))
        named = [*ruling.ask_again, *ruling.ask_alone]
        if ruling.forfeit:
            named.append(ruling.forfeit.question)
        if ruling.objection:
            named.append(ruling.objection)
        assert sorted(named, key=lambda each: each.id) == frame


def overdrafts(count, times_spared=0):
    return [Overdraft(question(number), used_s=31, times_spared=times_spared) for number in range(count)]


def test_one_outage_costs_one_match_however_many_it_overdraws():
    assert blame_overdrafts([], cost_a_match=False) == []
    assert [each.id for each in blame_overdrafts(overdrafts(500), cost_a_match=False)] == [0]
    assert blame_overdrafts(overdrafts(500), cost_a_match=True) == []


def test_the_price_doubles_whenever_spared_matches_draw_again():
    prices = [len(blame_overdrafts(overdrafts(10, times_spared), cost_a_match=False)) for times_spared in range(5)]
    assert prices == [1, 2, 4, 8, 10]


def test_the_matches_that_have_had_the_most_pay_first():
    spared = Overdraft(THIRD, used_s=32, times_spared=1)
    drawn = [Overdraft(OLDEST, used_s=31, times_spared=0), Overdraft(SECOND, used_s=40, times_spared=0), spared]
    assert blame_overdrafts(drawn, cost_a_match=False) == [THIRD, SECOND]
