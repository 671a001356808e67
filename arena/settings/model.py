"""A tournament's settings: all that is needed to play it again."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, ValidationError, ValidationInfo
from pydantic_core import PydanticCustomError

from arena.errors import FromNewerArena, InputError
from arena.game.rules import Rules
from arena.intake.manifest import MAX_BYTES
from arena.intake.source import Source, checked_name
from arena.protocol.limits import Limits
from arena.protocol.listener import Listener
from arena.sandbox.sandbox import BUILD_SPACE_MB, MEMORY_MB, Sandbox
from arena.sandbox.toolchains import check_toolchain
from arena.settings import sections, values
from arena.settings.sections import Reader
from arena.system.files import cache_folder

MAX_BOTS = 256
MAX_ROUNDS = 10**9
_UNPACKED_MULTIPLE = 4  # of `upload_size`; code and tables of numbers pack to about a quarter

Typed = dict[str, Any]  # what a user typed, laid out like a tournament file: keys, and sections of keys
Place = tuple[str, ...]  # where a value stands there, such as ("clock", "move")
_TYPED_BY_A_USER = {"typed": True}  # pydantic's context


def _read(reader: Reader, typed: object, key: str | None = None) -> Any:
    try:
        return reader(typed)
    except InputError as error:
        raise PydanticCustomError("typed", "{message}", {"key": key, "message": str(error)}) from None


def _typed_as(reader: Reader) -> BeforeValidator:
    """Users may type "250ms" or "FRESH". Stored settings are already in the model's own form."""

    def validate(value: object, info: ValidationInfo) -> object:
        return _read(reader, value) if info.context == _TYPED_BY_A_USER else value

    return BeforeValidator(validate)


def _section(readers: Mapping[str, Reader], make: Callable[..., object]) -> BeforeValidator:
    def read_keys(section: Typed) -> object:
        return make(**{key: _read(readers[key], typed, key) for key, typed in section.items()})

    return _typed_as(read_keys)


def read_name(typed: object) -> str:
    return checked_name(values.text(typed))


def _read_toolchains(typed: object) -> tuple[str, ...]:
    folders = tuple(map(values.text, values.one_or_more(typed)))
    for folder in folders:
        check_toolchain(folder)
    return folders


@dataclass(frozen=True)
class Comparison:
    margin: float  # in places, or in points
    against: bool  # whether both versions meet a field, instead of each other
    by: Literal["places", "points"] = "places"

    def series_size(self, seats: int) -> int:
        """Against a field, each version plays every rotation."""
        return 2 * seats if self.against else seats


@dataclass(frozen=True)
class Change:
    """Of one of a ladder's settings, for its site to show."""

    at: datetime
    key: str  # as in a tournament file
    old: str
    new: str


@dataclass(frozen=True)
class LadderTerms:
    matches_each: int = 400  # after which a version is settled
    uploads_a_day: int = 10  # for each name
    upload_size_mb: int = 50
    closes: datetime | None = None  # for uploads; it knows its time zone
    url: str = "http://127.0.0.1:8000"  # of its site, for the links in invitations
    contact: str = ""  # the organiser's, for its site
    changes: tuple[Change, ...] = ()
    earlier_seasons: tuple[str, ...] = ()  # when each was created, which tells it from any other ladder
    is_excerpt: bool = False  # it was made from an entrant's download

    @property
    def unpacked_bytes(self) -> int:
        """The most that an upload may unpack to."""
        return min(_UNPACKED_MULTIPLE * self.upload_size_mb * 2**20, MAX_BYTES)


@dataclass(frozen=True)
class Qualifier:
    """Somebody who was entered or invited before a final, as they stood when it began."""

    name: str
    status: str
    remark: str
    roster: dict[str, str]  # only in older finals; people now stay where they qualified
    rank: int | None
    rating: float | None
    version: int | None  # on a ladder
    is_house_bot: bool = False
    checked: datetime | None = None  # when the ladder accepted that version
    author: int | None = None  # its id on a ladder, where its name may change
    last_upload: str = ""
    beats: dict[str, str] = field(default_factory=dict)  # by house bot: "yes", "no" or "unclear"


@dataclass(frozen=True)
class Qualifying:
    """Where a final's bots came from. Marks need a row also for those who did not reach it."""

    folder: str
    everybody: tuple[Qualifier, ...]
    has_people: bool = False  # whether that folder knows who is behind the names
    created: str = ""  # when its competition was, which tells it from another in the same place


class Settings(BaseModel):
    """A setting that is absent from a stored tournament takes its default, so a default never changes.

    A field's name is its stored key. Its alias, where it has one, is its key in a tournament file.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True)

    name: Annotated[str, _typed_as(read_name)] = "Tournament"
    seats: Annotated[int, _typed_as(partial(values.whole, least=2, most=4))] = 4
    rounds: Annotated[int, _typed_as(partial(values.whole, least=1, most=MAX_ROUNDS))] = 6
    # The seed is a secret, so it is stored apart and never printed.
    seed: Annotated[str, _typed_as(values.text)] = Field(
        default_factory=partial(secrets.token_hex, 16), exclude=True, repr=False
    )
    deals: Annotated[
        Literal["duplicate", "fresh"],
        _typed_as(partial(values.choice, choices=("duplicate", "fresh"))),
    ] = "duplicate"
    schedule: Annotated[
        Literal["round-robin", "balanced", "gauntlet", "compare"],
        _typed_as(partial(values.choice, choices=("round-robin", "balanced", "gauntlet"))),
    ] = "round-robin"
    time: Annotated[float | None, _typed_as(values.seconds)] = None  # seconds for the first run to fill with rounds
    skip_broken: Annotated[bool, _typed_as(values.boolean)] = False
    sandbox: Annotated[bool, _typed_as(values.boolean)] = False
    memory_mb: Annotated[int, _typed_as(values.megabytes), Field(validation_alias="memory")] = MEMORY_MB
    toolchains: Annotated[tuple[str, ...], _typed_as(_read_toolchains)] = ()
    build_network: Annotated[bool, _typed_as(values.boolean)] = True
    build_space_mb: Annotated[int, _typed_as(values.megabytes), Field(validation_alias="build_space")] = BUILD_SPACE_MB
    rules: Annotated[Rules, _section(sections.RULES, Rules.of), PlainSerializer(Rules.to_json)] = Rules()
    limits: Annotated[Limits, _section(sections.CLOCK, Limits), Field(validation_alias="clock")] = Limits()
    listener: Annotated[Listener | None, _section(sections.LISTEN, Listener), Field(validation_alias="listen")] = None
    bots: tuple[Source, ...] = ()

    # These are worked out, and are no keys of a tournament file.
    challengers: tuple[str, ...] = ()  # of a gauntlet
    comparison: Comparison | None = None
    ladder: LadderTerms | None = None
    qualifying: Qualifying | None = None
    file: str | None = None  # the tournament file, which a sandbox hides
    trusts_every_bot: bool = False  # a ladder was made with --no-sandbox
    fits_its_seats: bool = False  # nobody chose them, so they follow the size of the field

    @classmethod
    def file_keys(cls) -> list[str]:
        """The keys and sections at the top of a tournament file."""
        worked_out = ("challengers", "comparison", "ladder", "qualifying", "file", "trusts_every_bot", "fits_its_seats")
        keys = [str(field.validation_alias or name) for name, field in cls.model_fields.items()]
        return [key for key in keys if key not in worked_out]

    @classmethod
    def from_user(cls, typed: Typed, name_of: Callable[[Place], str] = ".".join) -> Self:
        """`name_of` says what the user calls a place: a key in their file, or a flag."""
        return cls._validated(typed, name_of, context=_TYPED_BY_A_USER)

    @classmethod
    def from_json(cls, stored: dict[str, Any], seed: str) -> Self:
        try:
            rules = Rules.from_json(stored["rules"])
        except ValueError as error:
            raise InputError(str(error)) from None
        return cls._validated(stored | {"rules": rules, "seed": seed}, ".".join)

    @classmethod
    def _validated(cls, data: dict[str, Any], name_of: Callable[[Place], str], context: object = None) -> Self:
        try:
            return cls.model_validate(data, context=context)
        except ValidationError as error:
            raise _in_words(error, name_of) from None

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def changed(self, **settings: object) -> Self:
        return self.model_copy(update=settings)

    def is_given(self, setting: str) -> bool:
        """Whether the user chose it, rather than leaving it to its default."""
        return setting in self.model_fields_set

    def make_sandbox(self, hidden: tuple[str, ...] = ()) -> Sandbox:
        return Sandbox(
            memory_mb=self.memory_mb,
            hidden=(*hidden, str(cache_folder())),  # the cache holds other entries' code
            toolchains=self.toolchains,
            build_network=self.build_network,
            build_space_mb=self.build_space_mb,
        )

    def describe_play(self) -> str:
        return f"{self.seats} seats, {self.rules.describe()}"

    @property
    def qualifiers(self) -> tuple[Qualifier, ...]:
        """None unless this is a final."""
        return self.qualifying.everybody if self.qualifying else ()

    @property
    def has_remote_bots(self) -> bool:
        return any(bot.kind == "remote" for bot in self.bots)


def _in_words(error: ValidationError, name_of: Callable[[Place], str]) -> InputError:
    """The first thing that is wrong, and where."""
    problem = error.errors()[0]
    place = tuple(map(str, problem["loc"]))
    if key := problem.get("ctx", {}).get("key"):
        place = (*place, key)
    if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return FromNewerArena(f"{name_of(place)}: this setting is from a newer version of Arena; upgrade to use it")
    return InputError(f"{name_of(place)}: {problem['msg']}")
