import pickle
import subprocess

import pytest

from arena.competition.cases import stored_case
from arena.competition.kinds import read_competition
from arena.protocol.encode import encode_decision, encode_frame
from arena.protocol.v1.referee_pb2 import PlayResponse
from arena.store.folder import Folder
from tests.support import ARENA, arena, bad, tournament_file

pytestmark = pytest.mark.xdist_group("debug")
BOT = """from arena.sdk import Bot, run

class Mine(Bot):
    def choose(self, view):
        if view.deal == 3:
            {}
        return view.legal[0]

run(Mine)
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("debug")
    (home / "mine.py").write_text(BOT.format("1 / 0"))
    file = tournament_file(home, {"mine": 'path = "mine.py"', "spy": bad("spy", home)}, 'rounds = 1\ndeals = "fresh"')
    arena("tournament", "run", file, cwd=home)
    return home


def test_every_decision_is_rebuilt_exactly_as_it_was_sent(home):
    sent = set()
    for path in home.glob("*.notes"):
        with path.open("rb") as file:
            notes = [pickle.load(file) for _ in iter(lambda file=file: file.peek(1), b"")][1:]
        sent |= {each.SerializeToString() for note in notes for each in PlayResponse.FromString(note).frame.decisions}
    with read_competition(Folder(next((home / "results").iterdir()))) as tournament:
        decisions = [
            each for match in ("r1t1m1", "r1t1m2") for each in stored_case(tournament, "spy", match).decisions()
        ]
    frame = encode_frame([encode_decision(each.id, each.match_id, each.view) for each in decisions], 1)
    assert {each.SerializeToString() for each in PlayResponse.FromString(frame).frame.decisions} == sent
    assert len(sent) > 40


def test_the_last_fault_recurs_with_its_traceback_and_a_breakpoint_works(home):
    done = subprocess.run([*ARENA, "bot", "debug", "mine"], cwd=home, capture_output=True, text=True)
    assert done.returncode == 1 and "deal 3" in done.stdout and "Now it raised ZeroDivisionError" in done.stdout
    assert 'mine.py", line 6, in choose' in done.stderr
    (home / "fixed.py").write_text(BOT.format("breakpoint()"))
    shown = arena("bot", "debug", "mine=fixed.py", cwd=home, input="p view.deal * 1111\nc\n").stdout
    assert "3333" in shown and "Now it chose" in shown


def test_any_decision_can_be_put_to_any_program(home):
    assert "   1  deal 1" in arena("bot", "debug", "spy", "--match", "r1t1m1", cwd=home).stdout
    program = f"spy=env {bad('rude', 'text')}"
    shown = arena("bot", "debug", program, "--match", "r1t1m1", "--decision", 2, cwd=home, status=1).stdout
    assert "Then it chose play" in shown and "(illegal)" in shown
    assert "has no fault" in arena("bot", "debug", "spy", cwd=home, status=2).stderr
