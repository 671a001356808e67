from arena.protocol.v1 import game_pb2 as _game_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class End(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    END_UNSPECIFIED: _ClassVar[End]
    END_TARGET: _ClassVar[End]
    END_DEAL_LIMIT: _ClassVar[End]
    END_FORFEIT: _ClassVar[End]
END_UNSPECIFIED: End
END_TARGET: End
END_DEAL_LIMIT: End
END_FORFEIT: End

class PlayRequest(_message.Message):
    __slots__ = ("hello", "reply")
    HELLO_FIELD_NUMBER: _ClassVar[int]
    REPLY_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    reply: Reply
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., reply: _Optional[_Union[Reply, _Mapping]] = ...) -> None: ...

class PlayResponse(_message.Message):
    __slots__ = ("frame",)
    FRAME_FIELD_NUMBER: _ClassVar[int]
    frame: Frame
    def __init__(self, frame: _Optional[_Union[Frame, _Mapping]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("protocol_version", "token", "max_decisions", "skip_deal_results", "skip_forced_moves", "quick_votes")
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    MAX_DECISIONS_FIELD_NUMBER: _ClassVar[int]
    SKIP_DEAL_RESULTS_FIELD_NUMBER: _ClassVar[int]
    SKIP_FORCED_MOVES_FIELD_NUMBER: _ClassVar[int]
    QUICK_VOTES_FIELD_NUMBER: _ClassVar[int]
    protocol_version: int
    token: str
    max_decisions: int
    skip_deal_results: bool
    skip_forced_moves: bool
    quick_votes: bool
    def __init__(self, protocol_version: _Optional[int] = ..., token: _Optional[str] = ..., max_decisions: _Optional[int] = ..., skip_deal_results: bool = ..., skip_forced_moves: bool = ..., quick_votes: bool = ...) -> None: ...

class Frame(_message.Message):
    __slots__ = ("deal_results", "match_results", "decisions", "time_limit_ms", "wants_values")
    DEAL_RESULTS_FIELD_NUMBER: _ClassVar[int]
    MATCH_RESULTS_FIELD_NUMBER: _ClassVar[int]
    DECISIONS_FIELD_NUMBER: _ClassVar[int]
    TIME_LIMIT_MS_FIELD_NUMBER: _ClassVar[int]
    WANTS_VALUES_FIELD_NUMBER: _ClassVar[int]
    deal_results: _containers.RepeatedCompositeFieldContainer[DealResult]
    match_results: _containers.RepeatedCompositeFieldContainer[MatchResult]
    decisions: _containers.RepeatedCompositeFieldContainer[Decision]
    time_limit_ms: int
    wants_values: bool
    def __init__(self, deal_results: _Optional[_Iterable[_Union[DealResult, _Mapping]]] = ..., match_results: _Optional[_Iterable[_Union[MatchResult, _Mapping]]] = ..., decisions: _Optional[_Iterable[_Union[Decision, _Mapping]]] = ..., time_limit_ms: _Optional[int] = ..., wants_values: bool = ...) -> None: ...

class Decision(_message.Message):
    __slots__ = ("id", "match_id", "seed", "view")
    ID_FIELD_NUMBER: _ClassVar[int]
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    id: int
    match_id: int
    seed: int
    view: _game_pb2.View
    def __init__(self, id: _Optional[int] = ..., match_id: _Optional[int] = ..., seed: _Optional[int] = ..., view: _Optional[_Union[_game_pb2.View, _Mapping]] = ...) -> None: ...

class Reply(_message.Message):
    __slots__ = ("answers",)
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[Answer]
    def __init__(self, answers: _Optional[_Iterable[_Union[Answer, _Mapping]]] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("decision_id", "move_index", "note", "values")
    class ValuesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: float
        def __init__(self, key: _Optional[int] = ..., value: _Optional[float] = ...) -> None: ...
    DECISION_ID_FIELD_NUMBER: _ClassVar[int]
    MOVE_INDEX_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    decision_id: int
    move_index: int
    note: str
    values: _containers.ScalarMap[int, float]
    def __init__(self, decision_id: _Optional[int] = ..., move_index: _Optional[int] = ..., note: _Optional[str] = ..., values: _Optional[_Mapping[int, float]] = ...) -> None: ...

class DealResult(_message.Message):
    __slots__ = ("match_id", "view", "scores")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    match_id: int
    view: _game_pb2.View
    scores: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, match_id: _Optional[int] = ..., view: _Optional[_Union[_game_pb2.View, _Mapping]] = ..., scores: _Optional[_Iterable[int]] = ...) -> None: ...

class MatchResult(_message.Message):
    __slots__ = ("match_id", "seat", "totals", "places", "end")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    TOTALS_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    match_id: int
    seat: int
    totals: _containers.RepeatedScalarFieldContainer[int]
    places: _containers.RepeatedScalarFieldContainer[int]
    end: End
    def __init__(self, match_id: _Optional[int] = ..., seat: _Optional[int] = ..., totals: _Optional[_Iterable[int]] = ..., places: _Optional[_Iterable[int]] = ..., end: _Optional[_Union[End, str]] = ...) -> None: ...
