import contextlib
import csv
import json
import os
import pty
import shutil
import subprocess
from dataclasses import replace

import pytest

from arena import __version__
from arena.ranking.formats import as_csv
from arena.ranking.read import Ratings
from arena.ranking.views import VIEWS
from arena.store.folder import Folder
from arena.store.store import Store
from tests.support import arena, bad, running, tournament_file

HOSTILE = ["=1+1;@SUM(A1)", "[red]a|b[/] <i>*x*", "../../Żółć Ёж"]


@pytest.mark.floors
def test_the_default_run_ranks_the_five_samples(demo):
    home = demo.parents[1]
    ranking = json.loads(arena("ranking", "--format", "JSON", cwd=home).stdout)
    rows = ranking["ranking"]
    assert (ranking["matches"], len(rows), rows[-1]["name"]) == (20, 5, "random")
    assert all(abs(row["rating"] - row["mu"] + 3 * row["sigma"]) < 0.005 and row["matches"] == 16 for row in rows)
    assert (home / "stdout").read_text() == arena("ranking", demo).stdout
    assert (demo / "ranking.md").read_text() == arena("ranking", demo, "--format", "markdown").stdout
    assert "20/20  finished" in arena("tournament", "list", cwd=home).stdout


def test_the_export_has_the_documented_form(demo):
    records = list(map(json.loads, arena("export", demo).stdout.splitlines()))
    assert [record["id"] for record in records[:5]] == ["r1t1m1", "r1t1m2", "r1t1m3", "r1t1m4", "r1t2m1"]
    first, deal = records[0], records[0]["deals"][0]
    assert list(first) == ["format", "id", "series", "rules", "seats", "deals", "totals", "places", "end", "fault"]
    assert (deal["dealer"], deal["hands"][0], deal["moves"][0]) == (0, [], [1, "bid 100"])
    assert deal["hands"] == records[1]["deals"][0]["hands"] != records[4]["deals"][0]["hands"]
    assert first["totals"] == [sum(each["scores"][seat] for each in first["deals"]) for seat in range(4)]


def test_matches_can_be_listed_and_read(demo):
    assert len(arena("match", "list", demo, "--bot", "bold").stdout.splitlines()) == 16
    shown = arena("match", "show", "R1T5M1", demo).stdout
    assert all(word in shown for word in ("Deal 1, dealt by", "sits out", "Trick 8", "marries", "Scores", "Result"))
    assert "arena match list" in arena("match", "show", "r9t9m9", demo, status=2).stderr


def test_small_commands_and_mistakes(demo, tmp_path):
    assert arena("--version").stdout == f"arena {__version__}\n"
    assert "counter   Counts cards" in arena("bot", "list").stdout
    assert "no tournament in results/" in arena("ranking", cwd=tmp_path, status=2).stderr
    assert "--move-time: expected a time" in arena("tournament", "run", "--move-time", "x", status=2).stderr
    before = (demo / "tournament.db").read_bytes()
    assert "already holds a tournament" in arena("tournament", "run", "--out", demo, status=2).stderr
    assert (demo / "tournament.db").read_bytes() == before
    (tmp_path / "ranking.md").write_text("mine")
    assert "would overwrite" in arena("tournament", "run", "--out", tmp_path, status=2).stderr


def test_bots_that_cannot_start_are_all_reported_and_nothing_is_left(tmp_path):
    (tmp_path / "typo.py").write_text("print('\x1b]0;gotcha\x07'); import nmupy")
    bots = ["greedy", "typo.py", "gone=no-such-program --fast", f"slow={bad('rude', 'slow-start', 60)}"]
    flags = [word for bot in bots for word in ("--bot", bot)]
    errors = arena("tournament", "run", *flags, "--start-time", "3s", "--out", "out", cwd=tmp_path, status=1).stderr
    assert "3 bots cannot start" in errors and "\x1b" not in errors
    assert all(
        text in errors for text in ("No module named 'nmupy'", "command: no-such-program --fast", "within the start")
    )
    assert not (tmp_path / "out").exists()


def test_hostile_names_stay_text_everywhere(tmp_path):
    out = tmp_path / "wyniki ż" / "Кубок"
    bots = dict(zip(HOSTILE, ["greedy", "bold", bad("faulty", "crash")], strict=True))
    done = arena("tournament", "run", tournament_file(tmp_path, bots, "rounds = 1"), "--out", out)
    assert all(name in done.stdout for name in HOSTILE)
    rows = list(csv.DictReader(arena("ranking", out, "--format", "csv").stdout.splitlines()))
    assert {row["name"] for row in rows} == {"'=1+1;'@SUM(A1)", *HOSTILE[1:]}
    assert r"\[red\]a\|b\[/\] \<i\>\*x\*" in (out / "ranking.md").read_text()
    assert [log.parent for log in tmp_path.rglob("*.log")] == [out / "logs"]
    shown = arena("match", "show", "r1t1m1", out).stdout
    assert "forfeited (crash)" in shown and "the cards are on fire" in shown and "legal    play" in shown


def read_screen(terminal):
    """All that is written to a pseudo-terminal until its last writer ends."""
    screen = b""
    with contextlib.suppress(OSError):  # Linux tells of the end with EIO
        while shown := os.read(terminal, 65536):
            screen += shown
    return screen


@pytest.mark.long
def test_a_terminal_gets_a_progress_bar(tmp_path):
    ours, theirs = pty.openpty()
    # With one job the two heats end apart, so the bar is drawn half way.
    words = ["tournament", "run", "--bot", "greedy", "--bot", "bold", "--rounds", "4", "--jobs", "1"]
    terminal = {"stdout": subprocess.DEVNULL, "stderr": theirs, "env": os.environ | {"TERM": "xterm"}}
    with running(*words, cwd=tmp_path, **terminal) as run:
        os.close(theirs)  # or the screen would outlive the run
        screen = read_screen(ours)
        os.close(ours)
        assert run.wait(30) == 0, screen.decode(errors="replace")
    assert b"8/8" in screen
    assert "━" in screen.decode(errors="ignore") and b" left" in screen


@pytest.mark.long
def test_every_view_fits_80_columns_and_is_rebuilt_the_same(demo, tmp_path):
    copy = shutil.copytree(demo, tmp_path / "copy")
    with Store(Folder(copy), writable=True) as store:
        kept = Ratings(store).read()
        store.update_entrant("bold", name="an entry with a very long name " * 2)
        rebuilt = Ratings(store).refresh(rebuild=True)
    assert [replace(row, name="", against={}) for row in rebuilt.ranking] == [
        replace(row, name="", against={}) for row in kept.ranking
    ]
    assert "is for one ladder" in arena("ranking", copy, "--view", "versions", status=2).stderr
    for view in VIEWS.keys() - {"versions"}:
        assert max(map(len, arena("ranking", copy, "--view", view).stdout.splitlines())) <= 80
        assert len(as_csv(kept, view).splitlines()) == 6
    rows = {row.name: row for row in kept.ranking}
    assert rows["bold"].style.auctions_won > rows["cautious"].style.auctions_won and rows["bold"].style.bombs == 0
    assert rows["counter"].against["random"].share == 1
    assert sum(seat.wins for seat in rows["counter"].by_seat) == rows["counter"].wins


def test_verbose_logs_heats_launches_frames_and_faults_but_no_secret(tmp_path):
    file = tournament_file(tmp_path, {"greedy": "greedy", "wrong": bad("faulty", "illegal")}, "rounds = 1")
    done = arena("--verbose", "tournament", "run", file, "--out", tmp_path / "out")
    log = "\n".join(line for line in done.stderr.splitlines() if " arena." in line)
    assert all(word in log for word in ("starting a heat", "launched greedy", "frame", "illegal"))
    assert "long enough" not in done.stderr and " arena." not in done.stdout
