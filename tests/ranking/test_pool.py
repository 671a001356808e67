import json
import shutil
import sqlite3
from contextlib import closing

from tests.support import arena


def ranking_of(*folders):
    return json.loads(arena("ranking", *folders, "--format", "json").stdout)


def played_again(demo, folder, statement="SELECT 1"):
    """Another tournament with the same seed and matches."""
    shutil.copytree(demo, folder)
    with closing(sqlite3.connect(folder / "tournament.db")) as database, database:
        database.execute("UPDATE tournament SET created = '2020-01-01'")
        database.execute(statement)
    return folder


def widths(ranking):
    return {row["name"]: row["mu_high"] - row["mu_low"] for row in ranking["ranking"]}


def test_a_match_that_two_tournaments_with_one_seed_both_played_counts_once(demo, tmp_path):
    alone = ranking_of(demo)
    pooled = ranking_of(demo, played_again(demo, tmp_path / "again"))
    assert (pooled["matches"], pooled["ranking"]) == (20, alone["ranking"])
    assert "have the same seed" in pooled["notes"][0] and "20 repeated matches" in pooled["notes"][0]


def test_other_matches_on_the_same_cards_all_count_but_as_one_piece_of_evidence(demo, tmp_path):
    new_version = "UPDATE entrant SET content_hash = 'new' WHERE name IN ('random', 'bold')"
    same_seed = ranking_of(demo, played_again(demo, tmp_path / "same", new_version))
    other = played_again(demo, tmp_path / "other", new_version)
    with closing(sqlite3.connect(other / "tournament.db")) as database, database:
        database.execute("UPDATE tournament SET seed = 'another'")
    other_seed = ranking_of(demo, other)
    assert same_seed["matches"] == other_seed["matches"] == 40
    assert "notes" not in other_seed
    assert widths(same_seed)["greedy"] > 1.1 * widths(other_seed)["greedy"]
