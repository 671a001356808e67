import base64
import copy
import dataclasses
import pickle
import zlib

import pytest

from arena.game.match import Match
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
        (Turn(2, Move(Kind.BOMB)), Turn.of(2, Move.parse("bomb"))),
    ],
)
def test_equal_values_are_one_object_however_they_were_made(made, named):
    assert made is named
    assert copy.deepcopy(made) is named
    assert pickle.loads(pickle.dumps(made)) is named


def test_a_number_that_is_no_card_is_refused():
    with pytest.raises(ValueError, match="25 is not a card's number"):
        Card(25)


def test_any_text_names_a_match_and_its_series_ends_before_the_last_m():
    first, second = (play_match([meddler.Meddler] * 2, SHORT, match_id=name) for name in ("warm-up", "warming"))
    assert (first.id, first.series) == ("warm-up", "war")
    assert first.deals == second.deals


def test_a_record_with_a_target_that_no_tournament_takes_reads_back():
    record = play_match([meddler.Meddler] * 2, Rules(target=10**6, deal_limit=1))
    assert MatchRecord.from_json(record.to_json()) == record


# The view in the test below, as commit 6826486 pickled it; then zlib and base64.
RELEASED_PICKLE = (
    "eNpVUcFOGzEQDWk2odtDUamE1BNH9rKixxwRPSAtVC2g3irLiyexpV07sr3kVAlUQWnlW4Zrv6ef0s/oeINws5L3vXmeeXq2b0aPP4aD/guvuQ"
    "XNyzlvobxWsMQw+hJhhQdh5789JwE8huyixxUWt/iNWjLbNeBwo/VJys57fG4dLyy46DE2ulEaiHhu56Sc/X0RtmslmPOwwCoPe1LNJYuKBhCO"
    "tdxaxeeAP0PupFkyzxujqcpq09YOH0I+M51lmmwdya9mSvOGWa5cnNmdKes8a4CLZPUQXrYdqTVwT8X4quGqjVbb1nRaMG9ikl0BtGHBsqXSjv"
    "VGMYUA8m9UqzxWf7o6jKKA1VYYRwIWqwEdz1BOR7Qa3KN8u8aurrbkIGSfJKdwK5q5w3P6V+Lj5o1fcSvoGvNjwnLBbd8dhtMLjAPyIAyrRKfH"
    "z/RzopeJHiU6/ZAaEp2eJIdEj9bUY1EU6/zFRsjWXMe3nlx2Vpdm1p9Hnob8jPQUekJPuf/+8LD3uqd1h78m735338XXN57K8h9J0v5T"
)


def test_a_view_that_the_release_pickled_loads():
    view = pickle.loads(zlib.decompress(base64.b64decode(RELEASED_PICKLE)))
    assert view == Match.from_key(Rules(), 2, b"").view(1)
    assert (view.active, view.totals, view.bombs) == ((1, 0), (0, 0), (0, 0))
