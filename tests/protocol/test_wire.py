from dataclasses import asdict

from arena.game.moves import Kind
from arena.protocol.decode import WireView, decode_deal_result, decode_frame, decode_match_result
from arena.protocol.encode import encode_deal_result, encode_decision, encode_frame, encode_match_result, move_message
from arena.protocol.v1 import game_pb2 as game
from arena.protocol.v1 import referee_pb2 as wire
from tests.support import random_play


def built_plainly(view):
    seats = [game.SeatState(total=total, bombs=bombs) for total, bombs in zip(view.totals, view.bombs, strict=True)]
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
                assert built_plainly(WireView(decode_frame(data).decisions[0].view)) == decision.view
        result = match.deal_result(match.deal, 0)
        frame = decode_frame(encode_frame([encode_match_result(6, match.result(0)), encode_deal_result(6, result)], 1))
        assert decode_match_result(frame.match_results[0]) == match.result(0)
        heard = decode_deal_result(frame.deal_results[0])
        assert (heard.scores, built_plainly(heard.view)) == (result.scores, built_plainly(result.view))


def test_a_new_kind_of_move_does_not_break_an_old_bot():
    view = built_plainly(next(random_play(1)).view(0))
    view.phase = 42
    view.legal.add(kind=99, amount=7)
    view.history.add(seat=1).move.kind = 99
    data = wire.PlayResponse(frame=wire.Frame(decisions=[wire.Decision(view=view)])).SerializeToString()
    seen = WireView(decode_frame(data).decisions[0].view)
    assert seen.legal[-1].kind is seen.history[-1].move.kind is Kind.UNKNOWN
