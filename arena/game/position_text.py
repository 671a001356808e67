"""Splits the text of a position into its lines, and reads the values in them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from arena.game.cards import Card, Suit
from arena.game.moves import Move
from arena.game.rules import PRESETS, SEAT_COUNTS, SWITCHES, Rules
from arena.game.scoring import PENALTY_AT, SeatState
from arena.game.sheet import Sheet
from arena.game.view import Phase

MAX_LENGTH = 10_000  # characters; the longest real position has about 1,500
LABELS = (
    *("position", "totals", "bombs", "marks", "contract", "moves", "talon"),
    *("shown", "trumps", "trick", "hand", "legal", "seed"),
)
_IGNORED = ("answer",)  # it follows the position in a report of a fault
_PHASES = {phase.name.lower().replace("_", " "): phase for phase in Phase if phase is not Phase.UNKNOWN}
_LINE = re.compile(rf"(?P<label>{'|'.join(LABELS + _IGNORED)})\b[\s:=]*(?P<text>.*)")
_NUMBER = r"\d{1,16}"

WrittenTurn = tuple[int | None, Move]  # the seat may be left out


@contextmanager
def in_line(label: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{label}: {error}") from None


def lines_of(text: str) -> dict[str, str]:
    """By label. A semicolon before a label starts a new line too."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"a position has at most {MAX_LENGTH:,} characters")
    lines: dict[str, str] = {}
    for line in re.split(rf"[\r\n]+|;\s*(?=(?:{'|'.join(LABELS)})\b)", text.lower()):
        if not line.strip():
            continue
        found = _LINE.fullmatch(line.strip())
        if not found:
            raise ValueError(f"the line {line.strip()!r:.80} starts with none of: {', '.join(LABELS)}")
        if found["label"] in lines:
            raise ValueError(f"there are two lines for {found['label']}")
        lines[found["label"]] = " ".join(found["text"].split())
    return lines


def cards_in(text: str) -> tuple[Card, ...]:
    return tuple(Card.parse(word.upper()) for word in text.replace(",", " ").split())


def suit_in(text: str) -> Suit:
    for suit in Suit:
        if text in (str(suit).lower(), suit.name.lower(), suit.name[0].lower()):
            return suit
    raise ValueError(f"{text!r} is not a suit")


def moves_in(text: str) -> list[Move]:
    return [Move.parse(each) for each in text.split(",") if each.strip()]


def turns_in(text: str) -> list[WrittenTurn]:
    turns: list[WrittenTurn] = []
    for each in filter(str.strip, text.split(",")):
        seat, _, move = each.rpartition(":")
        if seat and not re.fullmatch(r"\d", seat.strip()):
            raise ValueError(f"{seat.strip()!r} is not a seat's number; put commas between the moves")
        turns.append((int(seat) if seat else None, Move.parse(move)))
    return turns


def numbers_in(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    if not all(re.fullmatch(rf"[-+]?{_NUMBER}", word) for word in words):
        raise ValueError(f"expected whole numbers, not {text!r:.80}")
    return list(map(int, words))


class Heading:
    """The first line, as in "deal 2, auction, seat 0 of 3, online rules". Each part may be left out."""

    def __init__(self, text: str) -> None:
        self.deal = 1
        self.phase: Phase | None = None
        self.seat: int | None = None
        self.seats: int | None = None
        self.rules = Rules()
        for part in re.split(r",(?![^(]*\))", text):  # not at a comma within brackets
            if part.strip():
                self._read(part.strip())

    def _read(self, part: str) -> None:
        if part in _PHASES:
            self.phase = _PHASES[part]
        elif found := re.fullmatch(rf"deal ({_NUMBER})", part):
            self.deal = int(found[1])
        elif found := re.fullmatch(r"seat (\d)(?: of (\d))?", part):
            self.seat = int(found[1])
            self.seats = int(found[2]) if found[2] else self.seats
        elif found := re.fullmatch(r"(\d) seats", part):
            self.seats = int(found[1])
        elif found := re.fullmatch(rf"({'|'.join(PRESETS)})(?: rules)?(?: ?\((.*)\))?", part):
            self.rules = Rules.from_json(Rules.of(found[1]).to_json() | _switches(found[2] or ""), check_values=False)
        else:
            raise ValueError(f"{part!r:.80} is none of: deal 2, auction, seat 0 of 3, 3 seats, classic rules")


def _switches(text: str) -> dict[str, int | bool]:
    switches: dict[str, int | bool] = {}
    for each in filter(str.strip, text.split(",")):
        found = re.fullmatch(rf"\s*(\w+)\s*=\s*(true|false|{_NUMBER})\s*", each)
        if not found or found[1] not in SWITCHES:
            raise ValueError(f"{each.strip()!r:.80} is not a switch with its value, such as target = 500")
        switches[found[1]] = int(found[2]) if found[2].isdigit() else found[2] == "true"
    return switches


def sheet_from(lines: dict[str, str], heading: Heading, first_bidder: int | None) -> Sheet:
    """There are four seats, and seat 0 dealt, unless the text says otherwise."""
    with in_line("totals"):
        totals = numbers_in(lines.get("totals", ""))
    with in_line("bombs"):
        bombs = numbers_in(lines.get("bombs", ""))
    seats = heading.seats or len(totals) or 4
    if seats not in SEAT_COUNTS:
        raise ValueError(f"Thousand takes 2, 3 or 4 seats, not {seats}")
    for label, numbers in (("totals", totals), ("bombs", bombs)):
        if numbers and len(numbers) != seats:
            raise ValueError(f"{label}: there are {len(numbers)} for {seats} seats")
    if max(totals, default=0) >= heading.rules.target:
        raise ValueError(f"totals: with {max(totals)} points, the match would be over")
    with in_line("marks"):
        states = _marked_states(lines.get("marks", ""), seats)
    for seat, total in enumerate(totals):
        states[seat] = states[seat]._replace(total=total)
    for seat, used in enumerate(bombs):
        states[seat] = states[seat]._replace(bombs=used)
    dealer = 0 if first_bidder is None else (first_bidder - 1) % seats
    return Sheet(heading.rules, heading.deal, dealer, seats=tuple(states))


def _marked_states(text: str, seats: int) -> list[SeatState]:
    """The lock and the barrel follow from the totals, so only the counts are read."""
    states = [SeatState()] * seats
    for part in filter(str.strip, text.split(";")):
        found = re.fullmatch(r"\s*seat (\d): (.*)", part)
        if not found or int(found[1]) >= seats:
            raise ValueError(f"{part.strip()!r:.80} is not like 'seat 1: barrel, try 2 of 3, 1 bolt'")
        try_number = _count(r"try (\d)", found[2]) or 1
        state = SeatState(
            bombs=_count(r"(\d) bomb", found[2]), bolts=_count(r"(\d) bolt", found[2]), tries=try_number - 1
        )
        if max(state.bolts, state.tries) >= PENALTY_AT:
            raise ValueError("the third bolt or try has cost its penalty, and the count has begun again")
        states[int(found[1])] = state
    return states


def _count(pattern: str, text: str) -> int:
    found = re.search(pattern, text)
    return int(found[1]) if found else 0
