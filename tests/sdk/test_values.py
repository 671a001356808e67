import copy
import dataclasses
import pickle

import pytest

from arena.sdk import Card, Kind, MatchRecord, Move, Rules, Turn, play_match
from tests.sdk import meddler
from tests.support import SHORT, play_heat


def test_a_bot_sees_and_does_the_same_in_process_and_over_the_wire(capsys):
    played, logs = play_heat({"one": meddler.__file__, "other": meddler.__file__}, 3)
    for each in played:
        record = each.record
        bots = [meddler.Meddler, meddler.Meddler]
        assert play_match(bots, SHORT, seed="test", match_id=record.id, names=record.seats) == record
    in_process = capsys.readouterr().out.split()
    over_the_wire = "".join(log.text for log in logs).split()
    assert len(in_process) == 6
    assert sorted(over_the_wire) == sorted(in_process)


@pytest.mark.parametrize(
    ("made", "named"),
    [
        (Card(5), Card.parse("TS")),
        (Move(Kind.PASS), Move.parse("pass")),
        (Move(Kind.GIVE, Card(1), to=0), Move.parse("give 9S 0")),
        (dataclasses.replace(Move.parse("bid 110"), amount=120), Move.parse("bid 120")),
        (Move(Kind.BID, amount=103), Move(Kind.BID, None, 103)),
        (Turn(2, Move(Kind.BOMB)), Turn(2, Move.parse("bomb"))),
    ],
)
def test_equal_values_are_one_object_however_they_were_made(made, named):
    assert made is named
    assert copy.deepcopy(made) is named
    assert pickle.loads(pickle.dumps(made)) is named


def test_a_number_that_is_no_card_is_refused():
    with pytest.raises(ValueError, match="25 is not a card's number"):
        Card(25)


def test_a_match_id_must_be_one():
    with pytest.raises(ValueError, match="'warm-up' is not a match's id, such as 'r2t5m3'"):
        play_match([meddler.Meddler] * 2, SHORT, match_id="warm-up")


def test_a_record_with_a_target_that_no_tournament_takes_reads_back():
    record = play_match([meddler.Meddler] * 2, Rules(target=10**6, deal_limit=1))
    assert MatchRecord.from_json(record.to_json()) == record
