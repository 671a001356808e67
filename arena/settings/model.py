"""A tournament's resolved settings: all that is needed to play it again, except the seed."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from arena.game.rules import Rules
from arena.launcher.sandbox import MEMORY_MB
from arena.launcher.source import Source
from arena.protocol.limits import Limits
from arena.protocol.listener import Listener

MAX_BOTS, MAX_ROUNDS = 256, 10**9


@dataclass(frozen=True)
class Comparison:
    margin: float  # in places
    against: bool  # whether both versions meet a field, instead of each other


@dataclass(frozen=True)
class Settings:
    """A setting that is absent from a stored tournament takes its default, so a default never changes."""

    bots: tuple[Source, ...]
    name: str = "Tournament"
    seats: int = 4
    rounds: int = 6
    deals: Literal["duplicate", "fresh"] = "duplicate"
    schedule: str = "round-robin"
    rules: Rules = field(default_factory=Rules)
    limits: Limits = field(default_factory=Limits)
    listener: Listener | None = None  # set when a bot is remote
    comparison: Comparison | None = None
    challengers: tuple[str, ...] = ()  # of a gauntlet
    time: float | None = None  # seconds for the first run to fill with rounds
    skip_broken: bool = False
    sandbox: bool = False
    memory_mb: int = MEMORY_MB
    file: str | None = None  # the tournament file, which a sandbox hides

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def from_json(data: dict[str, Any]) -> "Settings":
        nested: dict[str, Any] = {
            "bots": tuple(Source(**(bot | {"command": tuple(bot["command"])})) for bot in data["bots"]),
            "challengers": tuple(data.get("challengers", ())),
            "rules": Rules(**data["rules"]),
            "limits": Limits(**data["limits"]),
            "listener": data["listener"] and Listener(**data["listener"]),
            "comparison": data.get("comparison") and Comparison(**data["comparison"]),
        }
        return Settings(**(data | nested))
