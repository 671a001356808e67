"""Two legal histories that a seat cannot tell apart must give it the same bytes."""

import pickle
import random
from collections import Counter

from arena.game.cards import DECK
from arena.game.layout import Layout
from arena.game.match import Match
from arena.game.moves import AGREE, GIVE, KEEP, OBJECT, Kind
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
        return Layout.of(seats).deal_out(DECK if number or redeals else deck, dealer=number)

    return Match(rules, dealing, range(seats))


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
            mirrored = GIVE[move.to][swap.get(move.card, move.card)] if move.kind is Kind.GIVE else move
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
