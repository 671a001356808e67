from collections import Counter

import pytest

from arena.competition.kinds import open_ladder
from arena.ladder.draws import store_draw
from arena.ladder.matchmaker import Matchmaker
from arena.store.versions import current_versions
from benchmarks.synthetic import as_played
from tests.ladder.ladders import new_ladder
from tests.support import arena


@pytest.mark.long
def test_a_restart_counts_what_is_stored_and_what_is_still_to_play(tmp_path):
    folder = new_ladder(tmp_path / "league", sandbox=False, seats=4, matches_each=12)
    arena("ladder", "add", folder, "greedy", "bold", "cautious", "random")
    with open_ladder(folder) as ladder:
        versions = current_versions(ladder.store)
        matchmaker = Matchmaker(ladder)
        first = store_draw(ladder.store, matchmaker.draw_quick(versions, Counter()))
        matchmaker.expect(first)
        results = [as_played(each.fixture("seed", fresh=True)) for each in first]
        ladder.store.add(results)
        matchmaker.saw(results)
        second = store_draw(ladder.store, matchmaker.draw_quick(versions, Counter()))
        assert (len(first), len(second)) == (4, 8)

        restarted = Matchmaker(ladder)
        assert restarted.unsettled(versions) == 4
        restarted.expect(second)
        assert restarted.unsettled(versions) == 0
        assert restarted.draw_quick(versions, Counter()) == []

        arena("ladder", "set", folder, "--matches-each", 16)
        ladder.follow_settings()
        assert len(restarted.draw_quick(versions, Counter())) == 1
