import hashlib

from arena.game.cards import DECK, spell
from arena.game.match import Match
from arena.game.moves import MOVES
from arena.game.rules import Rules
from arena.game.shuffle import seat_keys, shuffled


def test_what_stored_tournaments_depend_on_never_changes():
    assert spell(shuffled(b"key", 3, 1)) == "AD AC QH KD AS 9C 9D QD KS JC KH JS TH 9S KC TD AH 9H QC TS JD QS JH TC"
    assert seat_keys(b"key", 2) == (725266778768912, 3584472156809920)
    assert hashlib.sha256(spell(MOVES[:257]).encode()).hexdigest()[:16] == "cc6a2f4474d2f6ba"
    assert Match.from_key(Rules(), 2, b"key").view(0).seed == 2114137244906255


def test_the_shuffle_puts_each_card_in_each_place_equally_often():
    places = [shuffled(b"key", number, 0).index(DECK[0]) for number in range(24_000)]
    chi_square = sum((places.count(place) - 1000) ** 2 / 1000 for place in range(24))
    assert chi_square < 49.7  # the 99.9th percentile for 23 degrees of freedom
