"""The rules of docs/rules.md, stated a second time: slowly, on text, and with no code from the game."""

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
)


def worth(cards):
    return sum(POINTS[card[0]] for card in cards)


def best_card(cards, trump):
    trumps = [card for card in cards if card[1] == trump]
    of_suit_led = [card for card in cards if card[1] == cards[0][1]]
    return max(trumps or of_suit_led, key=lambda card: RANKS.index(card[0]))


def married_suits(hand):
    return [suit for suit in MARRIAGES if f"K{suit}" in hand and f"Q{suit}" in hand]


class NaiveDeal:
    """`script` yields the legal moves by seat, and is sent the move that was made."""

    def __init__(self, rules, dealer, hands, talon, bombs_used):
        self.rules = rules
        self.hands = [list(hand) for hand in hands]
        self.talon = list(talon)
        self.bombs_used = bombs_used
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
        bomb = ["bomb"] if self.rules.bombs else []
        for defender in self.starting_with(declarer)[1:]:
            _, move = yield {declarer: [f"give {card} {defender}" for card in self.hands[declarer]] + bomb}
            if move == "bomb":
                return "bombed"
            bomb = []
            card = move.split()[1]
            self.hands[declarer].remove(card)
            self.hands[defender].append(card)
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
                        self.take(seat, table + [card for hand in self.hands for card in hand])
                        return
                    _, move = yield {seat: moves}
                verb, card = move.split()
                if verb == "marry":
                    self.trump = card[1]
                    self.points[seat] += MARRIAGES[self.trump]
                self.hands[seat].remove(card)
                table.append(card)
            leader = order[table.index(best_card(table, self.trump))]
            self.take(leader, table)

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

    def score(self, seat):
        if self.ending == "redealt":
            return 0
        if self.ending == "bombed":
            if seat == self.declarer or self.bombs_used[self.declarer] == 0:
                return 0
            return 40 if len(self.seats) == 4 else 60
        if seat == self.declarer:
            return self.contract if self.ending == "made" else -self.contract
        multiples = range(0, 500, self.rules.round_to)
        return min(multiples, key=lambda multiple: (abs(multiple - self.points[seat]), -multiple))


def places(rules, totals, declarer):
    if rules.declarer_wins_first and totals[declarer] >= rules.target:
        totals = [float("inf") if seat == declarer else total for seat, total in enumerate(totals)]
    return [1 + len([other for other in totals if other > total]) for total in totals]
