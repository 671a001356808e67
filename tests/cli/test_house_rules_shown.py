"""Tournaments under the `polish` and `russian` rules, as they are read, debugged, published and verified."""

import json
import re
import shutil

import pytest

from arena.audit.difference import Difference
from arena.audit.verify import verify
from arena.game.match import Match
from arena.game.played import Played, ThinkTime
from arena.game.rules import Rules
from arena.game.style import STYLE
from arena.ranking.ledger import ledger_of
from tests.support import arena, export, make, tournament_file

pytestmark = pytest.mark.xdist_group("house rules")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Two matches at two seats, with a barrel so low that a short match reaches it."""
    home = tmp_path_factory.mktemp("russian")
    rules = 'preset = "russian"\nbarrel = 200\ntarget = 700\ndeal_limit = 30'
    file = tournament_file(home, {"ann": "greedy", "bob": "cautious"}, "rounds = 1", rules)
    arena("tournament", "run", file, "--out", home / "cup")
    arena("report", home / "cup", "--out", home / "site", "--publish-seed")
    return home


def test_match_show_tells_the_cards_aside_and_why_totals_moved(home):
    shown = arena("match", "show", "r1t1m1", home / "cup").stdout
    deals = export(home / "cup")[0]["deals"]
    asides = re.findall(r"^  Aside +(.+)", shown, re.MULTILINE)
    assert [set(line.split()) for line in asides] == [set(deal["aside"]) for deal in deals]
    discards = [move for deal in deals for _, move in deal["moves"] if move.startswith("discard")]
    assert re.findall(r"discard \w\w", shown) == discards
    assert shown.count("with the cards aside") == len(discards) / 2 > 0
    assert "= 200 (barrel, try 3 of 3" in shown
    assert "third try on the barrel, -120" in shown


def test_debug_shows_the_barrel_and_hides_the_other_seats_discards(home):
    listed = arena("bot", "debug", "ann", home / "cup", "--match", "r1t1m1").stdout
    decisions = re.findall(r"(\d+)  deal (\d+) +(.+)", listed)
    record = export(home / "cup")[0]
    ann = record["seats"].index("ann")
    total = 0
    defended_on_barrel = []
    for number, deal in enumerate(record["deals"], 1):
        if total == 200 and any(seat != ann and "discard" in move for seat, move in deal["moves"]):
            defended_on_barrel.append(number)
        total += deal["scores"][ann]
    number, _, move = [each for each in decisions if int(each[1]) == defended_on_barrel[0]][-3]
    shown = arena("bot", "debug", "ann", home / "cup", "--match", "r1t1m1", "--decision", number).stdout
    assert f"seat {ann}: barrel, try" in shown
    assert re.findall(r"discard (..)", shown) == ["??", "??"]
    assert f"Now it chose {move}," in shown


def swap_aside_and_talon(match):
    deal = match["deals"][0]
    deal["aside"], deal["talon"] = deal["talon"], deal["aside"]


def forgive_a_penalty(match):
    scores = next(deal["scores"] for deal in match["deals"] if -120 in deal["scores"])
    scores[scores.index(-120)] = 0


@pytest.mark.parametrize(
    ("doctor", "difference"),
    [
        (lambda match: match["deals"][1].update(aside=match["deals"][1]["talon"]), "deal 2, aside"),
        (lambda match: match["deals"][1].pop("aside"), "deal 2, aside"),
        (swap_aside_and_talon, "deal 1, talon"),
        (forgive_a_penalty, r"deal \d+, scores"),
        (lambda match: match["deals"][1].update(bolts=[2, 0]), "deal 2, bolts"),
        (lambda match: match["rules"].pop("bolts"), "rules, bolts"),
        (lambda match: match["rules"].update(barrel=880), "rules, barrel"),
    ],
)
def test_verify_catches_altered_cards_aside_and_penalties(home, tmp_path, doctor, difference):
    site = shutil.copytree(home / "site", tmp_path / "site")
    assert verify(site, None).standings.matches == 2
    matches = list(map(json.loads, (site / "matches.jsonl").read_text().splitlines()))
    doctor(matches[0])
    (site / "matches.jsonl").write_text("\n".join(map(json.dumps, matches)))
    with pytest.raises(Difference, match=difference):
        verify(site, None)


def style_of_first_legal_moves(**switches):
    match = Match.from_key(Rules.of("classic", deal_limit=40, target=5000, **switches), 3, b"style")
    while match.waiting:
        make(match, str(match.legal(match.waiting[0])[0]))
    played = Played(0, match.record("r1t1m1", "r1t1", "abc"), times=(ThinkTime(),) * 3)
    (style,) = ledger_of([played], "abc", seats=3)["style"]
    return match.totals, [dict(zip(STYLE, counts, strict=True)) for counts in style]


@pytest.mark.parametrize("switches", [{"lock": 10}, {"barrel": 10}, {"bolts": True}])
def test_a_bots_style_counts_its_play_and_not_what_the_sheet_makes_of_it(switches):
    plain_totals, plain_style = style_of_first_legal_moves()
    totals, style = style_of_first_legal_moves(**switches)
    assert totals != plain_totals
    assert style == plain_style


@pytest.mark.long
@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("preset", ["polish", "russian"])
def test_a_tournament_is_published_and_verified(tmp_path, preset, seats):
    bots = [word for name in ("counter", "greedy", "bold", "cautious")[:seats] for word in ("--bot", name)]
    flags = ["--rules", preset, "--seats", seats, "--rounds", 1, "--seed", "a seed that is long enough for a test"]
    arena("tournament", "run", *bots, *flags, "--out", tmp_path / "cup")
    arena("report", tmp_path / "cup", "--out", tmp_path / "site", "--publish-seed")
    assert f"Verified: all {seats} matches" in arena("verify", tmp_path / "site").stdout
    for record in export(tmp_path / "cup"):
        assert (record["rules"]["preset"], record["fault"]) == (preset, None)
        assert all(("aside" in deal) == (seats == 2) for deal in record["deals"])
