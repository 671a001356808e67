"""The memory that a tree of processes really holds. What is only reserved is free, and a shared page counts once."""

import mmap
import os
import re
import time
from dataclasses import dataclass
from pathlib import Path

from arena.system.interface import Member

_PAGE_KB = mmap.PAGESIZE / 1024
_EXACT_COUNT_LASTS_S = 2.0  # a fault can bring in a huge page, so an estimate does not hold for long


@dataclass(frozen=True, kw_only=True)
class _Holding:
    """One process's memory, by the kernel's running totals, which are cheap to read."""

    source: str  # the folder in /proc of a thread that is alive
    pages_kb: int  # in memory or in swap, shared ones in full
    anonymous_kb: int  # of those, the ones that are no file's; they cannot be mapped twice in one process
    tables_kb: int  # the kernel's page tables, which grow even by reading what is reserved
    page_faults: int


class MemoryGauge:
    """An exact count walks every page, so it is made only when cheaper figures leave a doubt."""

    def __init__(self, cap_mb: int) -> None:
        self._cap_kb = cap_mb * 1024
        self._counted: dict[int, _Holding] = {}  # by pid, at the last exact count
        self._counted_kb = 0
        self._counted_at = 0.0

    def is_over_cap(self, tree: list[Member]) -> bool:
        holdings = {member.pid: holding for member in tree if (holding := _holding_of(member))}
        room_kb = self._cap_kb - sum(holding.tables_kb for holding in holdings.values())
        if sum(holding.pages_kb for holding in holdings.values()) <= room_kb:
            return False
        if any(holding.anonymous_kb > room_kb for holding in holdings.values()):
            return True
        count_is_fresh = time.monotonic() < self._counted_at + _EXACT_COUNT_LASTS_S
        if count_is_fresh and self._counted_kb + self._most_growth_kb(holdings) <= room_kb:
            return False
        # If a sharer ends during a count, its part is counted again for the others. So an excess is counted twice.
        return self._count_kb(holdings) > room_kb and self._count_kb(holdings) > room_kb

    def _count_kb(self, holdings: dict[int, _Holding]) -> int:
        self._counted = holdings
        self._counted_kb = sum(map(_share_kb, holdings.values()))
        self._counted_at = time.monotonic()
        return self._counted_kb

    def _most_growth_kb(self, holdings: dict[int, _Holding]) -> float:
        """Since the last exact count. Writing to a shared page copies it, which shows only as a fault."""
        growth_kb = 0.0
        for pid, now in holdings.items():
            if before := self._counted.get(pid):
                growth_kb += max(0, now.pages_kb - before.pages_kb)
                growth_kb += (now.page_faults - before.page_faults) * _PAGE_KB
            else:
                growth_kb += now.pages_kb
        return growth_kb


def _holding_of(member: Member) -> _Holding | None:
    for thread in member.threads:  # the first shows no memory if it has ended before the others
        source = f"/proc/{member.pid}/task/{thread}"
        try:
            sizes = _sizes_kb(f"{source}/status")
        except OSError:
            continue
        if "VmRSS" in sizes:
            return _Holding(
                source=source,
                pages_kb=sizes["VmRSS"] + sizes["VmSwap"],
                anonymous_kb=sizes["RssAnon"] + sizes["VmSwap"],
                tables_kb=sizes["VmPTE"],
                page_faults=member.page_faults,
            )
    return None


def _share_kb(holding: _Holding) -> int:
    """Each page is divided among the processes that share it."""
    try:
        sizes = _sizes_kb(f"{holding.source}/smaps_rollup")
    except (FileNotFoundError, ProcessLookupError):  # the thread has ended, but others may hold the memory still
        process_folder = Path(holding.source).parent
        return holding.pages_kb if _has_several_threads(process_folder) else 0
    except OSError:  # a process can forbid the look
        return holding.pages_kb
    return sizes.get("Pss", holding.pages_kb) + sizes.get("SwapPss", 0)


def _has_several_threads(task_folder: Path) -> bool:
    try:
        return len(os.listdir(task_folder)) > 1
    except OSError:
        return False


def _sizes_kb(path: str) -> dict[str, int]:
    lines = re.findall(rb"^(\w+):\s+(\d+) kB$", Path(path).read_bytes(), re.MULTILINE)
    return {name.decode(): int(size) for name, size in lines}
