from dataclasses import replace

import pytest

from arena.sdk import Move, Phase, View, sample_bot
from tests.support import random_play, seats_with

HAND = "hand 9S JS QC KC TD AH TH"
DEFENDING = """
    position seat 2 of 3
    moves    bid 100, pass, pass, give QH 2, give ?? 0, play AS
    hand     9S JS QC KC TD AH TH QH
"""


@pytest.mark.parametrize("seed", range(30))
def test_what_a_view_prints_is_read_back_whole(seed):
    for step, match in enumerate(random_play(seed)):
        seat = match.waiting[-1] if match.waiting and step % 4 else step % len(match.totals)
        if match.deal.phase is Phase.VOTE and not match.legal(seat):
            continue  # nothing shows whether a seat has voted yet
        if step % 3 == 0 or match.deal.phase not in (Phase.AUCTION, Phase.TRICKS):
            view = match.view(seat)
            assert View.parse(str(view)) == view


def test_a_hand_alone_is_the_first_bid_of_a_match():
    view = View.parse(HAND)
    assert (view.seats, view.seat, view.phase, view.contract, view.totals) == (4, 2, Phase.AUCTION, 100, (0, 0, 0, 0))
    assert sample_bot("greedy")().choose(view) in view.legal
    assert View.parse("  HAND: 9s, js, qc, kc, td, ah, th\r\n\r\n") == view


def test_the_short_form_leaves_out_all_that_follows_from_the_rest():
    view = View.parse(DEFENDING)
    assert (view.declarer, view.phase, str(view.trick[0])) == (1, Phase.TRICKS, "AS")
    assert view.legal == (Move.parse("play 9S"), Move.parse("play JS"))
    assert View.parse("; ".join(DEFENDING.strip().splitlines())) == view
    assert View.parse(f"{DEFENDING}\ntotals 0 0 900") == replace(
        view, sheet=replace(view.sheet, seats=seats_with((0, 0, 900)))
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "needs a line such as: hand"),
        ("hnad 9S", "starts with none of"),
        (f"{HAND}\n{HAND}", "two lines for hand"),
        (HAND.replace("9S", "8S"), "hand: .*8S"),
        (HAND.replace("9S", "JS"), "JS is there twice"),
        (HAND.replace("9S ", ""), "would hold 7 cards here, not 6"),
        (f"{HAND}; talon AS AC AD", "cannot have seen it"),
        (f"{HAND}; totals 0 1000 0", "the match would be over"),
        (f"{HAND}; totals 0 0; position 3 seats", "there are 2 for 3 seats"),
        (f"{HAND}; position seat 5", "no seat 5 of 4"),
        (f"{HAND}; position tricks", "the phase is auction"),
        (f"{HAND}; position french rules", "none of"),
        (f"{HAND}; moves 1: bid 100, 3: pass", "seat 2's turn at '3: pass'"),
        (f"{HAND}; moves bid 120, bid 110", "seat 3 may not make the move 'bid 110'"),
        (f"{HAND}; legal pass", "legal: the hand and the moves give pass, bid 110"),
        (DEFENDING.replace("play AS", "play AH"), "AH is there twice"),
        (DEFENDING.replace("play AS", "play AS, play TD").replace(" TD AH", " AH"), "no deal agrees|may not make"),
        (DEFENDING.replace("give QH", "give KH"), "must hold that card"),
        (DEFENDING.replace("give ??", "give 9D"), "could not have seen"),
        (f"{DEFENDING}\ntrumps hearts", "trumps: the hand and the moves give none"),
        pytest.param("hand " + "9S " * 5000, "at most 10,000 characters", id="long"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        View.parse(text)
