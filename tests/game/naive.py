"""The rules of docs/rules.md, stated a second time: slowly, on text, and with no code from the game."""

from dataclasses import dataclass, replace

RANKS = "9JQKTA"
POINTS = {"9": 0, "J": 2, "Q": 3, "K": 4, "T": 10, "A": 11}
MARRIAGES = {"S": 40, "C": 60, "D": 80, "H": 100}
DECK = [rank + suit for suit in "SCDH" for rank in RANKS]
# A switch that is not listed here stays off in the random matches that are checked against this file.
SWITCHES = (
    "target",
    "bid_step",
    "high_bid_needs_marriage",
    "show_talon",
    "bombs",
    "four_nines",
    "final_raise",
    "first_lead_marriage",
    "must_beat",
    "claims",
    "round_to",
    "declarer_wins_first",
    "deal_limit",
    "marriages_cap_bids",
    "two_talons",
    "lock",
    "sitter_ace",
    "barrel",
    "bolts",
    "rospisat",
    "reset_555",
)


def worth(cards):
    return sum(POINTS[card[0]] for card in cards)


def best_card(cards, trump):
    trumps = [card for card in cards if card[1] == trump]
    of_suit_led = [card for card in cards if card[1] == cards[0][1]]
    return max(trumps or of_suit_led, key=lambda card: RANKS.index(card[0]))


def married_suits(hand):
    return [suit for suit in MARRIAGES if f"K{suit}" in hand and f"Q{suit}" in hand]


def marriage_worth(hand):
    return sum(MARRIAGES[suit] for suit in married_suits(hand))


@dataclass
class Line:
    """What the sheet says of one seat."""

    total: int = 0
    bombs: int = 0
    bolts: int = 0
    tries: int = 0


class NaiveDeal:
    """`script` yields the legal moves by seat, and is sent the move that was made."""

    def __init__(self, rules, dealer, hands, talon, lines):
        self.rules = rules
        self.hands = [list(hand) for hand in hands]
        self.talon = list(talon)
        self.two_talons = rules.two_talons and len(hands) == 2
        self.aside = [card for card in DECK if card not in talon and not any(card in hand for hand in hands)]
        self.lines = lines
        self.fired = set()  # the names of the scoring rules that made a difference
        self.seats = range(len(hands))
        clockwise = [(dealer + step + 1) % len(hands) for step in self.seats]
        self.players = [seat for seat in clockwise if len(hands) < 4 or seat != dealer]
        self.declarer = self.players[0]
        self.contract = 100
        self.points = [0 for _ in self.seats]
        self.tricks = []  # each one's winner and points
        self.trump = None
        self.may_claim = rules.claims
        self.claimed = False
        self.ending = None

    def starting_with(self, seat):
        at = self.players.index(seat)
        return self.players[at:] + self.players[:at]

    def amounts_open_to(self, seat):
        capped = self.rules.high_bid_needs_marriage and not married_suits(self.hands[seat])
        highest = 120 if capped else 400
        if self.rules.marriages_cap_bids:
            highest = min(highest, 120 + marriage_worth(self.hands[seat]))
        return [amount for amount in range(self.contract + 1, highest + 1) if amount % self.rules.bid_step == 0]

    def script(self):
        yield from self.auction()
        self.ending = yield from self.exchange()
        if not self.ending:
            yield from self.play()
            self.ending = "made" if self.points[self.declarer] >= self.contract else "failed"

    def auction(self):
        bidders = self.players[1:] + self.players[:1]
        while len(bidders) > 1:
            seat = bidders.pop(0)
            _, move = yield {seat: ["pass", *(f"bid {amount}" for amount in self.amounts_open_to(seat))]}
            if move != "pass":
                self.contract = int(move.split()[1])
                bidders.append(seat)
        self.declarer = bidders[0]

    def exchange(self):
        declarer = self.declarer
        self.hands[declarer] += self.talon
        bomb = ["bomb"] if self.rules.bombs and not self.began_on_barrel(declarer) else []
        if self.two_talons:
            partings = [("discard {}", self.aside)] * 2
        else:
            partings = [(f"give {{}} {seat}", self.hands[seat]) for seat in self.starting_with(declarer)[1:]]
        for wording, pile in partings:
            _, move = yield {declarer: [wording.format(card) for card in self.hands[declarer]] + bomb}
            if move == "bomb":
                return "bombed"
            bomb = []
            card = move.split()[1]
            self.hands[declarer].remove(card)
            pile.append(card)
        for seat in self.players:
            if self.rules.four_nines and {"9S", "9C", "9D", "9H"} <= set(self.hands[seat]):
                _, move = yield {seat: ["keep", "redeal"]}
                if move == "redeal":
                    return "redealt"
        if self.rules.final_raise:
            amounts = [self.contract, *self.amounts_open_to(declarer)]
            _, move = yield {declarer: [f"contract {amount}" for amount in amounts]}
            self.contract = int(move.split()[1])
        return None

    def card_moves(self, seat, table):
        hand = self.hands[seat]
        if not table:
            suits = married_suits(hand) if self.tricks or self.rules.first_lead_marriage else []
            return [f"play {card}" for card in hand] + [f"marry {rank}{suit}" for suit in suits for rank in "QK"]
        following = [card for card in hand if card[1] == table[0][1]]
        trumps = [card for card in hand if card[1] == self.trump]
        cards = following or trumps or hand
        heading = [card for card in cards if best_card([*table, card], self.trump) == card]
        if self.rules.must_beat and heading:
            cards = heading
        return [f"play {card}" for card in cards]

    def play(self):
        leader = self.declarer
        while self.hands[leader]:
            order = self.starting_with(leader)
            table = []
            for seat in order:
                moves = self.card_moves(seat, table)
                may_claim = self.may_claim and seat == self.declarer and len(self.hands[seat]) >= 2
                _, move = yield {seat: [*moves, "claim"] if may_claim else moves}
                if move == "claim":
                    self.claimed = yield from self.vote()
                    if self.claimed:
                        self.take(seat, table + self.aside + [card for hand in self.hands for card in hand])
                        return
                    _, move = yield {seat: moves}
                verb, card = move.split()
                if verb == "marry":
                    self.trump = card[1]
                    self.points[seat] += MARRIAGES[self.trump]
                self.hands[seat].remove(card)
                table.append(card)
            leader = order[table.index(best_card(table, self.trump))]
            self.take(leader, table if self.hands[leader] else table + self.aside)

    def vote(self):
        self.may_claim = False
        voters = self.starting_with(self.declarer)[1:]
        votes = []
        while voters:
            seat, vote = yield {voter: ["agree", "object"] for voter in voters}
            voters.remove(seat)
            votes.append(vote)
        return "object" not in votes

    def take(self, seat, cards):
        self.tricks.append((seat, worth(cards)))
        self.points[seat] += worth(cards)

    def began_on_barrel(self, seat):
        return self.rules.barrel != 0 and self.lines[seat].total == self.rules.barrel

    def began_locked(self, seat):
        return self.rules.lock != 0 and self.lines[seat].total >= self.rules.lock

    def own_score(self, seat):
        if self.ending == "bombed":
            return self.rospisat_score(seat) if self.rules.rospisat else self.bomb_score(seat)
        if seat == self.declarer:
            return self.contract if self.ending == "made" else -self.contract
        if seat not in self.players:
            return self.sitter_score()
        multiples = range(0, 500, self.rules.round_to)
        return min(multiples, key=lambda multiple: (abs(multiple - self.points[seat]), -multiple))

    def bomb_score(self, seat):
        if seat == self.declarer or self.lines[self.declarer].bombs == 0:
            return 0
        self.fired.add("later bomb")
        return 40 if len(self.seats) == 4 else 60

    def rospisat_score(self, seat):
        if seat != self.declarer:
            self.fired.add("rospisat")
            return 60 if seat in self.players else 0
        if (self.lines[seat].bombs + 1) % 3 == 0:
            self.fired.add("third rospisat")
            return -120
        return 0

    def sitter_score(self):
        if not self.rules.sitter_ace:
            return 0
        aces = [card for card in self.talon if card[0] == "A"]
        if aces:
            self.fired.add("sitter's ace")
        if married_suits(self.talon):
            self.fired.add("sitter's marriage")
        return len(aces) * self.rules.sitter_ace + marriage_worth(self.talon)

    def line_after(self, seat):
        line = replace(self.lines[seat])
        if self.ending == "redealt":
            return line
        if self.ending == "bombed" and seat == self.declarer:
            line.bombs += 1
        line.total += self.allowed_score(seat)
        self.write_bolt(seat, line)
        self.write_barrel(seat, line)
        if self.rules.reset_555 and line.total in (555, -555):
            reached_target = line.total >= self.rules.target
            self.fired.add("555 at the target" if reached_target else f"reset from {line.total}")
            line.total = line.total if reached_target else 0
        return line

    def allowed_score(self, seat):
        score = self.own_score(seat)
        if seat == self.declarer or score == 0:
            return score
        if self.began_locked(seat):
            self.fired.add("held by the lock")
            return 0
        if self.began_on_barrel(seat):
            self.fired.add("held by the barrel")
            return 0
        return score

    def write_bolt(self, seat, line):
        took_a_trick = any(winner == seat for winner, _ in self.tricks)
        if not self.rules.bolts or seat not in self.players or took_a_trick or self.ending == "bombed":
            return
        if self.began_on_barrel(seat):
            self.fired.add("no bolt on the barrel")
            return
        self.fired.add("declarer's bolt" if seat == self.declarer else "defender's bolt")
        line.bolts += 1
        if line.bolts == 3:
            self.fired.add("third bolt")
            line.total -= 120
            line.bolts = 0

    def write_barrel(self, seat, line):
        barrel = self.rules.barrel
        if not barrel:
            return
        if not barrel <= line.total < self.rules.target:
            if line.tries:
                self.fired.add("won from the barrel" if line.total >= self.rules.target else "failed off the barrel")
            line.tries = 0
            return
        if line.total > barrel:
            self.fired.add("cut to the barrel")
        line.total = barrel
        if self.began_on_barrel(seat) and seat in self.players:
            self.fired.add("try in a bombed deal" if self.ending == "bombed" else "try")
            line.tries += 1
        if line.tries == 3:
            self.fired.add("third try")
            line.total -= 120
            line.tries = 0


def places(rules, totals, declarer):
    if rules.declarer_wins_first and totals[declarer] >= rules.target:
        totals = [float("inf") if seat == declarer else total for seat, total in enumerate(totals)]
    return [1 + len([other for other in totals if other > total]) for total in totals]
