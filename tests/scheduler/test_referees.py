"""A referee lasts for the whole run. Its bots do not."""

import re
import sys

import pytest

from arena.game.rules import Rules
from arena.game.style import styles_in
from arena.ranking.sequential import SequentialTest
from arena.scheduler.goals import UntilSure
from arena.system.process_tags import FORKED
from tests.support import (
    alive,
    arena,
    bad,
    export,
    play_heat,
    running,
    stored,
    tagged,
    tournament_file,
    wait_for,
    write_files,
)

DIARIST = """
import os
from arena.sdk import Bot, Phase, run

class Diarist(Bot):
    def choose(self, view):
        if view.phase is Phase.AUCTION:
            with open({notes!r}, "a") as notes:
                print(os.getpid(), *view.hand, file=notes)
        return view.legal[0]

run(Diarist)
"""


def test_one_referee_plays_every_heat_and_no_bot_process_holds_two_hands_of_a_deal(tmp_path):
    write_files(tmp_path, {"diarist.py": DIARIST.format(notes=str(tmp_path / "notes"))})
    bots = {"one": 'path = "diarist.py"', "two": 'path = "diarist.py"', "three": 'path = "diarist.py"'}
    file = tournament_file(tmp_path, bots, "rounds = 4", "deal_limit = 1")
    log = arena("--verbose", "tournament", "run", file, "--jobs", 1, "--out", tmp_path / "out").stderr
    assert log.count("started a referee") == 1 and log.count("a heat begins") == 3
    hands_by_process = {}
    for line in (tmp_path / "notes").read_text().splitlines():
        pid, *hand = line.split()
        hands_by_process.setdefault(pid, set()).add(frozenset(hand))
    assert len(hands_by_process) >= 6  # of nine; the last seat is not asked once both others have passed
    for record in export(tmp_path / "out"):
        dealt = {frozenset(re.findall(r"\w+", str(hand))) for hand in record["deals"][0]["hands"]}
        assert max(len(dealt & seen) for seen in hands_by_process.values()) == 1


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="bots are forked only on Linux")
@pytest.mark.parametrize("victim", ["referee", "template"])
def test_forked_bots_die_with_their_referee_or_template_and_forfeit_nothing(tmp_path, victim):
    out = tmp_path / "out"
    file = tournament_file(tmp_path, {"greedy": "greedy", "bold": "bold"}, "rounds = 1_000_000")
    with running("tournament", "run", file, "--jobs", 1, "--out", out, env=tagged(out)) as run:
        wait_for(lambda: stored(out) > 32)  # by now a long heat has begun
        bots = wait_for(lambda: [each for each in alive(out) if each.name().startswith(FORKED)])
        template = bots[0].parent()
        referee = template.parent()
        assert "arena.referee.worker" in referee.cmdline()
        {"referee": referee, "template": template}[victim].kill()
        wait_for(lambda: {referee, template, *bots}.isdisjoint(alive(out)), 10)
        before = stored(out)
        wait_for(lambda: stored(out) > before + 600)
        run.kill()
        wait_for(lambda: not alive(out), 20)
    assert not any(record["fault"] for record in export(out))


def test_a_mistake_in_the_settings_leaves_no_referee_behind(tmp_path):
    arena("tournament", "run", "--seats", 9, status=2, cwd=tmp_path, env=tagged(tmp_path))
    assert not alive(tmp_path)


@pytest.mark.parametrize("effects", [[0], [1, -1, 1, 0], [0.5, -0.5, 0]])
def test_a_comparison_asks_for_no_more_series_than_its_verdict_takes(effects):
    class Score:
        test = SequentialTest(bound=2, margin=0.1)

    test = Score.test
    expected_totals = []
    while test.verdict == "undecided":
        if test.count and test.count % (4 * len(effects)) == 0:
            expected_totals.append(test.count + UntilSure(Score, margin=0.1).series_to_go())
        test.add(effects[test.count % len(effects)])
    assert max(expected_totals) <= 1.25 * test.count
    assert expected_totals[-1] >= 0.8 * test.count


@pytest.mark.parametrize(("preset", "seats"), [("online", 4), ("polish", 2), ("russian", 3)])
def test_a_referee_counts_the_styles_that_the_records_tell(preset, seats):
    bots = {"faulty": bad("faulty", "illegal", 2), "counter": "counter", "bold": "bold", "random": "random"}
    matches, _ = play_heat(dict(list(bots.items())[:seats]), 8, rules=Rules.of(preset, deal_limit=25))
    assert len(matches) == 8
    assert seats == 2 or any(played.record.fault for played in matches)  # with two talons, `faulty` never sees its cue
    for played in matches:
        assert played.styles == styles_in(played.record)
