"""What users stored with a release opens, whole."""

import json
import re
import shutil

import pytest

from tests.release.releases import csv_header, export_hash, key_paths, lost, read_json, restore
from tests.support import arena, fetch, require, serving


@pytest.mark.parametrize("name", ["balanced", "sandboxed", "comparison"])
def test_a_stopped_run_resumes_to_the_released_export(release, expected, name, tmp_path):
    if name == "sandboxed":
        require(shutil.which("bwrap"), "bubblewrap")
    folder = restore(release / "stopped" / name, tmp_path / "old")
    arena("tournament", "resume", folder)
    assert export_hash(folder, expected["export_keys"]) == expected["stopped"][name]["finished"]


@pytest.mark.long
@pytest.mark.parametrize("name", ["balanced", "sandboxed", "comparison"])
def test_a_stopped_run_exports_what_it_had_played(release, expected, name, tmp_path):
    folder = restore(release / "stopped" / name, tmp_path / "old")
    assert export_hash(folder, expected["export_keys"]) == expected["stopped"][name]["stopped"]


@pytest.mark.parametrize("name", ["contest", "decided"])
def test_a_published_report_verifies(release, name):
    """The contest has a forfeit and a skipped bot. The other is a comparison that reached its verdict."""
    site = release / "reports" / name
    announced = read_json(site / "tournament.json")["seed_sha256"]
    matches = read_json(site / "ranking.json")["matches"]
    assert f"all {matches} matches" in arena("verify", site, "--seed-hash", announced).stdout


def test_an_authors_export_opens_in_bot_debug(release, inputs):
    shown = arena("bot", "debug", inputs / "wrong.py", release / "author", status=1).stdout
    last_fault = (release / "author" / "faults.txt").read_text()
    hand = re.findall(r"hand +(.+)", last_fault)[-1]
    assert hand in shown
    assert "(illegal)" in shown.splitlines()[-1]


def test_a_table_match_replays(release, tmp_path):
    (file,) = shutil.copytree(release / "tables", tmp_path / "tables").iterdir()
    record = read_json(file)
    with serving(tmp_path) as address:
        status, page = fetch(f"{address}/play/{record['id']}/replay")
        assert fetch(f"{address}/play/{record['id']}") == (status, page)
    assert status == 200
    replay = json.loads(re.search(r'<script id="replay"[^>]*>(.*?)</script>', page, re.DOTALL)[1])
    assert replay["names"] == record["seats"]
    for shown, stored in zip(replay["deals"], record["deals"], strict=True):
        assert shown["scores"] == stored["scores"]
        assert len(shown["steps"]) == len(stored["moves"])


@pytest.mark.parametrize("view", ["ranking", "head-to-head", "seats", "style", "clock"])
def test_a_ranking_keeps_its_json_keys(release, expected, view, tmp_path):
    folder = restore(release / "contest", tmp_path / "old")
    ranking = json.loads(arena("ranking", folder, "--view", view, "--format", "json").stdout)
    assert lost(expected["rankings"][view]["keys"], key_paths(ranking)) == []


@pytest.mark.parametrize(
    "view",
    ["ranking", *(pytest.param(view, marks=pytest.mark.long) for view in ("head-to-head", "seats", "style", "clock"))],
)
def test_a_ranking_keeps_its_csv_columns_in_their_order(release, expected, view, tmp_path):
    folder = restore(release / "contest", tmp_path / "old")
    released = expected["rankings"][view]["header"]
    header = csv_header(arena("ranking", folder, "--view", view, "--format", "csv").stdout)
    assert [column for column in header if column in released] == released
