import json
import shutil

import pytest

from tests.support import arena, export, require


def test_a_comparison_stops_by_itself_and_can_be_shown_again(tmp_path):
    done = arena("compare", "counter", "random", "--seats", 2, "--seed", 1, "--format", "json", cwd=tmp_path)
    result = json.loads(done.stdout)
    assert (result["verdict"], result["effect"], result["new"]) == ("better", 1, "counter")
    assert result["matches"] <= 24 and 0 <= result["interval"][0] <= result["effect"]
    again = arena("tournament", "resume", cwd=tmp_path).stdout
    assert "counter is better than random" in again and f"Matches   {result['matches']}," in again
    assert "finished" in arena("tournament", "list", cwd=tmp_path).stdout
    arena("report", "--out", "site", "--publish-seed", cwd=tmp_path)
    arena("verify", tmp_path / "site")
    matches = tmp_path / "site" / "matches.jsonl"
    matches.write_text(matches.read_text().split("\n", 2)[2])
    assert "should be 'r1t1m1'" in arena("verify", tmp_path / "site", status=1).stderr


@pytest.mark.long
def test_copies_of_one_bot_tie_exactly_and_are_called_equal(tmp_path):
    flags = ["--margin", 1, "--format", "json", "--out", tmp_path / "out"]
    result = json.loads(arena("compare", "greedy", "greedy", "--seats", 3, *flags).stdout)
    assert (result["verdict"], result["effect"], result["differed_most"]) == ("equal", 0, [])
    assert sorted(export(tmp_path / "out")[0]["seats"]) == ["greedy", "greedy 2", "greedy 3"]


def test_against_a_field_both_versions_get_the_same_cards_seats_and_rivals(tmp_path):
    words = ["counter", "greedy", "--against", "bold", "cautious", "--seats", 2, "--max-matches", 9]
    assert "undecided" in arena("compare", *words, "--out", tmp_path / "out").stdout
    records = export(tmp_path / "out")
    assert len(records) == 8
    for new, old in ((records[0], records[2]), (records[5], records[7])):
        assert [name.replace("counter", "greedy") for name in new["seats"]] == old["seats"] != new["seats"]
        assert new["deals"][0]["hands"] == old["deals"][0]["hands"]


@pytest.mark.long
def test_in_the_sandbox_a_comparison_has_fresh_deals_and_duplicate_ones_are_warned_of(tmp_path):
    require(shutil.which("bwrap"), "bubblewrap")
    compared = arena("compare", "greedy", "bold", "--seats", 2, "--max-matches", 2, "--sandbox", cwd=tmp_path).stderr
    assert "fresh deals" in compared and "can pass cards" not in compared
    flags = ["--bot", "greedy", "--bot", "bold", "--rounds", 1, "--sandbox", "--deals", "duplicate"]
    assert "can pass cards" in arena("tournament", "run", *flags, cwd=tmp_path).stderr
