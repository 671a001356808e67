"""How many cores this process can keep busy."""

from arena.system.current import SYSTEM


def cores() -> int:
    """A container may see every core of its host, and have the time of only a few."""
    count = len(SYSTEM.usable_cores())
    quota = SYSTEM.processor_quota()
    if quota is None:
        return count
    return max(1, min(count, int(quota)))  # rounded down, since a throttled bot's clock runs on


def jobs_at_once(wanted: int | None) -> int:
    """One for each core, unless fewer are wanted."""
    return min(wanted or cores(), cores())
