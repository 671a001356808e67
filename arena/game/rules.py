"""The switches, and the presets that set them. A preset never changes."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any

SEAT_COUNTS = (2, 3, 4)


class UnknownSwitch(ValueError):
    """Stored rules have a switch that this version does not know. Dropping it would change the game."""


@dataclass(frozen=True)
class Rules:
    """Every switch. The defaults are the `online` preset; `Rules.of("classic", target=500)` makes others."""

    preset: str = "online"
    target: int = 1000
    bid_step: int = 10
    high_bid_needs_marriage: bool = False
    show_talon: bool = False
    bombs: bool = True
    four_nines: bool = False
    final_raise: bool = False
    first_lead_marriage: bool = True
    must_beat: bool = True
    claims: bool = True
    round_to: int = 10
    declarer_wins_first: bool = False
    deal_limit: int = 200

    @staticmethod
    def of(preset: str = "online", **switches: Any) -> "Rules":
        if preset not in PRESETS:
            raise ValueError(f"there is no preset {preset!r}: use {' or '.join(PRESETS)}")
        for name, value in switches.items():
            check_switch(name, value)
        return replace(PRESETS[preset], **switches)

    @staticmethod
    def from_json(data: dict[str, Any]) -> "Rules":
        """A switch that is absent was added after these rules were stored, so it takes its default."""
        unknown = sorted(data.keys() - SWITCHES.keys() - {"preset"})
        if unknown:
            raise UnknownSwitch(f"these rules have switches from a newer version of Arena: {', '.join(unknown)}")
        for name in data.keys() - {"preset"}:
            check_switch(name, data[name])
        return Rules(**data)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def describe(self) -> str:
        """The preset, and each switch that differs from it."""
        base = PRESETS[self.preset]
        changed = [
            f"{name} = {value}".lower() for name in SWITCHES if (value := getattr(self, name)) != getattr(base, name)
        ]
        return f"{self.preset} rules" + (f" ({', '.join(changed)})" if changed else "")


PRESETS = {
    "online": Rules(),
    "classic": Rules(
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
    ),
}
SWITCHES = {field.name: field.type for field in fields(Rules) if field.name != "preset"}
_CHOICES = {"bid_step": (5, 10), "round_to": (1, 5, 10)}
_MAXIMA = {"target": 100_000, "deal_limit": 10_000}


def check_switch(name: str, value: object) -> None:
    if name not in SWITCHES:
        raise ValueError(f"there is no switch {name!r}")
    if name in _CHOICES:
        valid, wanted = type(value) is int and value in _CHOICES[name], " or ".join(map(str, _CHOICES[name]))
    elif name in _MAXIMA:
        valid, wanted = type(value) is int and 1 <= value <= _MAXIMA[name], f"a number from 1 to {_MAXIMA[name]}"
    else:
        valid, wanted = type(value) is bool, "true or false"
    if not valid:
        raise ValueError(f"{name} must be {wanted}, not {value!r}")
