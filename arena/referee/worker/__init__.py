"""A referee's process, which plays one heat after another."""

from arena.process.child import Child


def start_referee() -> Child:
    """For a `RefereeProcess` to take over. Left alone, it ends when this process does."""
    return Child(__name__, title="a referee")
