"""The command line's part in a tournament's settings."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.errors import InputError, suggest
from arena.game.rules import SWITCHES
from arena.settings.model import Place, Settings, Typed

# The key of a tournament file that each flag stands for.
_PLACES: dict[str, Place] = {
    "name": ("name",),
    "seats": ("seats",),
    "rounds": ("rounds",),
    "seed": ("seed",),
    "deals": ("deals",),
    "schedule": ("schedule",),
    "time": ("time",),
    "skip_broken": ("skip_broken",),
    "sandbox": ("sandbox",),
    "memory": ("memory",),
    "build_network": ("build_network",),
    "rules": ("rules", "preset"),
    "move_time": ("clock", "move"),
    "start_time": ("clock", "start"),
    "listen": ("listen", "address"),
    "tls_cert": ("listen", "certificate"),
    "tls_key": ("listen", "key"),
    "insecure": ("listen", "insecure"),
}


@dataclass(frozen=True, kw_only=True)
class Flags:
    """As they were typed. None stands for a flag that was not given."""

    bots: Sequence[str] = ()
    challengers: Sequence[str] = ()
    name: str | None = None
    seats: int | None = None
    rounds: int | None = None
    seed: str | None = None
    deals: str | None = None
    schedule: str | None = None
    time: str | None = None
    skip_broken: bool | None = None
    sandbox: bool | None = None
    memory: str | None = None
    build_network: bool | None = None
    rules: str | None = None
    switches: Sequence[str] = ()  # each as KEY=VALUE
    move_time: str | None = None
    start_time: str | None = None
    listen: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None
    insecure: bool | None = None

    def over(self, written: Typed) -> Typed:
        """What a tournament file says, with these flags in place of its keys."""
        typed = dict(written)
        for flag, place in _PLACES.items():
            value = getattr(self, flag)
            if value is None:
                continue
            match place:
                case (section, key):
                    typed[section] = typed.get(section, {}) | {key: value}
                case (key,):
                    typed[key] = value
        if self.switches:
            typed["rules"] = typed.get("rules", {}) | _read_switches(self.switches)
        return typed

    def settings(self) -> Settings:
        """What these flags say on their own, leaving out the bots."""
        return Settings.from_user(self.over({}), name_of=_flag_for)


def _read_switches(texts: Sequence[str]) -> dict[str, str]:
    switches: dict[str, str] = {}
    for text in texts:
        key, equals, value = text.partition("=")
        name = key.strip().lower().replace("-", "_")
        if not equals:
            raise InputError(f"--rule: expected KEY=VALUE, such as target=500, not {text!r:.80}")
        if name not in SWITCHES:
            raise InputError(f"--rule: there is no switch {key!r:.80}; {suggest(name, SWITCHES)}")
        if switches.setdefault(name, value) != value:
            raise InputError(f"--rule {name}: it is given twice, with different values")
    return switches


def _flag_for(place: Place) -> str:
    if place[-1] in SWITCHES:
        return f"--rule {place[-1]}"
    return as_flag(next(flag for flag, its_place in _PLACES.items() if its_place == place))


def as_flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"
