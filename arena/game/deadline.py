"""When the reply that this process is working on is due.

It belongs to the process and not to a view, so that a view's copies and sampled views tell the same time, and so that a
view stays a plain value.
"""

from math import inf
from time import perf_counter


class _Deadline:
    def __init__(self) -> None:
        self.due_at = inf  # by `perf_counter`, which is exact on Windows too; the SDK sets it while it answers a frame

    def seconds_left(self) -> float:
        return max(0.0, self.due_at - perf_counter())


DEADLINE = _Deadline()
