"""Runs a tournament with remote bots. They cannot be made to forget, so it is one long heat of fresh deals."""

import shlex
import socket
from dataclasses import replace

from arena.launcher.process import cores
from arena.referee.messages import Event, Listening, Presence
from arena.referee.process import RefereeProcess
from arena.scheduler.runner import Job, Runner
from arena.scheduler.workers.local import LocalWorkers, watch
from arena.settings.listener import is_loopback
from arena.store.folder import write_whole
from arena.text import duration

_AHEAD = 4096  # matches that the referee holds; while a bot is away, it plays those of them that it can


class RemoteRunner(Runner):
    _process: RefereeProcess | None = None  # while it takes more matches
    _missing: set[str]

    def _dispatch(self) -> bool:
        if not self._jobs and (slots := self._heats.take()):
            self._heats.put_back(slots)
            self._open_heat()
        while self._process and self._jobs and len(self._jobs[0].slots) + len(self._unstored) < _AHEAD:
            if slots := self._heats.take():
                self._process.add(self._fixtures(self._jobs[0], slots, self._store.tournament.attempts))
            else:
                self._process.add(None)
                self._process = None
        return bool(self._unstored)

    def _open_heat(self) -> None:
        # Stored first: cards that any bot may have seen must never be dealt again.
        self._store.update(attempts=self._store.tournament.attempts + 1)
        tokens = {each.name: each.token for each in self._store.entrants if each.token and not each.withdrawn}
        assert isinstance(self._workers, LocalWorkers)
        programs = {name: program for name, program in self._workers.programs.items() if name not in self._withdrawn}
        self._store.folder.tokens.mkdir(mode=0o700, exist_ok=True)
        for name, token in tokens.items():
            write_whole(self._store.folder.token(name), f"{token}\n".encode(), mode=0o600)
        self._missing = set(tokens)
        heat = replace(self._heat, programs=programs, tokens=tokens, listener=self._settings.listener, cores=cores())
        self._process = RefereeProcess(heat)
        self._jobs.append(Job({}, running=self._process))
        watch(self._process, [], self._reporter(self._jobs[0]))

    def _handle(self, job: Job, event: Event) -> None:
        match event:
            case Listening(port):
                self._invite(port)
            case Presence(bot, present):
                self._missing = (self._missing - {bot} if present else self._missing | {bot}) - self._withdrawn.keys()
                waiting = f"Waiting for: {', '.join(sorted(self._missing))}" if self._missing else "Everyone is here."
                self._observer.say(f"{bot} {'has connected' if present else 'is away'}. {waiting}")
            case _:
                super()._handle(job, event)

    def _invite(self, port: int) -> None:
        listener = self._settings.listener
        assert listener is not None
        host = listener.address.rpartition(":")[0]
        self._settings = replace(self._settings, listener=replace(listener, address=f"{host}:{port}"))
        self._store.update(settings=self._settings.to_json())
        address = f"{socket.gethostname() if host in ('0.0.0.0', '[::]') else host}:{port}"
        security = f" --ca {shlex.quote(listener.certificate)}" if listener.certificate else ""
        if not listener.certificate and not is_loopback(listener.address):
            security = " --insecure"
        say, files = self._observer.say, "their token file" + (" and the certificate" if listener.certificate else "")
        say(f"Listening on {host}:{port}. With remote bots, deals are fresh. Send each author {files}:")
        for name in sorted(self._missing):
            token = shlex.quote(str(self._store.folder.token(name)))
            say(f"  {name}: arena bot run BOT --address {address} --token-file {token}{security}")
        if self._missing:
            absence = duration(self._settings.limits.absence)
            say(f"Waiting for: {', '.join(sorted(self._missing))}. A bot that is away for {absence} is withdrawn.")
