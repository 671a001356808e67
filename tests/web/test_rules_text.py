"""The rules as the site words them."""

import pytest

from arena.game.rules import SWITCHES, Rules, allowed_values
from arena.game.sheet import Sheet
from arena.web.rendering import render


def worded(rules):
    """At each number of seats."""
    layouts = [Sheet.first(rules, seats).layout for seats in (2, 3, 4)]
    return [render("rules", rules=rules, layout=layout, claim_s=20) for layout in layouts]


@pytest.mark.parametrize("switch", SWITCHES)
def test_the_sites_rules_tell_of_every_switch(switch):
    one, another = allowed_values(switch)[:2]
    assert worded(Rules.of(**{switch: one})) != worded(Rules.of(**{switch: another}))
