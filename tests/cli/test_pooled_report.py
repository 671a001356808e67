import csv
import html
import json
import re
import shutil

import pytest

from arena.audit.verify import verify
from arena.errors import ArenaError
from arena.store.folder import Folder
from arena.store.store import Store
from tests.support import ROOT, arena, fetch, serving

pytestmark = pytest.mark.xdist_group("pooled")
FILE = 'seats = 2\nrounds = 1\nskip_broken = true\n[rules]\ndeal_limit = 2\n[[bots]]\npath = "entries/*"'
POOLED = ["main", "second", "--exclude", "CHEAT"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """`late` is broken in the first tournament and mended for the second, where `Борис` has a new version."""
    home = tmp_path_factory.mktemp("pooled")
    entries = home / "entries"
    entries.mkdir()
    for name, sample in (("Żaneta", "greedy"), ("Борис", "bold"), ("cheat", "random")):
        shutil.copy(ROOT / "sample_bots" / sample / "bot.py", entries / f"{name}.py")
    (entries / "late.py").write_text("def (")
    (home / "cup.toml").write_text(FILE)
    arena("tournament", "run", "cup.toml", "--out", "main", cwd=home)
    shutil.copy(entries / "Żaneta.py", entries / "late.py")
    with (entries / "Борис.py").open("a") as file:
        file.write("# another version")
    arena("tournament", "run", "cup.toml", "--out", "second", cwd=home)
    for folder in ("main", "second"):
        shutil.copytree(home / folder, home / "secret" / folder)
    arena("report", *POOLED, "--out", "site", "--publish-seed", "--replays", 4, cwd=home)
    return home


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def words_on(page):
    text = html.unescape(re.sub("<[^>]+>", "", page.read_text(encoding="utf-8")))
    return " ".join(text.split())


def seed_published(folder):
    with Store(Folder(folder)) as store:
        return store.row.seed_published


def test_the_report_has_the_announced_ranking_and_says_what_it_rests_on(home):
    announced = json.loads(arena("ranking", *POOLED, "--format", "json", cwd=home).stdout)
    assert read_json(home / "site" / "ranking.json") == announced
    assert announced["matches"] == 2 + 6
    absence, exclusion = announced["notes"]
    assert absence.startswith("late played in second, but not in main, where it ")
    assert exclusion == "Excluded: cheat. This leaves out 10 matches."
    words = words_on(home / "site" / "index.html")
    assert " ".join(absence.split()) in words and exclusion in words
    assert re.search(r"main.*: 6 matches.* counts 2 of them.*second.*: 12 matches.* counts 6 of them", words)


def test_its_pages_hold_only_the_counted_matches_and_every_link_leads_somewhere(home):
    site = home / "site"
    assert len(list(site.glob("bot-*.html"))) == 4
    assert sorted(page.name[:8] for page in site.glob("match-*.html")) == ["match-1-"] * 2 + ["match-2-"] * 2
    assert "has 8 matches" in words_on(site / "matches.html")
    for page in site.glob("*.html"):
        text = page.read_text(encoding="utf-8")
        assert ("cheat" in text) == (page.name == "index.html")
        assert str(home) not in text
        for link in re.findall(r'(?:href|src)="([^"#?]+)', text):
            assert (site / link).is_file(), f"{page.name} leads to {link}"


def test_it_verifies_against_each_announced_hash(home):
    first, second = ((home / name / "ranking.md").read_text().split("`")[1] for name in ("main", "second"))
    told = arena("verify", home / "site", "--seed-hash", second).stdout
    assert "Verified: all 8 matches" in told and "Excluded: cheat" in told
    assert f"In main, the seed's SHA-256 is {first} (you gave no --seed-hash for it)" in told
    assert verify(home / "site", [second, first]).seed_hashes == {"main": first, "second": second}
    with pytest.raises(ArenaError, match="no published seed has the announced hash 00"):
        verify(home / "site", [first, "00"])
    assert verify(home / "site" / "tournament-2", [second]).standings.matches == 12


@pytest.mark.parametrize(
    ("file", "old", "new", "difference"),
    [
        ("pool.json", '"cheat"', "", "ranking.json, matches: published as 8, but should be 18"),
        ("pool.json", '"cheat"', '"nobody"', "pool.json: .* no bot named 'nobody'"),
        ("pool.json", '"cheat"', "7", "pool.json is malformed"),
        ("pool.json", '"main",', "", "ranking.json, matches"),
        ("pool.json", '"second"', '"second", "third"', "there is no .*tournament-3"),
        ("pool.json", '"format": 2', '"format": 3', "newer version"),
        ("ranking.json", '"rank": 1', '"rank": 2', "ranking 1, rank"),
        ("tournament-2/matches.jsonl", "r1t1m2", "r1t1m1", "tournament-2: line 2"),
    ],
)
def test_verify_names_what_was_doctored(home, tmp_path, file, old, new, difference):
    site = shutil.copytree(home / "site", tmp_path / "site")
    text = (site / file).read_text(encoding="utf-8")
    assert old in text
    (site / file).write_text(text.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(ArenaError, match=difference):
        verify(site, None)


@pytest.mark.long
def test_no_seed_is_published_unless_the_whole_report_can_be(home, tmp_path):
    secret = shutil.copytree(home / "secret", tmp_path / "secret")
    publish = ["report", "--out", "site", "--publish-seed", "main", "second"]
    assert "no bot named" in arena(*publish, "--exclude", "chat", cwd=secret, status=2).stderr
    with Store(Folder(secret / "second"), writable=True) as store:
        store.update(planned=24)
    assert "second is not finished" in arena(*publish, cwd=secret, status=2).stderr
    assert not seed_published(secret / "main") and not (secret / "site").exists()


@pytest.mark.long
def test_a_report_that_replaces_a_pooled_one_leaves_none_of_its_files(home, tmp_path):
    site = shutil.copytree(home / "site", tmp_path / "site")
    arena("report", home / "secret" / "main", "--exclude", "cheat", "--out", site, "--replays", 0)
    assert [path.name for path in site.glob("*") if path.suffix not in (".html", ".csv", "")] == []
    assert [path.name for path in site.iterdir() if path.is_dir()] == ["static"]
    assert "Excluded: cheat. This leaves out 4 matches." in words_on(site / "index.html")


def test_the_csv_download_tells_excel_that_it_is_utf8(home):
    with serving(home / "main", "--no-play") as address:
        assert 'href="ranking.csv"' in fetch(f"{address}/t/main/")[1]
        _, served = fetch(f"{address}/t/main/ranking.csv")
    for text in (served, (home / "site" / "ranking.csv").read_text(encoding="utf-8")):
        assert text.startswith("\ufeffrank,name,")
        names = {row["name"].partition("@")[0] for row in csv.DictReader(text.splitlines())}
        assert {"Żaneta", "Борис"} <= names
