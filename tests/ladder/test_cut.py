"""Who reaches a final, and how it is played."""

from dataclasses import replace

import pytest

from arena.competition.cut import through
from arena.competition.everybody import Participant, Status
from arena.competition.schedules import schedule_of
from arena.errors import InputError
from arena.intake.source import from_sample
from arena.progress import CutTooClose
from arena.ranking.gaps import Gaps
from arena.settings.flags import Flags
from arena.settings.model import Qualifying, Settings
from arena.settings.resolve import Inheritance, resolve
from benchmarks.simulated_ladder import SimulatedLadder
from tests.ladder.ladders import bot_file, new_ladder, rows
from tests.support import arena

SKILLS = {"house": 36, "ann": 32, "bob": 27, "cat": 27, "dan": 22, "weak house": 18}


@pytest.fixture
def ladder():
    ladder = SimulatedLadder(seed=1, matches_each=200)
    for name, skill in SKILLS.items():
        ladder.upload(name, skill)
    ladder.settle()
    return ladder


def cut(ladder, top):
    """The finalists' names, and the warnings."""
    shown = ladder.shown()
    ranked = [
        Participant(row.name, Status.RANKED, standing=row, is_house_bot="house" in row.name) for row in shown.ranking
    ]
    warnings = []
    return {each.name for each in through(ranked, top, Gaps(shown.versions), warnings.append)}, warnings


def test_house_bots_play_but_take_nobodys_place(ladder):
    assert cut(ladder, top=3) == ({"house", "weak house", "ann", "bob", "cat"}, [])


def test_a_cut_between_equals_is_named(ladder):
    finalists, warnings = cut(ladder, top=2)
    (inside,) = finalists & {"bob", "cat"}
    (outside,) = {"bob", "cat"} - finalists
    assert warnings == [CutTooClose([inside], [outside])]


def test_nobody_is_cut_while_a_version_is_provisional(ladder):
    ladder.upload("ann", 32)
    with pytest.raises(InputError, match=r"provisional: ann; .* --until-settled"):
        cut(ladder, top=2)
    assert cut(ladder, top=None)[0] == cut(ladder, top=4)[0] == set(SKILLS)


@pytest.mark.parametrize(
    ("finalists", "flags", "expected"),
    [
        (8, Flags(), ("round-robin", 1680)),
        (60, Flags(), ("balanced", 6000)),
        (60, Flags(rounds=2), ("balanced", 480)),
        (12, Flags(schedule="round-robin"), ("round-robin", 11_880)),
    ],
)
def test_a_large_final_gets_a_schedule_that_ends(finalists, flags, expected):
    bots = tuple(replace(from_sample("greedy"), name=f"bot {number}") for number in range(finalists))
    inheritance = Inheritance({"sandbox": False}, bots, Qualifying("ladder", ()), qualified_under=Settings())
    settings = resolve(None, flags, inheritance)
    assert (settings.schedule, schedule_of(settings).matches(settings.rounds)) == expected


@pytest.mark.long
def test_finalists_are_checked_again_under_other_rules(tmp_path):
    folder = new_ladder(tmp_path / "league", sandbox=False)
    picky = bot_file(tmp_path, "picky", choice="view.legal[0 if view.rules.preset == 'online' else 999]")
    arena("ladder", "add", folder, "greedy", "bold", picky)
    final = ["tournament", "run", "--from", folder, "--rounds", 1, "--out"]
    assert "Checking the finalists" not in arena(*final, tmp_path / "same").stderr

    classic = [*final, tmp_path / "classic", "--rules", "classic", "--rule", "deal_limit=2"]
    refusal = arena(*classic, status=2).stderr
    assert "picky failed the step" in refusal and "--skip-broken" in refusal
    arena(*classic, "--skip-broken")
    assert rows(tmp_path / "classic", "SELECT name FROM entrant WHERE skipped IS NOT NULL") == [("picky",)]
