"""Plays heats on this machine."""

import queue
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace

from arena.build.cache import Holds
from arena.build.entry import Broken, Entry, build_all
from arena.game.fixture import Fixture
from arena.process.child import Child
from arena.process.program import Program
from arena.progress import Report
from arena.protocol.limits import Limits
from arena.referee.worker.messages import Ended, Event, Heat
from arena.referee.worker.process import RefereeProcess
from arena.referee.worker.roll_call import make_ready
from arena.scheduler.workers.interface import Listen, RunningHeat
from arena.system.cores import cores, jobs_at_once, usable_cores


class _Slot:
    """A share of the cores, and the referee that keeps to it."""

    def __init__(self, own_cores: tuple[int, ...]) -> None:
        self.own_cores = own_cores
        self._referee: RefereeProcess | None = None

    def take_over(self, spawned: Child) -> None:
        self._referee = RefereeProcess(spawned)

    def referee(self) -> RefereeProcess:
        """A new one, if the last was stopped or has died."""
        if self._referee is None or not self._referee.child.takes_messages:
            self.close()
            self._referee = RefereeProcess()
        return self._referee

    def close(self) -> None:
        if self._referee:
            self._referee.child.close()
            self._referee = None


class _LocalHeat:
    """Sends a heat's orders and passes its events on, in a thread, since both can block."""

    def __init__(self, referee: RefereeProcess, heat: Heat, fixtures: Sequence[Fixture], listen: Listen) -> None:
        self._referee = referee
        self._has_ended = False
        self._lock = threading.Lock()
        threading.Thread(target=self._carry, args=[heat, fixtures, listen], daemon=True).start()

    def _carry(self, heat: Heat, fixtures: Sequence[Fixture], listen: Listen) -> None:
        self._referee.begin(heat)
        self._referee.add(fixtures)
        self._referee.add(None)
        for event in self._referee.events():
            with self._lock:
                self._has_ended = isinstance(event, Ended)
            listen(event)

    def stop(self) -> None:
        with self._lock:
            if not self._has_ended:  # or the referee may be playing another heat
                self._referee.stop()


class LocalWorkers:
    """Referee processes on this machine. Each has its own cores, so there are never more of them than cores.

    A referee and its bots take turns. Left to roam, each wakes the next on an idle core, which is slow.
    """

    def __init__(self, jobs: int | None = None, spawned: Sequence[Child] = ()) -> None:
        """It takes over the `spawned` referees, at most one for each job, and starts others when they are needed."""
        slots = jobs_at_once(jobs)
        self.programs: dict[str, Program] = {}
        self._holds: dict[str, Holds] = {}  # of the bots that were admitted
        usable = usable_cores()
        share = len(usable) // slots
        self._busy_cores = cores() // slots  # of a share; under a quota, fewer than all
        self._free_slots = [_Slot(tuple(usable[job * share : (job + 1) * share])) for job in range(slots)]
        self._slots = slots
        self._spare_slot = self._free_slots[0] if slots > 1 else None
        self._is_sparing = False
        self._running: dict[_Slot, _LocalHeat] = {}
        for slot, referee in zip(reversed(self._free_slots), spawned, strict=False):  # heats take the last slot first
            slot.take_over(referee)

    @property
    def capacity(self) -> int:
        return self._slots - 1 if self._is_sparing else self._slots

    @property
    def spare_cores(self) -> tuple[int, ...]:
        return self._spare_slot.own_cores if self._spare_slot else ()

    def spare(self, wanted: bool) -> RunningHeat | None:
        if self._spare_slot is None:
            return None
        self._is_sparing = wanted
        return self._running.get(self._spare_slot) if wanted else None

    def make_ready(self, entries: Sequence[Entry], limits: Limits, report: Report) -> list[Broken]:
        self.programs, broken = make_ready(entries, limits, report, self._call_roll)
        return broken

    def admit(self, entry: Entry, report: Report) -> Broken | None:
        holds = Holds()
        programs, broken = build_all([entry], report, holds)
        if broken:
            holds.close()
            return broken[0]
        self._holds[entry.source.name] = holds
        self.programs.update(programs)
        return None

    def dismiss(self, name: str) -> None:
        del self.programs[name]
        self._holds.pop(name).close()

    def _call_roll(self, heat: Heat) -> Iterator[Event]:
        """Each referee tries its share of the bots."""
        events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        programs = list(heat.programs.items())
        calling = min(self.capacity, len(programs))
        for job in range(calling):
            share = dict(programs[job :: self.capacity])
            self._start(replace(heat, programs=share), fixtures=[], listen=events.put)
        while calling:
            event = events.get()
            if isinstance(event, Ended):
                calling -= 1
            yield event

    def start(self, heat: Heat, fixtures: Sequence[Fixture], listen: Listen) -> RunningHeat:
        programs = {name: self.programs[name] for fixture in fixtures for name in fixture.seats}
        return self._start(replace(heat, programs=programs), fixtures, listen)

    def _start(self, heat: Heat, fixtures: Sequence[Fixture], listen: Listen) -> RunningHeat:
        usable = [slot for slot in self._free_slots.copy() if not (self._is_sparing and slot is self._spare_slot)]
        slot = usable[-1]
        self._free_slots.remove(slot)

        def free_the_slot_at_the_end(event: Event) -> None:
            if isinstance(event, Ended):
                self._free_slots.append(slot)
            listen(event)

        heat = replace(heat, cores=self._busy_cores, pinned=slot.own_cores)
        self._running[slot] = _LocalHeat(slot.referee(), heat, fixtures, free_the_slot_at_the_end)
        return self._running[slot]

    def close(self) -> None:
        """End the referees. Others are started if there is another heat."""
        for heat in self._running.values():
            heat.stop()
        for slot in self._free_slots.copy():
            slot.close()
