"""`arena verify`: works a published tournament out again from its seed and its moves."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from arena.audit.published import MATCHES, RANKING, SETTINGS
from arena.errors import ArenaError, InputError
from arena.game.deal import IllegalMove
from arena.game.fixture import Fixture
from arena.game.match import Match
from arena.game.moves import Move
from arena.game.played import Played, ThinkTime
from arena.game.record import Fault, FaultKind, MatchRecord
from arena.game.rules import Rules
from arena.launcher.source import Source
from arena.pairing.schedule import seed_hash
from arena.ranking.compute import compute_standings
from arena.ranking.formats import as_json
from arena.ranking.ledger import ledger_of
from arena.ranking.standings import Standings
from arena.scheduler.compare import StopRule
from arena.settings.model import Comparison, Settings
from arena.settings.resolve import check_field
from arena.tournament.stored import schedule_of

_TOLERANCE = 0.0025  # ratings are rounded to three places, and machines differ in the last bits


class Difference(ArenaError):
    """The published files are not what the seed, the rules and the moves give."""


def _compare(where: str, published: Any, due: Any) -> None:
    if isinstance(published, dict) and isinstance(due, dict):
        for key in due | published:
            _compare(f"{where}, {key}", published.get(key), due.get(key))
    elif isinstance(due, list) and due and isinstance(due[0], dict) and isinstance(published, list):
        for number, pair in enumerate(zip(published, due, strict=False), 1):
            _compare(f"{where.removesuffix('s')} {number}", *pair)
        _compare(f"{where}, their number", len(published), len(due))
    elif published != due and not (type(due) is type(published) is float and abs(published - due) < _TOLERANCE):
        raise Difference(f"{where}: published as {published!r:.200}, but should be {due!r:.200}")


@contextmanager
def _reading(where: object) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, IndexError, AttributeError, RecursionError) as error:
        raise Difference(f"{where} is malformed: {type(error).__name__}: {error}") from None


def verify(site: Path, announced_hash: str | None) -> tuple[str, Standings]:
    """The seed's hash and the standings, if all is as published; else raises the first difference."""
    for name in (SETTINGS, MATCHES, RANKING):
        if not (site / name).is_file():
            raise InputError(f"there is no {site / name}; the organiser writes it with: arena report --publish-seed")
    with _reading(SETTINGS):
        public = json.loads((site / SETTINGS).read_bytes())
        digest = seed_hash(public["seed"])
        _compare(f"{SETTINGS}, the seed's hash", public["seed_sha256"], digest)
        if announced_hash and announced_hash.strip().lower() != digest:
            raise Difference(f"the published seed has the hash {digest}, not the announced one")
        settings = Settings(
            tuple(Source(bot["name"], "remote") for bot in public["bots"] if not bot["skipped"]),
            **{key: public[key] for key in ("seats", "rounds", "deals", "schedule")},
            rules=Rules.of(**public["rules"]),
            challengers=tuple(public["challengers"]),
            comparison=public["comparison"] and Comparison(**public["comparison"]),
        )
        check_field(settings)
        names = [bot.name for bot in settings.bots]
        rule = StopRule(settings, ()) if settings.comparison else None
        ledger = ledger_of(_matches(site, public, settings, rule), names, settings.seats)
        _compare(f"{SETTINGS}, the result", public["result"], rule and rule.result())
    standings = compute_standings(ledger, names)
    with _reading(RANKING):
        ranking = json.loads((site / RANKING).read_bytes())
        ranking.pop("notes", None)
    _compare(RANKING, ranking, as_json(standings))
    return digest, standings


def _matches(site: Path, public: dict[str, Any], settings: Settings, rule: StopRule | None) -> Iterator[Played]:
    """No match may be missing, except those that were in flight when a comparison reached its verdict."""
    slots = (
        (series, n) for series in schedule_of(settings).series(settings.rounds) for n in range(len(series.lineups))
    )
    remote, withdrawn = (
        any(bot["remote"] for bot in public["bots"]),
        {bot["name"] for bot in public["bots"] if bot["withdrawn"]},
    )
    with (site / MATCHES).open("rb") as lines:
        for number, line in enumerate(filter(bytes.strip, lines), 1):
            with _reading(f"line {number} of {MATCHES}"):
                data = json.loads(line)
                for series, lineup in slots:
                    fixture = series.fixture(
                        lineup, public["seed"], settings.deals == "fresh", data.get("attempt", 0) * remote
                    )
                    if str(fixture.id) == data["id"] or not (rule and rule.reached):
                        break
                else:
                    raise Difference(f"line {number} of {MATCHES}: the match {data['id']} is beyond the schedule")
                _compare(f"line {number} of {MATCHES}, the match due", data["id"], str(fixture.id))
                record = _replayed(data, fixture, settings.rules, withdrawn)
                _compare(f"match {fixture.id}", data, record.to_json())
            yield (played := Played(fixture.number, record, tuple(ThinkTime() for _ in record.seats)))
            if rule:
                rule.saw([played])
    if not (rule and rule.reached) and (missing := next(slots, None)):
        raise Difference(f"{MATCHES} ends before the match {missing[0].id}m{missing[1] + 1}")


def _replayed(data: dict[str, Any], fixture: Fixture, rules: Rules, withdrawn: set[str]) -> MatchRecord:
    """The record that the published moves give on the cards that the seed gives."""
    where = f"match {fixture.id}"
    fault = Fault.from_json(data["fault"])
    if fault and fault.seat not in range(len(fixture.seats)):
        raise Difference(f"{where}: there is no seat {fault.seat} to forfeit")
    if fault and fault.kind is FaultKind.WITHDRAWN:
        if fixture.seats[fault.seat] not in withdrawn:
            raise Difference(f"{where}: {fixture.seats[fault.seat]} forfeits as withdrawn, but is not listed so")
        if not data["deals"]:
            return MatchRecord.unplayed(str(fixture.id), fixture.id.series, rules, fixture.seats, fault)
    match = Match.from_key(rules, len(fixture.seats), fixture.key)
    for number, deal in enumerate(data["deals"], 1):
        if len(match.deals) != number:
            raise Difference(
                f"{where}, deal {number}: the deal before it was {'the last' if match.end else 'not over'}"
            )
        dealt = {
            "hands": [list(map(str, hand)) for hand in match.deal.dealt],
            "talon": list(map(str, match.deal.talon)),
        }
        _compare(f"{where}, deal {number}", {key: deal[key] for key in dealt}, dealt)
        for index, (seat, move) in enumerate(deal["moves"][1:], 2):
            try:
                match.apply(seat, Move.parse(move))
            except IllegalMove as error:
                raise Difference(f"{where}, deal {number}, move {index}: {error}") from None
    if not match.end:
        if not fault:
            raise Difference(f"{where}: its moves stop before its end, and nobody forfeited")
        if fault.seat not in match.waiting and fault.kind is not FaultKind.PROTOCOL:
            raise Difference(f"{where}: seat {fault.seat} forfeits ({fault.kind}) when it was not to move")
        match.forfeit(fault)
    return match.record(str(fixture.id), fixture.id.series, fixture.seats, fixture.attempt)
