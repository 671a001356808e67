"""The replay page shows a seat only what that seat saw."""

from arena.game.match import Match
from arena.game.rules import Rules
from arena.web.results.replay import replay_data
from tests.support import cards, make

DEALT = [cards("JS QS KS TS JC QD TC"), cards("AH TH KH QH AS AC AD"), cards("9S 9C 9D QC KC JD KD")], cards("9H JH TD")
MOVES = "pass, pass, give 9H 2, give JH 0, keep, contract 100, claim, agree, agree"


def scenes_by_move(seat):
    """Adds the steps up as static/replay.js does."""
    match = make(Match(Rules.of("classic", claims=True, deal_limit=1), lambda *_: DEALT, [0, 0, 0]), MOVES)
    (deal,) = replay_data(match.record("id", "series", "ABC"))["deals"]
    scene = {}
    scenes = []
    for step in deal["steps"]:
        scene = scene | step["all"] | step["seats"][seat]
        scenes.append(scene)
    return scenes


def test_only_the_holder_sees_four_nines():
    offered, kept = scenes_by_move(seat=0)[4:6]
    assert (offered["phase"], offered["turn"]) == ("Final raise", (1,))
    assert kept == offered | {"lines": []}
    offered, kept = scenes_by_move(seat=2)[4:6]
    assert (offered["phase"], offered["turn"], kept["lines"]) == ("Four nines", (2,), [(2, "keeps four nines")])


def test_votes_appear_together():
    claimed, first_vote, second_vote = scenes_by_move(seat=0)[-3:]
    assert first_vote == claimed | {"lines": []}
    assert second_vote["lines"] == [(2, "agrees"), (0, "agrees")]


def test_a_gift_between_others_is_face_down():
    assert scenes_by_move(seat=0)[3]["lines"] == [(1, "gives a card to C")]
    assert scenes_by_move(seat=2)[3]["lines"] == [(1, "gives 9♥ to C")]
