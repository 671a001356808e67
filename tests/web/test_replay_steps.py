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


def test_cards_aside_are_open_only_with_all_hands_and_to_the_seat_that_laid_them():
    hands = cards("9S JS QS KS TS AS 9C JC QC KC"), cards("9H JH QH KH TH AH 9D JD QD KD")
    rules = Rules.of("polish", claims=True, deal_limit=1)
    match = Match(rules, lambda *_: (hands, cards("TD AD")), [0, 0])
    make(match, "pass, discard 9H, discard JD, contract 100, claim, agree")
    (deal,) = replay_data(match.record("id", "series", "AB"))["deals"]
    scenes = {"all": {}, 0: {}, 1: {}}
    lines_of_defender = []
    for step in deal["steps"]:
        for viewer, own in {"all": {}, **dict(enumerate(step["seats"]))}.items():
            scenes[viewer] |= step["all"] | own
        assert not any(card in str(scenes[0]) for card in ("TC", "AC", "9H", "JD", "9♥", "J♦"))
        assert not any(card in str(scenes[1]) for card in ("TC", "AC"))
        lines_of_defender += scenes[0]["lines"]
    assert [scene["aside"] for scene in scenes.values()] == ["TC AC 9H JD", "?? ?? ?? ??", "?? ?? 9H JD"]
    assert lines_of_defender.count((1, "lays a card aside")) == 2
