"""Helpers that drive Arena as its users do."""

import contextlib
import json
import os
import random
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import psutil
import pytest

from arena.build.prepare import prepare
from arena.game.cards import DECK, Card
from arena.game.deal import Deal
from arena.game.match import Match
from arena.game.moves import Kind, Move
from arena.game.played import Played
from arena.game.rules import PRESETS, SWITCHES, Rules, allowed_values
from arena.game.scoring import SeatState
from arena.game.sheet import Sheet
from arena.intake.source import parse_bot
from arena.pairing.schedule import RoundRobin
from arena.protocol.limits import Limits
from arena.referee.worker.messages import Ended, Heat, TimeUsed
from arena.referee.worker.process import RefereeProcess, play_once
from arena.store.folder import Folder
from arena.store.store import Store

ROOT = Path(__file__).parents[1]
ARENA = [sys.executable, "-P", "-m", "arena"]
SHORT = Rules.of(deal_limit=3)


def arena(*words, cwd=None, status=0, **options):
    done = subprocess.run(
        [*ARENA, *map(str, words)], cwd=cwd, capture_output=True, encoding="utf-8", timeout=280, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr.replace("    Traceback", ""), done.stderr  # a bot's own is indented
    return done


@contextlib.contextmanager
def running(*words, cwd=None, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
    with subprocess.Popen([*ARENA, *map(str, words)], cwd=cwd, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def export(folder):
    """What `arena export` writes, without the second that it takes to start."""
    with Store(Folder(Path(folder))) as store:
        return [json.loads(played.record.to_line()) for played in store.matches()]


def wait_for(condition, seconds=60):
    until = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < until, "waited in vain"
        time.sleep(0.05)
    return result


def stored(folder):
    """How many matches a tournament, perhaps a running one, has stored."""
    if not (path := Folder(folder).database).exists():
        return 0
    with contextlib.closing(sqlite3.connect(path, timeout=30)) as database:  # it is polled, and a Store is slow to open
        return database.execute("SELECT count(*) FROM match").fetchone()[0]


def tagged(tag):
    """An environment whose processes, and all their descendants, `alive` can find."""
    return os.environ | {"ARENA_TEST_TAG": str(tag)}


def alive(tag, word=None):
    """With a `word`, only those that have it in their command. Any of them may end at any moment."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if process.environ().get("ARENA_TEST_TAG") == str(tag) and (not word or word in process.cmdline()):
                found.append(process)
    return found


def bad(script, *words):
    """A bot from bad_bots/, as a command line."""
    return shlex.join(["python", str(ROOT / "tests" / "bad_bots" / f"{script}.py"), *map(str, words)])


def tournament_file(folder, bots, top="", rules="deal_limit = 3", clock=""):
    """`bots` maps names to sample names, command lines, or ready lines of TOML."""
    lines = [top, 'seed = "a seed that is long enough for a test"', "[rules]", rules, "[clock]", clock]
    for name, bot in bots.items():
        entry = bot if " = " in bot else f"{'command' if ' ' in bot else 'sample'} = {json.dumps(bot)}"
        lines += ["[[bots]]", f"name = {json.dumps(name, ensure_ascii=False)}", entry]
    path = folder / "cup.toml"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def start_heat(bots, matches, rules=SHORT, cores=1, **limits):
    """One real referee, with the first bot always in seat 0."""
    programs = {name: prepare(parse_bot(bot)[0]) if isinstance(bot, str) else bot for name, bot in bots.items()}
    fixtures = [series[0].fixture("test", fresh=False) for series in RoundRobin(list(bots), len(bots)).series(matches)]
    process = RefereeProcess()
    process.begin(Heat(rules, Limits(**limits), programs, cores))
    process.add(fixtures)
    process.add(None)
    return process, fixtures


def finish_heat(process):
    """Its matches in schedule order, and its other events."""
    events = list(play_once(process))
    assert events[-1] == Ended()
    played = sorted((event for event in events if isinstance(event, Played)), key=lambda event: event.number)
    return played, [event for event in events[:-1] if not isinstance(event, Played | TimeUsed)]


def play_heat(*arguments, **options):
    return finish_heat(start_heat(*arguments, **options)[0])


def cards(text):
    return tuple(map(Card.parse, text.split()))


def seats_with(totals, bombs=None):
    return tuple(SeatState(total, bombs=bombs[seat] if bombs else 0) for seat, total in enumerate(totals))


def deal_of(hands, talon, moves="", rules=None, dealer=0, totals=None, bombs=None):
    """A deal from text: hands by seat, split by |, then moves, split by commas, made by whoever is to move."""
    held = [cards(hand) for hand in hands.split("|")]
    assert sorted(sum(held, cards(talon))) == list(DECK)
    zeros = (0,) * len(held)
    deal = Deal(Sheet(rules or Rules(), 1, dealer, seats_with(totals or zeros, bombs)), held, cards(talon))
    return make(deal, moves)


def make(game, moves):
    for text in filter(str.strip, moves.split(",")):
        game.apply(game.waiting[0], Move.parse(text))
    return game


def legal(game):
    return ", ".join(map(str, game.legal(game.waiting[0])))


def random_rules(rng):
    """Every switch at random, one that was added later too, but for a short match."""
    switches = {name: rng.choice(allowed_values(name)) for name in SWITCHES}
    short = {"target": rng.choice([200, 500]), "deal_limit": rng.randint(1, 8)}
    within_reach = {name: rng.choice([0, 50, 100]) for name in ("lock", "barrel", "sitter_ace")}
    return Rules.of(rng.choice(list(PRESETS)), **switches | short | within_reach)


def random_move(rng, moves):
    """Uniform play would bid 400 and claim at once; this reaches every phase."""
    weights = [{Kind.PASS: 2 * len(moves), Kind.CLAIM: 0.2, Kind.MARRY: 3}.get(move.kind, 1) for move in moves]
    return rng.choices(moves, weights)[0]


def random_play(seed):
    """Yields one match, under random rules and seats, before each of its moves and once more at the end."""
    rng = random.Random(seed)
    match = Match.from_key(random_rules(rng), rng.choice([2, 3, 4]), rng.randbytes(8))
    while match.waiting:
        yield match
        seat = rng.choice(match.waiting)
        match.apply(seat, random_move(rng, match.legal(seat)))
    yield match


def require(present, what):
    """Skip a test whose tool is absent, except in CI."""
    if not present:
        (pytest.fail if os.environ.get("ARENA_SKIP_NOTHING") else pytest.skip)(f"{what} is not installed")


def certificate(folder, key="rsa:2048"):
    """The paths of a new self-signed certificate for loopback, and of its key."""
    require(shutil.which("openssl"), "openssl")
    paths = folder / "cert.pem", folder / "key.pem"
    request = f"openssl req -x509 -newkey {key} -nodes -subj /CN=arena -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", paths[0], "-keyout", paths[1]], check=True, capture_output=True)
    return paths


def read_until(process, pattern):
    """Reads a running command's messages up to a line that matches."""
    lines = []
    for line in process.stderr:
        lines.append(line)
        if found := re.search(pattern, line):
            return found
    raise AssertionError(f"no {pattern!r} in:\n{''.join(lines)}")


@contextlib.contextmanager
def serving(*words, **options):
    """Yields the site's address, without its last slash."""
    with running("serve", *words, "--port", 0, **options) as server:
        yield read_until(server, r"(http://127.0.0.1:\d+)/")[1]


def fetch(url, data=None, **headers):
    """The status and the text."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(urllib.request.Request(url, data, headers), timeout=60) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read().decode()


def write_files(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder
