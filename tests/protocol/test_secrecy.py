"""Two legal histories that a seat cannot tell apart must give it the same bytes."""

import pickle
import random
from collections import Counter
from dataclasses import replace

import pytest

from arena.game.cards import DECK
from arena.game.layout import Layout
from arena.game.match import Match
from arena.game.moves import AGREE, DISCARD, KEEP, OBJECT, PASS, Kind
from arena.game.record import Fault, FaultKind
from arena.game.rules import Rules
from arena.game.view import Phase
from arena.protocol.encode import encode_deal_result, encode_decision, encode_match_result
from arena.protocol.v1.referee_pb2 import PlayResponse
from tests.support import arena, bad, cards, make, random_move, random_rules, tournament_file


def sent(match, seat):
    """All that the seat could be sent now."""
    results = [encode_deal_result(1, match.deal_result(deal, seat)) for deal in match.deals if deal.scores]
    return results, encode_decision(match.decision_id(seat), match.keys[seat], match.view(seat))


def first_deal(rules, seats, deck):
    def dealing(number, redeals):
        return Layout.of(seats, rules.two_talons).deal_out(DECK if number or redeals else deck, dealer=number)

    return Match(rules, dealing, range(seats))


def mirror(move, swap):
    """The same move in a twin whose cards are swapped. A card that is played is shown, so it cannot differ."""
    is_face_down = move.kind in (Kind.GIVE, Kind.DISCARD)
    return replace(move, card=swap.get(move.card, move.card)) if is_face_down else move


def test_swapping_two_cards_that_a_seat_has_not_seen_changes_no_byte():
    rng, checked = random.Random(1), Counter()
    phases = set(Phase) - {Phase.UNKNOWN, Phase.FOUR_NINES, Phase.VOTE}
    wanted = {(seats, seat, phase) for seats in (2, 3, 4) for seat in range(seats) for phase in phases}
    for attempt in range(50_000):
        if attempt >= 2500 and wanted <= checked.keys():  # at two seats, few cards stay unseen until the end
            break
        rules, seats, deck = random_rules(rng), rng.choice([2, 3, 4]), rng.sample(DECK, 24)
        seat, (one, other) = rng.randrange(seats), rng.sample(DECK, 2)
        swap = {one: other, other: one}
        match, twin = first_deal(rules, seats, deck), first_deal(rules, seats, [swap.get(c, c) for c in deck])
        deal = match.deal
        seen = set(deal.hand(seat))  # worked out here from the rules, not taken from the view
        while not seen & swap.keys():
            if seat == deal.declarer and Phase.FOUR_NINES in (deal.phase, twin.deal.phase):
                break  # it is sent nothing until the holder has answered
            assert sent(match, seat) == sent(twin, seat)
            checked[seats, seat, deal.phase] += 1
            if deal.scores:
                break
            mover = rng.choice(match.waiting)
            move = random_move(rng, match.legal(mover))
            mirrored = mirror(move, swap)
            if mirrored not in twin.legal(mover):
                break
            match.apply(mover, move)
            twin.apply(mover, mirrored)
            if deal.phase is not Phase.AUCTION and (rules.show_talon or seat == deal.declarer):
                seen |= set(deal.talon)
            seen |= {*deal.hand(seat), *(deal.hand(deal.declarer) if move.kind is Kind.CLAIM else ())}
            if move.kind in (Kind.PLAY, Kind.MARRY):
                seen.add(move.card)
    assert wanted <= checked.keys()
    assert sum(count for (*_, phase), count in checked.items() if phase is Phase.VOTE) > 20


def with_two_talons(rules, deck, discards):
    """Seat 1 has become the declarer and discarded. Returns the match, and by seat all that was sent on the way."""
    match, heard = first_deal(rules, 2, deck), ([], [])
    for move in (PASS, *(DISCARD[card] for card in discards)):
        for seat in (0, 1):
            heard[seat].append(sent(match, seat))
        match.apply(match.waiting[0], move)
    return match, heard


def play_alike(match, twin, seat, rng):
    """Makes the same moves in both for as long as they show the same cards. Returns whether the deal ended."""
    while match.waiting:
        assert sent(match, seat) == sent(twin, seat)
        mover = rng.choice(match.waiting)
        shared = [move for move in match.legal(mover) if move in twin.legal(mover)]
        if match.deal.hand(mover) != twin.deal.hand(mover):
            shared = [move for move in shared if move.kind is not Kind.CLAIM]
        if not shared:
            return False
        move = random_move(rng, shared)
        match.apply(mover, move)
        twin.apply(mover, move)
    assert sent(match, seat) == sent(twin, seat)
    assert encode_match_result(1, match.result(seat)) == encode_match_result(1, twin.result(seat))
    return True


# Where two talons put the cards of a deck, when seat 0 deals.
DECLARERS, DEFENDERS, TALON, OTHER_TALON = slice(0, 10), slice(10, 20), slice(20, 22), slice(22, 24)


@pytest.mark.parametrize("preset", ["polish", "russian"])
def test_not_even_the_end_of_a_deal_tells_the_defender_which_cards_were_discarded(preset):
    """The discards and the other talon change places, so the same four cards lie aside."""
    rng, claimed = random.Random(preset), set()
    for number in range(60):
        rules = Rules.of(preset, deal_limit=1, claims=True, show_talon=number % 2 == 0)
        deck = rng.sample(DECK, 24)
        unseen = deck[DECLARERS] if rules.show_talon else deck[DECLARERS] + deck[TALON]
        discards, others = rng.sample(unseen, 2), deck[OTHER_TALON]
        swap = dict(zip(discards + others, others + discards, strict=True))
        match, heard = with_two_talons(rules, deck, discards)
        twin, twin_heard = with_two_talons(rules, [swap.get(card, card) for card in deck], others)
        assert heard[0] == twin_heard[0] and heard[1] != twin_heard[1]
        assert play_alike(match, twin, 0, rng)
        claimed.add(match.deal.outcome.claimed)
    assert claimed == {False, True}


@pytest.mark.parametrize("preset", ["polish", "russian"])
@pytest.mark.parametrize("seat", [0, 1], ids=["defender", "declarer"])
def test_no_byte_depends_on_the_cards_aside_or_on_their_worth(preset, seat):
    """The twin has other cards aside, and so the rival has another hand. Play goes on while that does not show."""
    rng, cards_left = random.Random(preset), set()
    for _ in range(60):
        rules, deck = Rules.of(preset, deal_limit=1, claims=True, four_nines=False), rng.sample(DECK, 24)
        discards = twin_discards = rng.sample(deck[DECLARERS] + deck[TALON], 2)
        if seat == 0:
            twin_discards = rng.sample(deck[DECLARERS] + deck[TALON], 2)
            swap = {}
        else:
            others, held = deck[OTHER_TALON], rng.sample(deck[DEFENDERS], 2)
            swap = dict(zip(others + held, held + others, strict=True))
        match, heard = with_two_talons(rules, deck, discards)
        twin, twin_heard = with_two_talons(rules, [swap.get(card, card) for card in deck], twin_discards)
        assert heard[seat] == twin_heard[seat]
        play_alike(match, twin, seat, rng)
        cards_left.add(len(match.deal.hand(seat)))
    assert min(cards_left) <= 2


def test_a_kept_four_nines_betrays_nothing_to_any_other_seat():
    keeper, rest = "9S 9C 9D 9H KC JD KD", "JS QS KS TS JC QD TC"
    matches = []
    for one, other in ((keeper, rest), (keeper.replace("9C", "TC"), rest.replace("TC", "9C"))):
        layout = [(), cards("AH TH KH QH AS AC AD"), cards(one), cards(other)], cards("QC JH TD")
        match = Match(Rules.of("classic", claims=True), lambda *_, layout=layout: layout, [10, 20, 30, 40])
        matches.append(make(match, "pass, pass, give QC 2, give JH 3"))
    kept, plain = matches
    assert kept.legal(2)[0] is KEEP
    assert sent(kept, 0) == sent(plain, 0)
    make(kept, "keep")
    for move in ["contract 100", "play AS", "play 9S", "play JS", "claim", "agree", "agree", "pass", "pass"]:
        assert [sent(kept, seat) for seat in (0, 1)] == [sent(plain, seat) for seat in (0, 1)]
        make(kept, move), make(plain, move)
    assert kept.decision_id(3) == plain.decision_id(3)
    assert "keep" in str(kept.deals[0].view(2)) and "keep" not in str(kept.deals[0].view(3))


def test_a_vote_is_hidden_until_all_are_in():
    pictures = []
    for vote in (AGREE, OBJECT):
        match = Match.from_key(Rules(), 4, b"")
        while match.deal.phase is not Phase.TRICKS:
            match.apply(match.waiting[0], match.legal(match.waiting[0])[0])
        make(match, "claim")
        before = [sent(match, seat) for seat in (0, 1, 3)]
        match.apply(2, vote)
        pictures += [before, [sent(match, seat) for seat in (0, 1, 3)]]
    assert all(picture == pictures[0] for picture in pictures)


def test_the_details_of_a_fault_reach_no_seat():
    results = set()
    for kind in FaultKind:
        match = Match.from_key(Rules(), 3, b"")
        match.forfeit(Fault(2, kind, f"a {kind}"))
        results.add(encode_match_result(1, match.result(0)))
    assert len(results) == 1


def test_no_process_is_given_the_seed_or_a_name_or_the_same_cards_twice(tmp_path):
    bots = dict.fromkeys(["Kasztanka", "Bucefał", "Rocinante"], bad("spy", tmp_path))
    arena("tournament", "run", tournament_file(tmp_path, bots), "--rounds", 5, "--seed", "s3cr3t-s33d", cwd=tmp_path)
    hands_in_all = Counter()
    for path in tmp_path.glob("*.notes"):
        with path.open("rb") as file:
            notes = [pickle.load(file) for _ in iter(lambda file=file: file.peek(1), b"")]
        assert not any(word.encode() in b"".join(notes) for word in ["s3cr3t-s33d", *bots])
        deals = {}  # by match: the cards of the first deal, all of which get played
        for frame in (PlayResponse.FromString(note).frame for note in notes[1:]):
            for result in frame.deal_results:
                if result.view.sheet.deal == 1:
                    plays = [(turn.seat, turn.move.card) for turn in result.view.history if turn.move.kind == Kind.PLAY]
                    deals[result.match_id] = frozenset(plays)
        assert len(set(deals.values())) == len(deals)
        hands_in_all.update(deals.values())
    assert sorted(hands_in_all.values()) == [9] * 5  # the cards did recur: three rotations, seen by three seats
