"""Makes Python hash alike in every run, since the order of a set follows from its items' hashes.

The hash of a text is salted by PYTHONHASHSEED. For that of None, see `System.steady_addresses`.
"""

import os
import sys

from arena.system.current import SYSTEM

VARIABLES = {"PYTHONHASHSEED": "0"}  # whatever the user's own is, or results would differ between machines
_RESTARTED = "ARENA_RESTARTED"


def restart_to_hash_like_a_bot() -> None:
    """Python fixes its hashes as it starts. So this runs the whole command again, and returns only the second time."""
    if not os.environ.pop(_RESTARTED, None):
        variables = {**os.environ, **VARIABLES, **SYSTEM.bot_variables, _RESTARTED: "yes"}
        SYSTEM.become([sys.executable, *sys.orig_argv[1:]], variables)
