"""What users stored with a release opens, whole."""

import json
import re
import shutil

import pytest

from tests.release.releases import export_hash, json_lines, key_paths, only_keys, read_json, restore
from tests.support import arena, fetch, require, serving


@pytest.mark.parametrize(
    "name",
    ["balanced", pytest.param("sandboxed", marks=pytest.mark.long), pytest.param("comparison", marks=pytest.mark.long)],
)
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


def test_an_authors_export_opens_in_bot_debug(release, inputs):
    shown = arena("bot", "debug", inputs / "wrong.py", release / "author", status=1).stdout
    last_fault = (release / "author" / "faults.txt").read_text()
    hand = re.findall(r"hand +(.+)", last_fault)[-1]
    assert hand in shown
    assert "(illegal)" in shown.splitlines()[-1]


@pytest.mark.long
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


@pytest.mark.long
def test_a_finished_tournament_gives_the_published_matches_and_a_ranking(release, tmp_path):
    folder = restore(release / "contest", tmp_path / "old")
    site = release / "reports" / "contest"
    published = json_lines((site / "matches.jsonl").read_text(encoding="utf-8"))
    exported = json_lines(arena("export", folder).stdout)
    assert only_keys(exported, key_paths(published)) == published

    ranking = json.loads(arena("ranking", folder, "--format", "json").stdout)
    assert counts_in(ranking) == counts_in(read_json(site / "ranking.json"))


def counts_in(ranking):
    """Ratings are left out, because the way in which a forfeit is rated may change."""
    return {row["name"]: (row["matches"], row["forfeits"]) for row in ranking["ranking"]}
