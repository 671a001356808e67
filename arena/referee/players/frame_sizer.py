"""How many decisions to put in a bot's next frame. The whole frame must be answered within one move's limit."""

_SHARE_OF_LIMIT = 0.25  # of the move limit: what a frame is sized to take
_MAX_GROWTH = 4  # times the last frame
_SHORTEST_S = 1e-6  # the clock may not have moved at all


class FrameSizer:
    def __init__(self, move_limit_s: float) -> None:
        self.size = 1
        self._target_s = move_limit_s * _SHARE_OF_LIMIT

    def record(self, *, asked: int, answered: int, seconds: float) -> None:
        """Learn from a reply that answered at least one decision."""
        was_full = answered >= self.size
        was_cut_short = answered < asked
        was_slow = seconds > self._target_s
        if not (was_full or was_cut_short or was_slow):
            return  # a small, quick frame shows only that there was little to ask
        fits_target = answered * self._target_s / max(seconds, _SHORTEST_S)
        largest = answered * _MAX_GROWTH
        self.size = max(1, int(min(fits_target, largest)))

    def start_over(self) -> None:
        self.size = 1
