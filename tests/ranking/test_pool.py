import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from arena.competition.kinds import read_competition, read_together
from arena.competition.pooled import Pooled
from arena.store.folder import Folder
from arena.web.results.pooled import PooledSite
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


def test_a_withdrawal_is_noted_with_its_tournament_and_its_version(demo, tmp_path):
    statement = "UPDATE entrant SET content_hash = 'new', withdrawn = 'kept crashing' WHERE name = 'bold'"
    late = played_again(demo, tmp_path / "late", statement)
    with read_together([Folder(demo), Folder(late)], exclude=[]) as pooled:
        notes = pooled.standings().notes
    assert notes[0] == "bold@new was withdrawn from late: it kept crashing."


def test_a_pool_shows_no_cards_that_another_of_its_tournaments_has_still_to_play(demo, tmp_path):
    unfinished = played_again(demo, tmp_path / "again", "UPDATE tournament SET planned = 40")
    with read_competition(Folder(demo)) as first, read_competition(Folder(unfinished)) as second:
        alone = PooledSite(Pooled([first], exclude=[]))
        both = PooledSite(Pooled([first, second], exclude=[]))
        assert (len(alone.replays(200)), len(both.replays(200))) == (20, 0)


@pytest.mark.long
def test_the_copies_in_a_comparison_are_pooled_as_one_bot(demo, tmp_path):
    duel = tmp_path / "duel"
    arena("compare", "counter", "greedy", "--max-matches", 8, "--out", duel)
    alone = {row["name"]: row for row in ranking_of(demo)["ranking"]}
    pooled = {row["name"]: row for row in ranking_of(demo, duel)["ranking"]}
    assert pooled.keys() == alone.keys()
    assert [pooled[name]["matches"] - alone[name]["matches"] for name in ("counter", "greedy", "bold")] == [8, 8, 0]

    published = shutil.copytree(demo, tmp_path / "demo")
    arena("report", published, duel, "--publish-seed", "--replays", 2, "--out", tmp_path / "site")
    assert "greedy 2" not in arena("verify", tmp_path / "site").stdout
