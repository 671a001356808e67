import logging
import os
import re

from arena.game.cards import DECK
from tests.support import bad, play_heat


def test_a_referees_debug_log_reaches_its_parent_and_holds_no_secret(caplog):
    caplog.set_level(logging.DEBUG, logger="arena")
    _, events = play_heat({"bad": bad("faulty", "illegal"), "good": "greedy"}, 1)
    assert not any(isinstance(event, logging.LogRecord) for event in events)
    text = "\n".join(record.getMessage() for record in caplog.records if record.process != os.getpid())
    for expected in ("a heat begins", "launched good", "good replied to a frame", "bad forfeits match r1t1m1"):
        assert expected in text
    assert not re.search(r"[0-9a-f]{12}", text)  # tokens, keys, ids and seeds are all longer than this
    words = set(re.findall(r"[^\s,():]+", text))
    assert words.isdisjoint(str(card) for card in DECK)


def test_a_referee_sends_no_log_unless_it_is_wanted(caplog):
    caplog.set_level(logging.INFO, logger="arena")
    caplog.handler.setLevel(logging.DEBUG)
    play_heat({"one": "greedy", "other": "greedy"}, 0)
    assert caplog.records == []
