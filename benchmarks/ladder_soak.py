"""An hour of a sandboxed ladder with uploads, bad bots and kills.

Nothing may be lost or doubled, no fault charged to a sound bot, and memory must stay flat. In the first half, the run
and the server are killed too. In the second only referees and checks are, so that a leak has time to show.

Usage: python -m benchmarks.ladder_soak [MINUTES]
"""

import csv
import hashlib
import io
import random
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil
from sqlmodel import select

from arena.authoring.submit import LadderClient, Unanswered
from arena.competition.kinds import read_ladder
from arena.competition.ladder import Ladder
from arena.intake.samples import sample_folder
from arena.store.folder import Folder
from arena.store.schema import Upload
from arena.store.states import PENDING, UploadState
from arena.store.versions import all_versions
from benchmarks.measure import ARENA, use_two_cores

AUTHORS = [f"author {number}" for number in range(1, 13)]
UPLOAD_EVERY_S = 12.0
KILL_SHARE = 0.25  # of the uploads, which a kill follows
FLAT = 1.1  # the most that memory may grow, from the second half's start to its end
SOUND = ("greedy", "cautious", "bold", "counter")
FLAKY = Path(__file__).with_name("flaky_bot.py")
BAD = ("flaky", "syntax error", "failing build", "not a zip")


@dataclass(frozen=True)
class Sent:
    kind: str
    file_name: str
    data: bytes


def generated_bot(rng: random.Random, number: int) -> Sent:
    """Its file's name tells it from every other."""
    kind = rng.choice([*SOUND, *SOUND, "slow build", *BAD])
    sound_text = (sample_folder(kind if kind in SOUND else "greedy") / "bot.py").read_text()
    texts = {"flaky": FLAKY.read_text(), "syntax error": "def"}
    text = f"{texts.get(kind, sound_text)}\n# {number}\n"
    builds = {"slow build": "sleep 20", "failing build": "false"}
    if kind == "not a zip":
        return Sent(kind, f"upload{number}.zip", text.encode())
    if kind not in builds:
        return Sent(kind, f"upload{number}.py", text.encode())
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("bot.py", text)
        archive.writestr("bot.toml", f'build = "{builds[kind]}"\nrun = "python bot.py"')
    return Sent(kind, f"upload{number}.zip", packed.getvalue())


class Service:
    """A command that is started again when it is killed, as systemd would do."""

    def __init__(self, log: Path, *words: object) -> None:
        self._command = [*ARENA, *map(str, words)]
        self._log = log
        self.process = self._start()

    def _start(self) -> psutil.Popen:
        with self._log.open("a") as log:
            return psutil.Popen(self._command, stdout=log, stderr=log)

    def kill_and_restart(self) -> None:
        self.close()
        self.process = self._start()

    def kill_a_child(self, module: str) -> bool:
        for child in self.process.children():
            with suppress(psutil.Error):
                if module in child.cmdline():
                    child.kill()
                    return True
        return False

    def megabytes(self) -> float:
        """With the children that last: referees, or the server's readers."""
        total = self.process.memory_info().rss
        for child in self.process.children():
            with suppress(psutil.Error):
                if "arena.ladder.check_worker" not in child.cmdline():
                    total += child.memory_info().rss
        return float(total) / 2**20

    def close(self) -> None:
        if self.process.poll() is not None:
            raise SystemExit(f"a service ended by itself:\n{self._log.read_text()[-3000:]}")
        self.process.kill()
        self.process.wait()


class Soak:
    def __init__(self, home: Path) -> None:
        self.folder = home / "ladder"
        terms = ["--matches-each", 48, "--uploads-a-day", 1000, "--move-time", "2s"]
        arena("ladder", "create", self.folder, "--sandbox", *terms)
        arena("ladder", "add", self.folder, *SOUND)
        invitations = csv.DictReader(io.StringIO(arena("ladder", "invite", self.folder, *AUTHORS)))
        self._tokens = [row["token"] for row in invitations]
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.server = Service(home / "server.log", "serve", self.folder, "--no-play", "--port", self._port)
        self.run = Service(home / "run.log", "ladder", "run", self.folder)
        self._rng = random.Random(1)
        self.kinds: dict[str, str] = {}  # of all that were sent, by the file's name
        self.acknowledged: set[str] = set()
        self.kills: Counter[str] = Counter()
        self.seen: dict[int, bytes] = {}  # by number, a digest of each match as it was first read
        self.memory: list[tuple[float, float]] = []  # of the run and of the server, in the second half

    def upload(self) -> None:
        sent = generated_bot(self._rng, number=len(self.kinds))
        self.kinds[sent.file_name] = sent.kind
        client = LadderClient(f"http://127.0.0.1:{self._port}", self._rng.choice(self._tokens))
        with suppress(Unanswered):  # the server is starting
            client.send(sent.file_name, sent.data)
            self.acknowledged.add(sent.file_name)

    def maybe_kill(self, *, services_too: bool) -> None:
        if self._rng.random() > KILL_SHARE:
            return
        time.sleep(self._rng.uniform(0, 6))  # into the check, or into the new version's matches
        self.note_matches()
        victim = self._rng.choice(
            ["arena.referee.worker", "arena.ladder.check_worker", *["run", "run", "server"] * services_too]
        )
        if victim == "run":
            self.run.kill_and_restart()
        elif victim == "server":
            self._kill_the_server_in_an_upload()
        elif not self.run.kill_a_child(victim):
            return
        self.kills[victim] += 1

    def _kill_the_server_in_an_upload(self) -> None:
        headers = f"Host: 127.0.0.1\r\nAuthorization: Bearer {self._tokens[0]}\r\nContent-Length: 100"
        with socket.create_connection(("127.0.0.1", self._port)) as connection:
            connection.sendall(f"POST /api/uploads?file=cut.py HTTP/1.1\r\n{headers}\r\n\r\nhalf of it".encode())
            time.sleep(self._rng.uniform(0, 0.5))
            self.server.kill_and_restart()

    def note_matches(self) -> None:
        with read_ladder(Folder(self.folder)) as ladder:
            for played in ladder.store.arrivals(len(self.seen), ladder.store.count(), damaged=set()):
                self.seen[played.number] = digest(played.record.id, played.record.packed)

    def play(self, seconds: float) -> None:
        began = time.monotonic()
        with closing(self.server), closing(self.run):
            while (elapsed := time.monotonic() - began) < seconds:
                in_first_half = elapsed < seconds / 2
                if not in_first_half:
                    self.memory.append((self.run.megabytes(), self.server.megabytes()))
                self.upload()
                self.maybe_kill(services_too=in_first_half)
                time.sleep(max(0.0, began + elapsed + UPLOAD_EVERY_S - time.monotonic()))
        arena("ladder", "run", self.folder, "--until-settled")


def arena(*words: object) -> str:
    return subprocess.run([*ARENA, *map(str, words)], capture_output=True, text=True, check=True).stdout


def digest(match_id: str, moves: bytes) -> bytes:
    return hashlib.sha256(match_id.encode() + moves).digest()


def judge_uploads(soak: Soak, ladder: Ladder) -> bool:
    with ladder.store.reading() as session:
        uploads = session.exec(select(Upload).where(Upload.by_organiser == False)).all()  # noqa: E712 (it is SQL)
    found = Counter(upload.file_name for upload in uploads)
    lost = len(soak.acknowledged - found.keys())
    doubled = sum(times - 1 for times in found.values())
    unasked = len(found.keys() - soak.kinds.keys())
    waiting = sum(upload.state in PENDING for upload in uploads)
    rejected = [soak.kinds.get(upload.file_name) for upload in uploads if upload.state == UploadState.REJECTED]
    unjust = sum(kind not in BAD for kind in rejected)
    print(f"{len(soak.acknowledged)} uploads acknowledged: {lost} lost, {doubled} doubled, {unasked} cut off but kept")
    print(f"  {len(rejected)} rejected, {unjust} of them sound; {waiting} without a verdict")
    return not (lost or doubled or unasked or waiting or unjust)


def judge_matches(soak: Soak, ladder: Ladder) -> bool:
    kinds = {version.label: soak.kinds.get(version.file_name) for version in all_versions(ladder.store)}
    stored = {}
    faults: Counter[bool] = Counter()  # by whether the bot was sound
    for played in ladder.store.matches():
        record = played.record
        stored[played.number] = digest(record.id, record.packed)
        if record.fault:
            faults[kinds[record.seats[record.fault.seat]] not in BAD] += 1
    lost = len(set(range(ladder.planned)) - stored.keys())
    doubled = ladder.store.count() - len(stored)
    changed = sum(stored.get(number) != first_seen for number, first_seen in soak.seen.items())
    print(f"{len(stored):,} matches of {len(kinds)} versions: {lost} lost, {doubled} doubled, {changed} changed")
    print(f"  faults: {faults[False]} of bad bots, {faults[True]} of sound ones")
    return not (lost or doubled or changed or faults[True]) and faults[False] > 0


def judge_memory(soak: Soak) -> bool:
    """The first fifth of the second half is left out, since a service may have just been started."""
    fifth = max(1, len(soak.memory) // 5)
    is_flat = True
    for name, sizes in zip(("run", "server"), zip(*soak.memory, strict=True), strict=True):
        early, late = median(sizes[fifth : 2 * fifth]), median(sizes[-fifth:])
        print(f"memory of the {name}: {early:.0f} MB, and at the end {late:.0f} MB ({late / early:.2f} times)")
        is_flat &= late / early <= FLAT
    return is_flat


def main(minutes: float) -> bool:
    use_two_cores()
    with tempfile.TemporaryDirectory() as home:
        soak = Soak(Path(home))
        soak.play(seconds=60 * minutes)
        print(f"{minutes:g} minutes, with these kills: {dict(soak.kills)}")
        with read_ladder(Folder(soak.folder)) as ladder:
            return all([judge_uploads(soak, ladder), judge_matches(soak, ladder), judge_memory(soak)])


if __name__ == "__main__":
    raise SystemExit(not main(float(sys.argv[1]) if sys.argv[1:] else 60))
