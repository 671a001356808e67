"""The first release's bots play under presets that they have never heard of."""

import shutil

import pytest

from arena.sdk import Card
from tests.release.releases import HERE
from tests.support import arena, export, require

pytestmark = pytest.mark.parametrize("release", [HERE / "6826486"], ids=["6826486"])

# It takes the place of veteran.py beside the release's SDK, which cannot count cards with two talons.
PICKER = """
from arena.sdk import Bot, Phase, run


class Picker(Bot):
    def choose(self, view):
        assert view.rules.preset in str(view)
        if view.phase is Phase.AUCTION:
            return view.rng.choice(view.legal[:2])
        if view.phase is Phase.EXCHANGE:
            return max(view.legal, key=lambda move: move.card or 0)
        return view.rng.choice(view.legal)

    def deal_ended(self, result):
        assert len(result.scores) == result.view.seats and str(result.view)

    def match_ended(self, result):
        print("match ended in place", result.places[result.seat], flush=True)


run(Picker)
"""
CASES = [
    ("polish", 2),
    pytest.param("russian", 2, marks=pytest.mark.long),
    pytest.param("polish", 4, marks=pytest.mark.long),
    pytest.param("russian", 4, marks=pytest.mark.long),
]


@pytest.mark.parametrize(("preset", "seats"), CASES)
def test_old_bots_play_without_a_fault(inputs, preset, seats):
    """`picker` and `frozen` carry the release's SDK, `go` has its generated code, and `veteran` uses today's SDK."""
    require(shutil.which("go"), "Go")
    shutil.copytree(inputs / "frozen", inputs / "picker")
    (inputs / "picker" / "veteran.py").write_text(PICKER)
    bots = ["picker", "go", "veteran.py", *(["frozen"] if seats == 4 else [])]
    field = [word for bot in bots for word in ("--bot", bot)]
    rules = ["--rules", preset, "--rule", "deal_limit=12", "--seats", seats]
    out = inputs / "out"
    arena(
        "tournament",
        "run",
        *field,
        *rules,
        "--rounds",
        1,
        "--move-time",
        "25s",
        "--seed",
        "later",
        "--out",
        out,
        cwd=inputs,
    )

    records = export(out)
    assert records and not any(record["fault"] for record in records)
    for name in ("picker", "veteran"):
        log = (out / "logs" / f"{name}.log").read_text()
        assert "match ended in place" in log
        assert "Traceback" not in log
    if seats == 2:
        check_discards(records)


def check_discards(records):
    """Each bot discarded, and the release's SDK told the moves of an unknown kind apart."""
    discarders = set()
    for record in records:
        for deal in record["deals"]:
            discards = [(seat, move.split()[1]) for seat, move in deal["moves"] if move.startswith("discard")]
            if not discards:
                continue
            declarer = discards[0][0]
            discarders.add(record["seats"][declarer])
            if record["seats"][declarer] == "picker":
                highest_first = sorted(deal["hands"][declarer] + deal["talon"], key=Card.parse, reverse=True)
                assert [card for _, card in discards] == highest_first[:2]
    assert discarders == {"picker", "go", "veteran"}
