"""What Gymnasium and PettingZoo are told of an observation."""

from typing import Any

import numpy as np
from gymnasium import spaces

from arena.game.rules import Rules
from arena.learning.observations import actions, observation_length


def observation_space(rules: Rules, seats: int) -> Any:
    return spaces.Dict(
        observation=spaces.Box(-1, 1, (observation_length(rules, seats),), np.float32),
        action_mask=spaces.Box(0, 1, (len(actions(rules)),), np.int8),
    )
