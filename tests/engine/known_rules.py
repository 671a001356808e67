"""Random rules that the engine can play."""

from dataclasses import replace

from arena.engine.state import KNOWN_SWITCHES
from arena.game.rules import SWITCHES
from tests.support import random_rules


def known_rules(rng):
    """A switch that was added later stays off."""
    return replace(random_rules(rng), **{name: 0 for name in SWITCHES if name not in KNOWN_SWITCHES})
