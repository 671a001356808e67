"""A match, stepped from outside by the referee, by in-process play and by replays."""

from collections.abc import Sequence

from arena.game import shuffle
from arena.game.deal import Deal, IllegalMove
from arena.game.moves import BOMB, REDEAL, Move
from arena.game.packing import DealRecord, pack
from arena.game.record import Fault, MatchRecord
from arena.game.rules import SEAT_COUNTS, Rules
from arena.game.sheet import Sheet, places_of
from arena.game.view import DealResult, End, MatchResult, View

_GOLDEN = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio: it spreads consecutive counts apart
_SEED_MASK = 2**53 - 1


class Match:
    """Deals up to the target."""

    def __init__(self, rules: Rules, dealing: shuffle.Dealing, keys: Sequence[int]) -> None:
        seats = len(keys)
        if seats not in SEAT_COUNTS:
            raise ValueError(f"Thousand takes 2, 3 or 4 seats, not {seats}")
        self.rules, self.keys = rules, keys
        self.totals = (0,) * seats
        self.decided = [0] * seats  # counted by seat: a shared count would betray a kept four nines
        self.end: End | None = None
        self.places: tuple[int, ...] = ()
        self.fault: Fault | None = None
        self.deals: list[Deal] = []
        self._dealing = dealing
        self._number = self._redeals = 0
        self._deal_cards(bombs=(0,) * seats)

    @staticmethod
    def from_key(rules: Rules, seats: int, key: bytes) -> "Match":
        return Match(rules, shuffle.dealing(key, seats), shuffle.seat_keys(key, seats))

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats that are to move: two during a vote, none after the end."""
        return () if self.end else self.deal.waiting

    def legal(self, seat: int) -> tuple[Move, ...]:
        return () if self.end else self.deal.legal(seat)

    def decision_id(self, seat: int) -> int:
        return self.keys[seat] + self.decided[seat] + 1

    def view(self, seat: int) -> View:
        view = self.deal.view(seat, (self.keys[seat] + self.decided[seat]) * _GOLDEN >> 11 & _SEED_MASK)
        if self.end:
            view.legal = ()
        return view

    def apply(self, seat: int, move: Move) -> Deal | None:
        """Make a move. Returns the deal if the move ended it."""
        if self.end:
            raise IllegalMove(f"seat {seat} may not make the move '{move}': the match is over")
        deal = self.deal
        deal.apply(seat, move)
        self.decided[seat] += 1
        if deal.scores is None:
            return None
        self.totals = tuple(map(sum, zip(self.totals, deal.scores, strict=True)))
        if max(self.totals) >= self.rules.target:
            first = self.rules.declarer_wins_first and self.totals[deal.declarer] >= self.rules.target
            self.end, self.places = End.TARGET, places_of(self.totals, deal.declarer if first else None)
        elif len(self.deals) >= self.rules.deal_limit:
            self.end, self.places = End.DEAL_LIMIT, places_of(self.totals)
        else:
            self._number, self._redeals = (self._number, self._redeals + 1) if move is REDEAL else (self._number + 1, 0)
            bombs = list(deal.sheet.bombs)
            bombs[seat] += move is BOMB
            self._deal_cards(tuple(bombs))
        return deal

    def forfeit(self, *faults: Fault) -> None:
        """End the match. Of several faults, the first clockwise from the declarer counts."""
        if self.end:
            raise IllegalMove("nobody can forfeit: the match is over")
        seats = len(self.totals)
        self.fault = min(faults, key=lambda fault: (fault.seat - self.deal.declarer - 1) % seats)
        self.end, self.places = End.FORFEIT, self.fault.places(seats)

    def deal_result(self, deal: Deal, seat: int) -> DealResult:
        assert deal.scores is not None
        return DealResult(deal.view(seat), deal.scores)

    def result(self, seat: int) -> MatchResult:
        assert self.end is not None
        return MatchResult(seat, self.totals, self.places, self.end)

    def record(self, match_id: str, series: str, names: Sequence[str], attempt: int = 0) -> MatchRecord:
        assert self.end is not None
        deals = pack([DealRecord(d.sheet.dealer, d.dealt, d.talon, tuple(d.turns), d.scores) for d in self.deals])
        outcome = (self.totals, self.places, self.end, self.fault)
        return MatchRecord(match_id, series, self.rules, tuple(names), deals, *outcome, attempt)

    def _deal_cards(self, bombs: tuple[int, ...]) -> None:
        sheet = Sheet(self.rules, len(self.deals) + 1, self._number % len(bombs), self.totals, bombs)
        self.deal = Deal(sheet, *self._dealing(self._number, self._redeals))
        self.deals.append(self.deal)
