"""The switches, and the presets that set them. A preset never changes. See docs/adding-a-rule.md."""

from collections.abc import Sequence
from dataclasses import Field, dataclass, field, fields, replace
from typing import Any, Self

SEAT_COUNTS = (2, 3, 4)

# Format 1 of exports and reports spells these out. Never add to the list: that would change what old rules write.
ALWAYS_WRITTEN = (
    "preset",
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


class UnknownSwitch(ValueError):
    """Stored rules have a switch that this version does not know. Dropping it would change the game."""


def number(default: int, allowed: Sequence[int]) -> int:
    """Declares a switch that is a number. One that is true or false needs only its default."""
    return field(default=default, metadata={"allowed": allowed})


@dataclass(frozen=True)
class Rules:
    """Every switch. The defaults are the `online` preset; `Rules.of("classic", target=500)` makes others."""

    preset: str = "online"
    target: int = number(1000, allowed=range(1, 100_001))
    bid_step: int = number(10, allowed=(5, 10))
    high_bid_needs_marriage: bool = False
    show_talon: bool = False
    bombs: bool = True
    four_nines: bool = False
    final_raise: bool = False
    first_lead_marriage: bool = True
    must_beat: bool = True
    claims: bool = True
    round_to: int = number(10, allowed=(1, 5, 10))
    declarer_wins_first: bool = False
    deal_limit: int = number(200, allowed=range(1, 10_001))
    marriages_cap_bids: bool = False
    two_talons: bool = False
    lock: int = number(0, allowed=range(100_001))
    sitter_ace: int = number(0, allowed=range(1001))
    barrel: int = number(0, allowed=range(100_001))
    bolts: bool = False
    rospisat: bool = False
    reset_555: bool = False
    # A new switch goes here. Its default is False or 0, and leaves the game as it was.

    @staticmethod
    def of(preset: str = "online", **switches: Any) -> "Rules":
        if preset not in PRESETS:
            raise ValueError(f"there is no preset {preset!r}: use one of {', '.join(PRESETS)}")
        for name, value in switches.items():
            check_switch(name, value)
        return replace(PRESETS[preset], **switches)

    @classmethod
    def from_json(cls, data: dict[str, Any], *, check_values: bool = True) -> Self:
        """A switch that is absent takes its default. One that this version does not know is refused."""
        switches = _switches_of(cls)
        unknown = sorted(data.keys() - switches.keys() - {"preset"})
        if unknown:
            raise UnknownSwitch(f"these rules have switches from a newer version of Arena: {', '.join(unknown)}")
        for name, switch in switches.items():
            if check_values and name in data:
                _check_value(switch, data[name])
        return cls(**data)

    def to_json(self) -> dict[str, Any]:
        """A later switch is written only when it is in use, so that adding one changes no export of older rules."""
        data = {}
        for switch in fields(self):
            value = getattr(self, switch.name)
            if switch.name in ALWAYS_WRITTEN or value != switch.default:
                data[switch.name] = value
        return data

    def describe(self) -> str:
        """The preset, and each switch that differs from it; under a newer version's preset, from the default."""
        base = PRESETS.get(self.preset, Rules())
        changed = [name for name in SWITCHES if getattr(self, name) != getattr(base, name)]
        if not changed:
            return f"{self.preset} rules"
        settings = ", ".join(f"{name} = {getattr(self, name)}" for name in changed)
        return f"{self.preset} rules ({settings.lower()})"


_ONLINE = Rules()
_CLASSIC = Rules(
    preset="classic",
    bid_step=5,
    high_bid_needs_marriage=True,
    show_talon=True,
    bombs=False,
    four_nines=True,
    final_raise=True,
    first_lead_marriage=False,
    must_beat=False,
    claims=False,
    round_to=5,
    declarer_wins_first=True,
)
_POLISH = replace(  # as kurnik.pl publishes them
    _ONLINE,
    preset="polish",
    high_bid_needs_marriage=True,
    show_talon=True,
    four_nines=True,
    final_raise=True,
    claims=False,
    declarer_wins_first=True,
    marriages_cap_bids=True,
    two_talons=True,
    lock=800,
    sitter_ace=50,
)
_RUSSIAN = replace(  # after the account at pagat.com
    _CLASSIC,
    preset="russian",
    bombs=True,
    two_talons=True,
    barrel=880,
    bolts=True,
    rospisat=True,
)
PRESETS = {rules.preset: rules for rules in (_ONLINE, _CLASSIC, _POLISH, _RUSSIAN)}


def _switches_of(rules: type[Rules]) -> dict[str, Field[Any]]:
    return {switch.name: switch for switch in fields(rules) if switch.name != "preset"}


_DECLARED = _switches_of(Rules)
SWITCHES = {name: switch.type for name, switch in _DECLARED.items()}  # bool or int, by name


def allowed_values(name: str) -> Sequence[int]:
    allowed: Sequence[int] = _DECLARED[name].metadata.get("allowed", (False, True))
    return allowed


def check_switch(name: str, value: object) -> None:
    if name not in _DECLARED:
        raise ValueError(f"there is no switch {name!r}")
    _check_value(_DECLARED[name], value)


def _check_value(switch: Field[Any], value: object) -> None:
    if switch.type is bool:
        if type(value) is not bool:
            raise ValueError(f"{switch.name} must be true or false, not {value!r}")
        return
    allowed = switch.metadata["allowed"]
    if type(value) is int and value in allowed:
        return
    if isinstance(allowed, range):
        raise ValueError(f"{switch.name} must be a number from {allowed[0]} to {allowed[-1]}, not {value!r}")
    raise ValueError(f"{switch.name} must be {' or '.join(map(str, allowed))}, not {value!r}")


def rules_from(rules: Rules | str | None) -> Rules:
    """As the SDK takes them: a text names a preset."""
    return Rules.of(rules.strip().lower()) if isinstance(rules, str) else rules or Rules()
