"""Runs a tournament with remote bots. They cannot be made to forget, so it is one long heat of fresh deals."""

import threading
from dataclasses import replace

from arena.competition.tournament import Tournament
from arena.progress import AwaitingRemoteBots, RemoteBotMoved, Report
from arena.referee.worker.messages import Event, Listening, Presence
from arena.referee.worker.process import RefereeProcess, play_once
from arena.scheduler.goals import Goal
from arena.scheduler.runner import Job, ScheduleRunner
from arena.scheduler.workers.interface import Listen, Workers
from arena.scheduler.workers.local import LocalWorkers
from arena.system.cores import cores
from arena.system.files import write_whole

_AHEAD = 4096  # matches that the referee holds; while a bot is away, it plays those of them that it can


def _pass_on_events(referee: RefereeProcess, listen: Listen) -> None:
    for event in play_once(referee):
        listen(event)


class RemoteRunner(ScheduleRunner):
    def __init__(self, tournament: Tournament, workers: Workers, report: Report, goal: Goal) -> None:
        super().__init__(tournament, workers, report, goal)
        assert isinstance(workers, LocalWorkers)
        self._programs = workers.programs
        workers.close()  # their referees keep to a core each, and this one needs them all
        self._referee: RefereeProcess | None = None  # while it takes more matches
        self._missing: set[str] = set()

    def _hand_out_heats(self) -> None:
        if not self._jobs:
            pairings = self._heats.take()
            if not pairings:
                return
            self._heats.put_back(pairings)
            self._start_referee()
        (job,) = self._jobs
        while self._referee and len(job.unplayed) + len(self._unstored) < _AHEAD:
            if pairings := self._heats.take():
                self._referee.add(self._assign(job, pairings))
            else:
                self._referee.add(None)
                self._referee = None

    def _start_referee(self) -> None:
        self._attempt = self._tournament.next_attempt()
        tokens = self._write_tokens()
        self._missing = set(tokens)
        programs = {name: program for name, program in self._programs.items() if name not in self._withdrawn}
        listener = self._tournament.settings.listener
        heat = replace(self._bare_heat(), programs=programs, tokens=tokens, listener=listener, cores=cores())
        self._referee = RefereeProcess()
        self._referee.begin(heat)
        job = Job(running=self._referee)
        self._jobs.append(job)
        threading.Thread(target=_pass_on_events, args=[self._referee, self._listener_for(job)], daemon=True).start()

    def _write_tokens(self) -> dict[str, str]:
        """Returns them, by bot."""
        folder = self._tournament.folder
        folder.tokens.mkdir(mode=0o700, exist_ok=True)
        tokens = {}
        for entrant in self._tournament.store.entrants:
            if entrant.token and not entrant.withdrawn:
                tokens[entrant.name] = entrant.token
                write_whole(folder.token(entrant.name), f"{entrant.token}\n".encode(), mode=0o600)
        return tokens

    def _handle(self, job: Job, event: Event) -> None:
        match event:
            case Listening(port):
                self._invite(port)
            case Presence(bot, present):
                self._moved(bot, present)
            case _:
                super()._handle(job, event)

    def _invite(self, port: int) -> None:
        tournament = self._tournament
        tournament.keep_port(port)
        listener = tournament.settings.listener
        assert listener is not None
        invitation = AwaitingRemoteBots(
            host=listener.host,
            port=port,
            certificate=listener.certificate,
            token_files={name: tournament.folder.token(name) for name in sorted(self._missing)},
            absence_s=tournament.settings.limits.absence,
        )
        self._report(invitation)

    def _moved(self, bot: str, present: bool) -> None:
        if present:
            self._missing.discard(bot)
        else:
            self._missing.add(bot)
        self._missing -= self._withdrawn.keys()
        self._report(RemoteBotMoved(bot=bot, present=present, missing=sorted(self._missing)))
