import pickle
from dataclasses import asdict, replace

import pytest

from arena import sdk
from arena.game.match import Match
from arena.game.moves import Kind
from arena.game.rules import SWITCHES, Rules
from arena.game.scoring import SeatState
from arena.protocol.decode import decode_deal_result, decode_frame, decode_match_result, decode_view
from arena.protocol.encode import encode_deal_result, encode_decision, encode_frame, encode_match_result, move_message
from arena.protocol.v1 import game_pb2 as game
from arena.protocol.v1 import referee_pb2 as wire
from tests.support import random_play


def built_plainly(view):
    seats = [game.SeatState(**state._asdict()) for state in view.sheet.seats]
    same = ("seat", "phase", "declarer", "contract", "trump", "hand", "talon", "shown", "trick", "points")
    return game.View(
        sheet=game.Sheet(rules=asdict(view.rules), deal=view.deal, dealer=view.dealer, seats=seats),
        history=[game.Turn(seat=seat, move=move_message(move)) for seat, move in view.history],
        legal=map(move_message, view.legal),
        **{name: getattr(view, name) for name in same},
    )


def test_the_quick_coders_agree_with_the_generated_code():
    for seed in range(40):
        for match in random_play(seed):
            for seat in match.waiting:
                view = match.view(seat)
                data = encode_frame([encode_decision(5, 6, view)], 0.25)
                decision = wire.Decision(id=5, match_id=6, seed=view.seed, view=built_plainly(view))
                assert wire.PlayResponse.FromString(data).frame == wire.Frame(decisions=[decision], time_limit_ms=250)
                assert decode_view(decode_frame(data).decisions[0].view, view.seed) == view
        result = match.deal_result(match.deal, 0)
        frame = decode_frame(encode_frame([encode_match_result(6, match.result(0)), encode_deal_result(6, result)], 1))
        assert decode_match_result(frame.match_results[0]) == match.result(0)
        heard = decode_deal_result(frame.deal_results[0])
        assert heard == result


def received(message):
    data = wire.PlayResponse(frame=wire.Frame(decisions=[wire.Decision(view=message)])).SerializeToString()
    return decode_view(decode_frame(data).decisions[0].view)


def test_what_a_newer_referee_adds_does_not_break_an_old_bot():
    message = built_plainly(Match.from_key(Rules(), 3, b"").view(2))
    message.phase = 42
    message.trump = 5
    message.sheet.rules.preset = "lunar"
    message.sheet.rules.bid_step = 20
    message.hand.extend([25, 300])
    message.trick.append(26)
    message.legal.add(kind=99, amount=7)
    message.legal.add(kind=98, amount=7)
    message.legal.add(kind=Kind.PLAY, card=25)
    message.history.add(seat=1).move.kind = 99
    message.history.add(seat=1, move={"kind": Kind.PLAY, "card": 26})
    view = received(message)

    assert view.legal[-2].kind is view.history[-2].move.kind is Kind.UNKNOWN
    assert [view.legal.index(move) for move in view.legal] == list(range(len(message.legal)))
    assert (view.phase, view.trump, str(view.trump)) == (sdk.Phase.UNKNOWN, 5, "unknown")
    assert str(view.hand[-2:]) == "(?25, ?300)"
    assert view.rules.describe() == "lunar rules (bid_step = 20)"
    assert "lunar rules" in str(view)
    assert pickle.loads(pickle.dumps(view)) == view
    assert sdk.legal_cards(view.hand, view.trick, view.trump, view.rules) == view.hand[:-2]
    assert sdk.possible_cards(view)[2] == view.hand[:-2]
    assert len(sdk.Suit) == 4


def test_a_received_view_compares_and_changes_like_any_other():
    view = Match.from_key(Rules(), 3, b"").view(2)
    view.seed = 0
    one, other = received(built_plainly(view)), received(built_plainly(view))
    assert one == view == other == one
    assert replace(one, contract=110) == replace(view, contract=110) != other
    assert not hasattr(one, "hands")


def test_an_end_from_a_newer_referee_is_unknown():
    assert decode_match_result(wire.MatchResult(end=17)).end is sdk.End.UNKNOWN


@pytest.mark.parametrize(
    ("message", "names"), [(game.Rules, ["preset", *SWITCHES]), (game.SeatState, SeatState._fields)]
)
def test_every_switch_and_counter_has_its_field_in_the_protocol(message, names):
    on_the_wire = set(message.DESCRIPTOR.fields_by_name)
    advice = f"give `message {message.__name__}` in game.proto the same fields, and run `make protos`"
    assert on_the_wire == set(names), advice
