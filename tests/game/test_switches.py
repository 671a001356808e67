"""Adding a switch must change no export of older rules, and an older reader must not drop it."""

import json
from dataclasses import dataclass, fields

import pytest

from arena.game.match import Match
from arena.game.record import MatchRecord
from arena.game.rules import ALWAYS_WRITTEN, PRESETS, Rules, UnknownSwitch, number
from tests.support import make

RELEASED_ONLINE = (
    '{"preset": "online", "target": 1000, "bid_step": 10, "high_bid_needs_marriage": false, "show_talon": false, '
    '"bombs": true, "four_nines": false, "final_raise": false, "first_lead_marriage": true, "must_beat": true, '
    '"claims": true, "round_to": 10, "declarer_wins_first": false, "deal_limit": 200}'
)


@dataclass(frozen=True)
class LaterRules(Rules):
    jokers: int = number(0, allowed=(0, 1, 2))


def exported(rules):
    match = make(Match.from_key(rules, 2, b""), "pass, bomb")
    return match.record("r1t1m1", "r1t1", "ab").to_line()


def test_a_later_switch_at_its_default_changes_no_export():
    assert json.dumps(Rules().to_json()) == json.dumps(LaterRules().to_json()) == RELEASED_ONLINE
    assert exported(LaterRules(deal_limit=1)) == exported(Rules(deal_limit=1))
    assert PRESETS["classic"].to_json().keys() == json.loads(RELEASED_ONLINE).keys()


def test_a_later_version_reads_older_rules_and_its_own():
    assert LaterRules.from_json(json.loads(RELEASED_ONLINE)) == LaterRules()
    assert LaterRules.from_json(LaterRules(jokers=2).to_json()).jokers == 2
    with pytest.raises(ValueError, match="jokers must be 0 or 1 or 2, not 3"):
        LaterRules.from_json({"jokers": 3})


def test_a_switch_from_a_later_version_is_refused_by_name():
    record = json.loads(exported(LaterRules(deal_limit=1, jokers=2)))
    with pytest.raises(UnknownSwitch, match="newer version of Arena: jokers"):
        MatchRecord.from_json(record)


def test_a_later_switch_is_off_by_default():
    """A bot reads a field that an older referee does not send as zero."""
    defaults = {switch.name: switch.default for switch in fields(Rules)}
    assert [name for name, default in defaults.items() if default and name not in ALWAYS_WRITTEN] == []


@pytest.mark.parametrize(
    ("switch", "message"),
    [
        ({"target": 0}, "target must be a number from 1 to 100000, not 0"),
        ({"round_to": True}, "round_to must be 1 or 5 or 10, not True"),
        ({"bombs": 1}, "bombs must be true or false, not 1"),
        ({"jokers": 1}, "there is no switch 'jokers'"),
    ],
)
def test_a_wrong_value_is_refused_with_those_allowed(switch, message):
    with pytest.raises(ValueError, match=message):
        Rules.of(**switch)
