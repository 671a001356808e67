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
from arena.referee.worker.messages import Ended, Event, Heat, Paused
from arena.referee.worker.process import RefereeProcess
from arena.referee.worker.roll_call import make_ready
from arena.scheduler.workers.interface import Listen, RunningHeat
from arena.system.cores import cores, jobs_at_once
from arena.system.current import SYSTEM
from arena.system.signals import ATTENTIVE_S


class _Slot:
    """A share of the cores. It plays one heat at a time, and can keep another one paused."""

    def __init__(self, own_cores: tuple[int, ...]) -> None:
        self.own_cores = own_cores
        self.playing: _LocalHeat | None = None
        self.paused: _LocalHeat | None = None
        self.is_spared = False
        self.idle_referees: list[RefereeProcess] = []

    @property
    def is_free(self) -> bool:
        return self.playing is None and not self.is_spared

    def take_referee(self) -> RefereeProcess:
        """A new one, if the last was stopped, has died or is paused."""
        while self.idle_referees:
            referee = self.idle_referees.pop()
            if referee.child.takes_messages:
                return referee
            referee.child.close()
        return RefereeProcess()

    def close(self) -> None:
        for heat in filter(None, (self.playing, self.paused)):
            heat.stop()
        while self.idle_referees:
            self.idle_referees.pop().child.close()


class _LocalHeat:
    """Sends a heat's orders and passes its events on, in a thread, since both can block."""

    def __init__(self, slot: _Slot, heat: Heat, fixtures: Sequence[Fixture], listen: Listen) -> None:
        self._slot = slot
        self._referee = slot.take_referee()
        self._has_begun = False
        self._has_ended = False  # after which its referee may be playing another heat
        self._lock = threading.Lock()
        slot.playing = self
        threading.Thread(target=self._carry, args=[heat, fixtures, listen], daemon=True).start()

    def _carry(self, heat: Heat, fixtures: Sequence[Fixture], listen: Listen) -> None:
        self._referee.begin(heat)
        self._referee.add(fixtures)
        self._referee.add(None)
        self._has_begun = True
        for event in self._referee.events():
            if isinstance(event, Paused | Ended):
                with self._lock:
                    self._leave_slot(for_good=isinstance(event, Ended))
            listen(event)

    def _leave_slot(self, *, for_good: bool) -> None:
        slot = self._slot
        if for_good:
            self._has_ended = True
            slot.idle_referees.append(self._referee)
            slot.paused = None if slot.paused is self else slot.paused
        else:
            slot.paused = self
        if slot.playing is self:
            slot.playing = None

    def stop(self) -> None:
        with self._lock:
            if not self._has_ended:
                self._referee.stop()

    def give_way(self) -> None:
        if self._slot.paused or not self._has_begun:
            self.stop()
            return
        with self._lock:
            if not self._has_ended:
                self._referee.pause(True)

    def resume(self) -> bool:
        with self._lock:
            if self._has_ended or not self._slot.is_free:
                return False
            self._slot.playing = self
            self._slot.paused = None
            self._referee.pause(False)
            return True


class LocalWorkers:
    """Referee processes on this machine. Each has its own cores, so there are never more of them than cores.

    A referee and its bots take turns. Left to roam, each wakes the next on an idle core, which is slow.
    """

    def __init__(self, jobs: int | None = None, spawned: Sequence[Child] = ()) -> None:
        """It takes over the `spawned` referees, at most one for each job, and starts others when they are needed."""
        slots = jobs_at_once(jobs)
        self.programs: dict[str, Program] = {}
        self._holds: dict[str, Holds] = {}  # of the bots that were admitted
        usable = SYSTEM.usable_cores()
        share = len(usable) // slots
        self._busy_cores = cores() // slots  # of a share; under a quota, fewer than all
        self._slots = [_Slot(tuple(usable[job * share : (job + 1) * share])) for job in range(slots)]
        self._spare_slot = self._slots[0] if slots > 1 else None
        for slot, referee in zip(reversed(self._slots), spawned, strict=False):  # heats take the last slot first
            slot.idle_referees.append(RefereeProcess(referee))

    @property
    def capacity(self) -> int:
        return sum(not slot.is_spared for slot in self._slots)

    @property
    def spare_cores(self) -> tuple[int, ...]:
        return self._spare_slot.own_cores if self._spare_slot else ()

    def free_spare_cores(self, wanted: bool) -> RunningHeat | None:
        if self._spare_slot is None:
            return None
        self._spare_slot.is_spared = wanted
        return self._spare_slot.playing if wanted else None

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
            try:
                event = events.get(timeout=ATTENTIVE_S)
            except queue.Empty:
                continue
            if isinstance(event, Ended):
                calling -= 1
            yield event

    def start(self, heat: Heat, fixtures: Sequence[Fixture], listen: Listen) -> RunningHeat:
        programs = {name: self.programs[name] for fixture in fixtures for name in fixture.seats}
        return self._start(replace(heat, programs=programs), fixtures, listen)

    def _start(self, heat: Heat, fixtures: Sequence[Fixture], listen: Listen) -> RunningHeat:
        free_slots = [slot for slot in reversed(self._slots) if slot.is_free]
        slot = min(free_slots, key=lambda slot: slot.paused is not None)
        return _LocalHeat(slot, replace(heat, cores=self._busy_cores, pinned=slot.own_cores), fixtures, listen)

    def close(self) -> None:
        """End the referees. Others are started if there is another heat."""
        for slot in self._slots:
            slot.close()
