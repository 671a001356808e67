from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Suit(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SUIT_UNSPECIFIED: _ClassVar[Suit]
    SUIT_SPADES: _ClassVar[Suit]
    SUIT_CLUBS: _ClassVar[Suit]
    SUIT_DIAMONDS: _ClassVar[Suit]
    SUIT_HEARTS: _ClassVar[Suit]

class Card(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CARD_UNSPECIFIED: _ClassVar[Card]
    CARD_9S: _ClassVar[Card]
    CARD_JS: _ClassVar[Card]
    CARD_QS: _ClassVar[Card]
    CARD_KS: _ClassVar[Card]
    CARD_TS: _ClassVar[Card]
    CARD_AS: _ClassVar[Card]
    CARD_9C: _ClassVar[Card]
    CARD_JC: _ClassVar[Card]
    CARD_QC: _ClassVar[Card]
    CARD_KC: _ClassVar[Card]
    CARD_TC: _ClassVar[Card]
    CARD_AC: _ClassVar[Card]
    CARD_9D: _ClassVar[Card]
    CARD_JD: _ClassVar[Card]
    CARD_QD: _ClassVar[Card]
    CARD_KD: _ClassVar[Card]
    CARD_TD: _ClassVar[Card]
    CARD_AD: _ClassVar[Card]
    CARD_9H: _ClassVar[Card]
    CARD_JH: _ClassVar[Card]
    CARD_QH: _ClassVar[Card]
    CARD_KH: _ClassVar[Card]
    CARD_TH: _ClassVar[Card]
    CARD_AH: _ClassVar[Card]

class MoveKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MOVE_KIND_UNSPECIFIED: _ClassVar[MoveKind]
    MOVE_KIND_BID: _ClassVar[MoveKind]
    MOVE_KIND_PASS: _ClassVar[MoveKind]
    MOVE_KIND_BOMB: _ClassVar[MoveKind]
    MOVE_KIND_GIVE: _ClassVar[MoveKind]
    MOVE_KIND_KEEP: _ClassVar[MoveKind]
    MOVE_KIND_REDEAL: _ClassVar[MoveKind]
    MOVE_KIND_CONTRACT: _ClassVar[MoveKind]
    MOVE_KIND_PLAY: _ClassVar[MoveKind]
    MOVE_KIND_MARRY: _ClassVar[MoveKind]
    MOVE_KIND_CLAIM: _ClassVar[MoveKind]
    MOVE_KIND_AGREE: _ClassVar[MoveKind]
    MOVE_KIND_OBJECT: _ClassVar[MoveKind]
    MOVE_KIND_DISCARD: _ClassVar[MoveKind]

class Phase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PHASE_UNSPECIFIED: _ClassVar[Phase]
    PHASE_AUCTION: _ClassVar[Phase]
    PHASE_EXCHANGE: _ClassVar[Phase]
    PHASE_FOUR_NINES: _ClassVar[Phase]
    PHASE_FINAL_RAISE: _ClassVar[Phase]
    PHASE_TRICKS: _ClassVar[Phase]
    PHASE_VOTE: _ClassVar[Phase]
    PHASE_OVER: _ClassVar[Phase]
SUIT_UNSPECIFIED: Suit
SUIT_SPADES: Suit
SUIT_CLUBS: Suit
SUIT_DIAMONDS: Suit
SUIT_HEARTS: Suit
CARD_UNSPECIFIED: Card
CARD_9S: Card
CARD_JS: Card
CARD_QS: Card
CARD_KS: Card
CARD_TS: Card
CARD_AS: Card
CARD_9C: Card
CARD_JC: Card
CARD_QC: Card
CARD_KC: Card
CARD_TC: Card
CARD_AC: Card
CARD_9D: Card
CARD_JD: Card
CARD_QD: Card
CARD_KD: Card
CARD_TD: Card
CARD_AD: Card
CARD_9H: Card
CARD_JH: Card
CARD_QH: Card
CARD_KH: Card
CARD_TH: Card
CARD_AH: Card
MOVE_KIND_UNSPECIFIED: MoveKind
MOVE_KIND_BID: MoveKind
MOVE_KIND_PASS: MoveKind
MOVE_KIND_BOMB: MoveKind
MOVE_KIND_GIVE: MoveKind
MOVE_KIND_KEEP: MoveKind
MOVE_KIND_REDEAL: MoveKind
MOVE_KIND_CONTRACT: MoveKind
MOVE_KIND_PLAY: MoveKind
MOVE_KIND_MARRY: MoveKind
MOVE_KIND_CLAIM: MoveKind
MOVE_KIND_AGREE: MoveKind
MOVE_KIND_OBJECT: MoveKind
MOVE_KIND_DISCARD: MoveKind
PHASE_UNSPECIFIED: Phase
PHASE_AUCTION: Phase
PHASE_EXCHANGE: Phase
PHASE_FOUR_NINES: Phase
PHASE_FINAL_RAISE: Phase
PHASE_TRICKS: Phase
PHASE_VOTE: Phase
PHASE_OVER: Phase

class Move(_message.Message):
    __slots__ = ("kind", "card", "amount", "to_seat")
    KIND_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    AMOUNT_FIELD_NUMBER: _ClassVar[int]
    TO_SEAT_FIELD_NUMBER: _ClassVar[int]
    kind: MoveKind
    card: Card
    amount: int
    to_seat: int
    def __init__(self, kind: _Optional[_Union[MoveKind, str]] = ..., card: _Optional[_Union[Card, str]] = ..., amount: _Optional[int] = ..., to_seat: _Optional[int] = ...) -> None: ...

class Turn(_message.Message):
    __slots__ = ("seat", "move")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    seat: int
    move: Move
    def __init__(self, seat: _Optional[int] = ..., move: _Optional[_Union[Move, _Mapping]] = ...) -> None: ...

class Rules(_message.Message):
    __slots__ = ("preset", "target", "bid_step", "high_bid_needs_marriage", "show_talon", "bombs", "four_nines", "final_raise", "first_lead_marriage", "must_beat", "claims", "round_to", "declarer_wins_first", "deal_limit", "marriages_cap_bids", "two_talons", "lock", "sitter_ace", "barrel", "bolts", "rospisat", "reset_555")
    PRESET_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    BID_STEP_FIELD_NUMBER: _ClassVar[int]
    HIGH_BID_NEEDS_MARRIAGE_FIELD_NUMBER: _ClassVar[int]
    SHOW_TALON_FIELD_NUMBER: _ClassVar[int]
    BOMBS_FIELD_NUMBER: _ClassVar[int]
    FOUR_NINES_FIELD_NUMBER: _ClassVar[int]
    FINAL_RAISE_FIELD_NUMBER: _ClassVar[int]
    FIRST_LEAD_MARRIAGE_FIELD_NUMBER: _ClassVar[int]
    MUST_BEAT_FIELD_NUMBER: _ClassVar[int]
    CLAIMS_FIELD_NUMBER: _ClassVar[int]
    ROUND_TO_FIELD_NUMBER: _ClassVar[int]
    DECLARER_WINS_FIRST_FIELD_NUMBER: _ClassVar[int]
    DEAL_LIMIT_FIELD_NUMBER: _ClassVar[int]
    MARRIAGES_CAP_BIDS_FIELD_NUMBER: _ClassVar[int]
    TWO_TALONS_FIELD_NUMBER: _ClassVar[int]
    LOCK_FIELD_NUMBER: _ClassVar[int]
    SITTER_ACE_FIELD_NUMBER: _ClassVar[int]
    BARREL_FIELD_NUMBER: _ClassVar[int]
    BOLTS_FIELD_NUMBER: _ClassVar[int]
    ROSPISAT_FIELD_NUMBER: _ClassVar[int]
    RESET_555_FIELD_NUMBER: _ClassVar[int]
    preset: str
    target: int
    bid_step: int
    high_bid_needs_marriage: bool
    show_talon: bool
    bombs: bool
    four_nines: bool
    final_raise: bool
    first_lead_marriage: bool
    must_beat: bool
    claims: bool
    round_to: int
    declarer_wins_first: bool
    deal_limit: int
    marriages_cap_bids: bool
    two_talons: bool
    lock: int
    sitter_ace: int
    barrel: int
    bolts: bool
    rospisat: bool
    reset_555: bool
    def __init__(self, preset: _Optional[str] = ..., target: _Optional[int] = ..., bid_step: _Optional[int] = ..., high_bid_needs_marriage: bool = ..., show_talon: bool = ..., bombs: bool = ..., four_nines: bool = ..., final_raise: bool = ..., first_lead_marriage: bool = ..., must_beat: bool = ..., claims: bool = ..., round_to: _Optional[int] = ..., declarer_wins_first: bool = ..., deal_limit: _Optional[int] = ..., marriages_cap_bids: bool = ..., two_talons: bool = ..., lock: _Optional[int] = ..., sitter_ace: _Optional[int] = ..., barrel: _Optional[int] = ..., bolts: bool = ..., rospisat: bool = ..., reset_555: bool = ...) -> None: ...

class SeatState(_message.Message):
    __slots__ = ("total", "bombs", "bolts", "tries")
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    BOMBS_FIELD_NUMBER: _ClassVar[int]
    BOLTS_FIELD_NUMBER: _ClassVar[int]
    TRIES_FIELD_NUMBER: _ClassVar[int]
    total: int
    bombs: int
    bolts: int
    tries: int
    def __init__(self, total: _Optional[int] = ..., bombs: _Optional[int] = ..., bolts: _Optional[int] = ..., tries: _Optional[int] = ...) -> None: ...

class Sheet(_message.Message):
    __slots__ = ("rules", "deal", "dealer", "seats")
    RULES_FIELD_NUMBER: _ClassVar[int]
    DEAL_FIELD_NUMBER: _ClassVar[int]
    DEALER_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    rules: Rules
    deal: int
    dealer: int
    seats: _containers.RepeatedCompositeFieldContainer[SeatState]
    def __init__(self, rules: _Optional[_Union[Rules, _Mapping]] = ..., deal: _Optional[int] = ..., dealer: _Optional[int] = ..., seats: _Optional[_Iterable[_Union[SeatState, _Mapping]]] = ...) -> None: ...

class View(_message.Message):
    __slots__ = ("sheet", "seat", "phase", "declarer", "contract", "trump", "hand", "talon", "shown", "trick", "points", "history", "legal")
    SHEET_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    DECLARER_FIELD_NUMBER: _ClassVar[int]
    CONTRACT_FIELD_NUMBER: _ClassVar[int]
    TRUMP_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    TALON_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    TRICK_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    LEGAL_FIELD_NUMBER: _ClassVar[int]
    sheet: Sheet
    seat: int
    phase: Phase
    declarer: int
    contract: int
    trump: Suit
    hand: _containers.RepeatedScalarFieldContainer[Card]
    talon: _containers.RepeatedScalarFieldContainer[Card]
    shown: _containers.RepeatedScalarFieldContainer[Card]
    trick: _containers.RepeatedScalarFieldContainer[Card]
    points: _containers.RepeatedScalarFieldContainer[int]
    history: _containers.RepeatedCompositeFieldContainer[Turn]
    legal: _containers.RepeatedCompositeFieldContainer[Move]
    def __init__(self, sheet: _Optional[_Union[Sheet, _Mapping]] = ..., seat: _Optional[int] = ..., phase: _Optional[_Union[Phase, str]] = ..., declarer: _Optional[int] = ..., contract: _Optional[int] = ..., trump: _Optional[_Union[Suit, str]] = ..., hand: _Optional[_Iterable[_Union[Card, str]]] = ..., talon: _Optional[_Iterable[_Union[Card, str]]] = ..., shown: _Optional[_Iterable[_Union[Card, str]]] = ..., trick: _Optional[_Iterable[_Union[Card, str]]] = ..., points: _Optional[_Iterable[int]] = ..., history: _Optional[_Iterable[_Union[Turn, _Mapping]]] = ..., legal: _Optional[_Iterable[_Union[Move, _Mapping]]] = ...) -> None: ...
