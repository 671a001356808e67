"""A review that says what each mistake cost."""

import json
import shlex
from dataclasses import replace

import pytest

from arena.sdk import Kind, Rules, View, read_matches
from tests.authoring.judges import AGAINST_BIDS, NOISY
from tests.support import arena, tournament_file, write_files

pytestmark = pytest.mark.xdist_group("prices")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = write_files(tmp_path_factory.mktemp("prices"), {"judge.py": AGAINST_BIDS, "noisy.py": NOISY})
    bots = {name: name for name in ("bold", "greedy", "cautious", "counter")}
    arena("tournament", "run", tournament_file(home, bots, "rounds = 1", "deal_limit = 12"), "--out", home / "cup")
    return home


def review(home, judge, name, *more):
    return arena("bot", "review", judge, "cup", "--as", name, *more, cwd=home).stdout


def test_the_loss_is_that_of_the_judges_values_for_each_deal_played(home):
    bids = deals = 0
    for record in read_matches(home / "cup"):
        seat = record.seats.index("bold")
        bids += sum(view.seat == seat and move.kind is Kind.BID for view, move in record.decisions())
        deals += sum(bool(deal.hands[seat]) for deal in record.deals)
    found = json.loads(review(home, "judge.py", "bold", "--format", "json"))
    assert bids > 5
    assert found["loss"] == pytest.approx(10 * bids / deals, abs=0.001)
    assert found["loss_by_phase"] == dict.fromkeys(found["by_phase"], 0) | {"auction": found["loss"]}
    assert found["loss_by_role"] == {"bidder": found["loss"], "declarer": 0, "defender": 0}
    assert {(each["chosen"], each["loss"]) for each in found["costliest"]} == {("pass", 10)}
    assert "loss" not in json.loads(review(home, "greedy", "bold", "--format", "json"))


def test_a_mistake_comes_with_its_position_and_a_command_that_works(home):
    printed = review(home, "judge.py", "bold")
    assert "pass was better by 10 points" in printed and "hand " in printed and ".html?review=" in printed
    command = printed.partition("arena bot debug")[2].splitlines()[0]
    assert "Now it chose bid" in arena("bot", "debug", *shlex.split(command), cwd=home).stdout


def test_noise_seldom_stands_on_fresh_samples(home):
    """Taken at its word, this judge would find over a point at each decision."""
    found = json.loads(review(home, "noisy.py", "counter", "--format", "json"))
    decisions_a_deal = found["decisions"] / (4 * 9)
    assert found["loss"] / decisions_a_deal < 0.3
    assert found["failures"] == 0


def test_a_views_sheet_can_be_changed_as_its_other_fields_can():
    view = View.parse("position seat 2 of 3; hand 9S QS KS AS 9C JC KH")
    changed = replace(view, totals=(900, 0, 50), bombs=[1, 0, 0], deal=7, rules=Rules.of("polish"), contract=120)
    assert (changed.totals, changed.bombs, changed.deal, changed.contract) == ((900, 0, 50), (1, 0, 0), 7, 120)
    assert changed.sheet.is_locked(0) and view.totals == (0, 0, 0)
    view.bolts = (0, 2, 0)
    assert view.sheet.seats[1].bolts == 2
    with pytest.raises(ValueError, match="each of the 3 seats"):
        replace(view, totals=(1, 2))
    with pytest.raises(TypeError, match="no field 'total'"):
        replace(view, total=5)
