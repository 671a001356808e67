"""How a ladder's ranking is kept fresh, and what readers get while it is behind."""

import shutil
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from arena.competition.kinds import open_ladder, read_competition
from arena.ranking import bookmark, compute, read
from arena.scheduler.refresher import Refresher
from arena.store.folder import Folder
from arena.store.schema import Author
from benchmarks.synthetic_ladder import SyntheticLadder


@pytest.fixture
def behind(tmp_path):
    """A ladder of 1,200 matches, whose kept figures cover 1,160."""
    folder = Folder(tmp_path / "ladder")
    ladder = SyntheticLadder(folder.path, names=6, versions=18, matches=1200)
    ladder.store_matches(until=1160)
    ladder.keep_ledger()
    refreshed(folder)
    ladder.store_matches(until=1200)
    return folder


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(read, "_SMALL_MATCHES", 100)


def standings_of(folder, **options):
    with read_competition(folder) as tournament:
        return tournament.standings(**options)


def refreshed(folder, **options):
    with read_competition(folder) as tournament:
        return tournament.refresh_standings(**options)


def tend_until(refresher, results, condition):
    until = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < until
        refresher.tend(results, idle=True)
        time.sleep(0.02)


def refreshing_children():
    return [child for child in psutil.Process().children() if "the ranking" in child.cmdline()]


def test_a_reader_catches_up_on_a_small_ladder(behind):
    standings = standings_of(behind)
    assert (standings.matches, standings.notes) == (1200, [])


def test_a_reader_of_a_large_ladder_gets_the_kept_figures_and_is_told(behind, large):
    standings = standings_of(behind)
    assert standings.matches == 1160
    assert standings.notes == ["The ratings leave out 40 matches until the ladder is run again."]
    assert standings_of(behind, complete=True).matches == 1200


def test_neither_an_upgrade_nor_lost_figures_make_a_reader_of_a_large_ladder_work(behind, large, monkeypatch):
    before = standings_of(behind)
    monkeypatch.setattr(bookmark, "__version__", "99.0")
    monkeypatch.delattr(compute, "compute_standings")
    assert standings_of(behind) == before

    shutil.rmtree(behind.figures)
    with behind.writing():
        standings = standings_of(behind)
    assert [row.matches for row in standings.ranking] == [0] * 6
    assert standings.notes == ["The ratings are being worked out again from the matches."]


def test_starting_from_the_kept_ratings_gives_the_same_ones(behind, large):
    warm, cold = refreshed(behind), refreshed(behind, rebuild=True)
    for key in ("mu", "sigma", "mu_high"):
        expected = [getattr(row, key) for row in cold.versions]
        assert [getattr(row, key) for row in warm.versions] == pytest.approx(expected, abs=0.0011)


def test_meetings_are_kept_among_current_versions_also_after_going_back(behind, monkeypatch):
    with_all = refreshed(behind)
    monkeypatch.setattr(read, "_RIVALS", 6)
    refreshed(behind, rebuild=True)
    standings = standings_of(behind)
    assert standings.ranking == with_all.ranking
    assert all(row.against for row in standings.ranking)
    assert not any(row.against for row in standings.versions if not row.current)

    with open_ladder(behind.path) as ladder, ladder.store.changing() as session:
        session.get_one(Author, 5).playing = 11
    (gone_back,) = [row for row in refreshed(behind).ranking if row.version == 2]
    assert set(gone_back.against) == {"name0", "name1", "name2", "name3", "name4"}


def test_one_child_makes_every_refresh_and_a_killed_one_is_reported(behind, caplog):
    with closing(Refresher(behind)) as refresher:
        tend_until(refresher, "first", lambda: refresher.covered == "first")
        assert "1,200 matches" in behind.ranking.read_text()
        (child,) = refreshing_children()
        tend_until(refresher, "second", lambda: refresher.covered == "second")
        assert refreshing_children() == [child]

        child.kill()
        tend_until(refresher, "third", lambda: "could not be refreshed" in caplog.text)
        assert refresher.covered == "second"


def test_the_child_ends_when_the_run_lets_go_of_it(behind):
    command = [sys.executable, "-m", "arena.process.errands", "no mark"]
    assert subprocess.run(command, input=b"", timeout=60, check=False).returncode == 0
