"""A match, stepped from outside by the referee, by in-process play and by replays."""

from collections.abc import Sequence

from arena.game import shuffle
from arena.game.deal import Deal, IllegalMove
from arena.game.deal_bytes import DealRecord, join_packed, pack_deal
from arena.game.layout import Layout
from arena.game.moves import Move
from arena.game.outcome import REDEALT
from arena.game.record import Fault, MatchRecord
from arena.game.rules import SEAT_COUNTS, Rules
from arena.game.sheet import Sheet, places_of
from arena.game.view import DealResult, End, MatchResult, View

_GOLDEN = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio: it spreads consecutive counts apart
SEED_MASK = 2**53 - 1  # a seed fits a JavaScript number


class Match:
    """Deals up to the target."""

    def __init__(self, rules: Rules, dealing: shuffle.Dealing, keys: Sequence[int], sheet: Sheet | None = None) -> None:
        """With a `sheet`, it is taken up from there instead of from the start."""
        seats = len(keys)
        if seats not in SEAT_COUNTS:
            raise ValueError(f"Thousand takes 2, 3 or 4 seats, not {seats}")
        sheet = sheet or Sheet.first(rules, seats)
        self.rules = rules
        self.keys = keys  # by seat: the number from which its ids and seeds follow
        self.totals = sheet.totals
        self.decided = [0] * seats  # counted by seat: a shared count would betray a kept four nines
        self.end: End | None = None
        self.places: tuple[int, ...] = ()
        self.fault: Fault | None = None
        self.deals: list[Deal] = []
        self.keeps_deals = True  # if not, `deals` holds only the last, which saves most of a match's memory
        self._finished: list[bytes] = []  # packed
        self._dealing = dealing
        self._dealers = 0  # how often the deal has passed on
        self._redeals = 0  # by the present dealer
        self._begin_deal(sheet)

    @staticmethod
    def from_key(rules: Rules, seats: int, key: bytes, sheet: Sheet | None = None) -> "Match":
        layout = Layout.of(seats, rules.two_talons)
        return Match(rules, shuffle.dealing(key, layout), shuffle.seat_keys(key, seats), sheet)

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats that are to move: two during a vote, none after the end."""
        return () if self.end else self.deal.waiting

    def legal(self, seat: int) -> tuple[Move, ...]:
        return () if self.end else self.deal.legal(seat)

    def decision_id(self, seat: int) -> int:
        return self.keys[seat] + self.decided[seat] + 1

    def view(self, seat: int) -> View:
        spread = (self.keys[seat] + self.decided[seat]) * _GOLDEN
        view = self.deal.view(seat, (spread >> 11) & SEED_MASK)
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
        if deal.next_sheet is None:
            return None
        self._go_on(deal, deal.next_sheet)
        return deal

    def _go_on(self, finished: Deal, sheet: Sheet) -> None:
        """End the match with this sheet, or begin the next deal."""
        rules = self.rules
        self.totals = sheet.totals
        self._finished.append(_packed(finished))
        if max(self.totals) >= rules.target:
            declarer_wins = rules.declarer_wins_first and self.totals[finished.declarer] >= rules.target
            self.end = End.TARGET
            self.places = places_of(self.totals, winner=finished.declarer if declarer_wins else None)
        elif len(self._finished) >= rules.deal_limit:
            self.end = End.DEAL_LIMIT
            self.places = places_of(self.totals)
        elif finished.outcome and finished.outcome.ending is REDEALT:
            self._redeals += 1
            self._begin_deal(sheet)
        else:
            self._dealers += 1
            self._redeals = 0
            self._begin_deal(sheet)

    def _begin_deal(self, sheet: Sheet) -> None:
        hands, talon = self._dealing(self._dealers, self._redeals)
        self.deal = Deal(sheet, hands, talon)
        if not self.keeps_deals:
            self.deals.clear()
        self.deals.append(self.deal)

    def forfeit(self, *faults: Fault) -> None:
        """End the match. Of several faults, the first clockwise from the declarer counts."""
        if self.end:
            raise IllegalMove("nobody can forfeit: the match is over")
        seats = len(self.totals)
        declarers_left = self.deal.declarer + 1
        self.fault = min(faults, key=lambda fault: (fault.seat - declarers_left) % seats)
        self.end = End.FORFEIT
        self.places = self.fault.places(seats)

    def deal_result(self, deal: Deal, seat: int) -> DealResult:
        assert deal.scores is not None
        return DealResult(deal.view(seat), deal.scores)

    def result(self, seat: int) -> MatchResult:
        assert self.end is not None
        return MatchResult(seat, self.totals, self.places, self.end)

    def record(self, match_id: str, series: str, names: Sequence[str], attempt: int = 0) -> MatchRecord:
        assert self.end is not None
        cut_short = [_packed(self.deal)] if self.deal.scores is None else []
        return MatchRecord(
            id=match_id,
            series=series,
            rules=self.rules,
            seats=tuple(names),
            packed=join_packed(len(self.keys), self._finished + cut_short),
            totals=self.totals,
            places=self.places,
            end=self.end,
            fault=self.fault,
            attempt=attempt,
        )


def _packed(deal: Deal) -> bytes:
    return pack_deal(DealRecord(deal.sheet.dealer, deal.dealt, deal.talon, tuple(deal.turns), deal.scores))
