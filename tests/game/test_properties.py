import hashlib

from arena.game.cards import DECK, spell
from arena.game.moves import MOVES, Kind
from arena.game.replay import Replay
from arena.game.shuffle import seat_keys, shuffled
from arena.game.tricks import legal_cards
from arena.game.view import Phase
from tests.support import random_play


def test_random_matches_keep_every_invariant():
    kinds = set()
    for seed in range(500):
        for match in random_play(seed):
            deal = match.deal
            assert match.end or all(match.legal(seat) for seat in match.waiting)
            assert bool(match.end) != bool(match.waiting)
            held = [card for seat in range(len(match.totals)) for card in deal.hand(seat)]
            played = [move.card for _, move in deal.turns if move.kind in (Kind.PLAY, Kind.MARRY)]
            assert sorted([*held, *played, *(deal.talon if deal.phase is Phase.AUCTION else ())]) == list(DECK)
            if deal.phase is Phase.TRICKS:
                (seat,) = deal.waiting
                offered = tuple(move.card for move in deal.legal(seat) if move.kind is Kind.PLAY)
                assert offered == legal_cards(deal.hand(seat), deal.trick, deal.trump, deal.rules)
        for deal in match.deals:
            kinds |= {turn.move.kind for turn in deal.turns}
            if deal.turns[-1].move.kind not in (Kind.BOMB, Kind.REDEAL):
                marriages = sum(move.card.suit.marriage for _, move in deal.turns if move.kind is Kind.MARRY)
                assert sum(deal.points) - marriages == 120
        names = "abcd"[: len(match.totals)]
        record = match.record("id", "series", names)
        replay = Replay(record)
        assert len(list(replay)) == sum(match.decided)
        assert replay.match.record("id", "series", names) == record
    assert kinds == set(Kind) - {Kind.UNKNOWN}


def test_what_stored_tournaments_depend_on_never_changes():
    assert spell(shuffled(b"key", 3, 1)) == "AD AC QH KD AS 9C 9D QD KS JC KH JS TH 9S KC TD AH 9H QC TS JD QS JH TC"
    assert seat_keys(b"key", 2) == (725266778768912, 3584472156809920)
    assert hashlib.sha256(spell(MOVES[:257]).encode()).hexdigest()[:16] == "cc6a2f4474d2f6ba"
    assert next(random_play(0)).view(0).seed == 7465922314917543


def test_the_shuffle_puts_each_card_in_each_place_equally_often():
    places = [shuffled(b"key", number, 0).index(DECK[0]) for number in range(24_000)]
    chi_square = sum((places.count(place) - 1000) ** 2 / 1000 for place in range(24))
    assert chi_square < 49.7  # the 99.9th percentile for 23 degrees of freedom
