import json
import shutil

import pytest

from arena.audit.verify import verify
from arena.errors import ArenaError
from tests.support import ROOT, arena, export, tournament_file

pytestmark = pytest.mark.xdist_group("contest")
FILE = 'schedule = "balanced"\nseats = 2\nrounds = 2\n[rules]\ndeal_limit = 3\n[[bots]]\npath = "entries/*"'


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("contest")
    (home / "entries" / "empty").mkdir(parents=True)
    for name, sample in (("ann", "counter"), ("bob", "bold"), ("late", "greedy")):
        shutil.copy(
            ROOT / "sample_bots" / sample / "bot.py", home / ("" if name == "late" else "entries") / f"{name}.py"
        )
    shutil.copy(ROOT / "tests" / "store" / "fixtures" / "v1" / "bots" / "wrong" / "wrong.py", home / "entries")
    (home / "entries" / "typo.py").write_text("def (")
    (home / "cup.toml").write_text(FILE)
    done = arena("tournament", "run", "cup.toml", "--skip-broken", "--out", "main", cwd=home)
    assert "empty did not play" in done.stdout and "typo did not play" in done.stdout and "SyntaxError" in done.stderr
    arena("report", "main", "--out", "site", "--publish-seed", cwd=home)
    return home


def test_many_bots_are_checked_with_a_row_each(home):
    rows = arena("bot", "check", "entries/[aet]*", cwd=home, status=1).stdout.splitlines()
    assert [row.split()[:2] for row in rows[:3]] == [["ok", "ann"], ["FAIL", "empty"], ["FAIL", "typo"]]


@pytest.mark.long
def test_a_late_entry_is_pooled_and_a_disqualified_one_left_out(home):
    def ranking(*words):
        return json.loads(arena("ranking", "main", *words, "--format", "json", cwd=home).stdout)

    with (home / "entries" / "bob.py").open("a") as file:
        file.write("# another version")
    flags = ["--challenger", "late.py", "--skip-broken", "--rounds", 1, "--out", "late"]
    arena("tournament", "run", "cup.toml", *flags, cwd=home)
    assert all("late" in record["seats"] for record in export(home / "late"))
    pooled = ranking("late")
    assert pooled["matches"] == 12 + 6
    assert sorted(row["name"].partition("@")[0] for row in pooled["ranking"]) == ["ann", "bob", "bob", "late", "wrong"]
    without = ranking("--exclude", "wrong")
    assert (without["matches"], without["notes"][-1]) == (4, "Excluded: wrong. This leaves out 8 matches.")
    assert "same tournament" in arena("ranking", "main", "main", cwd=home, status=2).stderr


def test_tournaments_with_other_rules_are_not_pooled(home, tmp_path):
    file = tournament_file(tmp_path, dict.fromkeys("abc", "greedy"), "rounds = 1", "deal_limit = 1")
    arena("tournament", "run", file, "--out", other := tmp_path / "other")
    assert "differ in seats, deal_limit" in arena("ranking", home / "main", other, status=2).stderr


def test_a_published_tournament_verifies_and_cannot_be_extended(home):
    announced = (home / "main" / "ranking.md").read_text().split("`")[1]
    assert "Verified: all 12 matches" in arena("verify", home / "site", "--seed-hash", announced).stdout
    assert "not the announced one" in arena("verify", home / "site", "--seed-hash", "00", status=1).stderr
    assert "cannot be extended" in arena("tournament", "resume", home / "main", "--rounds", 3, status=2).stderr
    assert str(home) not in (home / "site" / "tournament.json").read_text()


def put(*path_and_value):
    def doctor(files):
        *path, key, value = path_and_value
        for step in path:
            files = files[step]
        files[key] = value(files[key]) if callable(value) else value

    return doctor


@pytest.mark.parametrize(
    ("doctor", "difference"),
    [
        (put("tournament", "seed", "another"), "the seed's hash"),
        (put("tournament", "rounds", 3), "ends before the match r3t1m1"),
        (put("tournament", "rounds", 1), "r2t1m1 is beyond the schedule"),
        (lambda files: files["matches"].pop(3), "line 4 .* should be 'r1t2m2'"),
        (put("matches", 0, "seats", ["bob", "ann"]), "match r1t1m1, seats"),
        (put("matches", 1, "deals", 1, "hands", lambda hands: hands[::-1]), "match r1t1m2, deal 2, hands"),
        (put("matches", 0, "deals", 0, "moves", 1, 1, "bid 105"), "deal 1, move 2: seat 0 may not"),
        (put("matches", 0, "deals", 2, "scores", 0, lambda score: score + 10), "match r1t1m1, deal 3, scores"),
        (put("matches", 0, "places", [2, 2]), "match r1t1m1, places"),
        (put("matches", 0, "deals", lambda deals: deals[:2]), "stop before its end"),
        (put("matches", 2, "fault", "seat", lambda seat: 1 - seat), "not to move"),
        (put("matches", 0, "deals", 7), "line 1 of matches.jsonl is malformed"),
        (put("ranking", "ranking", 1, "rating", lambda rating: rating + 0.1), "ranking 2, rating"),
    ],
)
def test_verify_names_the_first_difference_in_doctored_files(home, tmp_path, doctor, difference):
    files = {name: json.loads((home / "site" / f"{name}.json").read_text()) for name in ("tournament", "ranking")}
    files["matches"] = list(map(json.loads, (home / "site" / "matches.jsonl").read_text().splitlines()))
    doctor(files)
    (tmp_path / "matches.jsonl").write_text("\n".join(map(json.dumps, files.pop("matches"))))
    for name, data in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(data))
    with pytest.raises(ArenaError, match=difference):
        verify(tmp_path, None)


@pytest.mark.long
def test_an_author_gets_their_own_faults_in_a_form_that_debug_opens(home, tmp_path):
    for name in ("wrong", "ann"):
        assert "8 matches" in arena("export", home / "main", "--bot", name, "--out", tmp_path / name).stdout
    assert "not in view.legal" in (tmp_path / "wrong" / "faults.txt").read_text()
    assert "not in view.legal" in (tmp_path / "wrong" / "bot.log").read_text()
    assert not any("view.legal" in file.read_text() for file in (tmp_path / "ann").iterdir())
    assert len((tmp_path / "ann" / "times.csv").read_text().splitlines()) == 9
    theirs, ours = (
        arena("bot", "debug", home / "entries" / "wrong.py", folder, status=1).stdout
        for folder in (tmp_path / "wrong", home / "main")
    )
    assert theirs == ours and "Now it chose none" in theirs


@pytest.mark.long
def test_a_dry_run_stores_nothing_and_a_time_plays_whole_rounds(tmp_path):
    bots = ["--bot", "greedy", "--bot", "bold"]
    told = arena("tournament", "run", *bots, "--rounds", 2, "--dry-run", cwd=tmp_path).stdout
    assert "2 rounds of 1 table: 4 matches" in told and "that takes" in told and not any(tmp_path.iterdir())
    arena("tournament", "run", *bots, "--time", "1h", "--rounds", 3, "--out", tmp_path / "out")
    assert len(export(tmp_path / "out")) == 6
    arena("tournament", "resume", tmp_path / "out", "--time", "1ms")
    assert len(export(tmp_path / "out")) == 6
