"""`arena verify`: works a published tournament out again from its seed and its moves."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from arena.audit.difference import Difference, check_same, well_formed
from arena.audit.published import FORMAT, MATCHES, RANKING, SETTINGS
from arena.audit.replaying import verified_record
from arena.errors import InputError
from arena.game.played import Played, ThinkTime
from arena.game.rules import Rules
from arena.launcher.source import Source
from arena.pairing.schedule import Pairing
from arena.ranking.compute import compute_standings
from arena.ranking.formats import as_json
from arena.ranking.ledger import ledger_of
from arena.ranking.standings import Standings
from arena.settings.field import check_field
from arena.settings.model import Settings
from arena.tournament.comparison import Tally
from arena.tournament.schedules import schedule_of
from arena.tournament.tournament import hash_of


class Verified(NamedTuple):
    seed_hash: str
    standings: Standings


def verify(site: Path, announced_hash: str | None) -> Verified:
    """Raises the first difference, if not all is as published."""
    for name in (SETTINGS, MATCHES, RANKING):
        if not (site / name).is_file():
            raise InputError(f"there is no {site / name}; the organiser writes it with: arena report --publish-seed")
    with well_formed(SETTINGS):
        public = json.loads((site / SETTINGS).read_bytes())
        if public["format"] > FORMAT:
            raise InputError(f"{site} was published by a newer version of Arena; upgrade to verify it")
        seed_hash = _verified_seed_hash(public, announced_hash)
        settings = _settings_from(public)
        names = [bot.name for bot in settings.bots]
        matches = _PublishedMatches(site / MATCHES, settings, public["bots"])
        ledger = ledger_of(matches, names, settings.seats)
        result = matches.tally.result().to_json() if matches.tally else None
        check_same(f"{SETTINGS}, the result", public["result"], result)
    standings = compute_standings(ledger, names)
    with well_formed(RANKING):
        ranking = json.loads((site / RANKING).read_bytes())
        ranking.pop("notes", None)
    check_same(RANKING, ranking, as_json(standings))
    return Verified(seed_hash, standings)


def _verified_seed_hash(public: dict[str, Any], announced_hash: str | None) -> str:
    seed_hash = hash_of(public["seed"])
    check_same(f"{SETTINGS}, the seed's hash", public["seed_sha256"], seed_hash)
    if announced_hash and announced_hash.strip().lower() != seed_hash:
        raise Difference(f"the published seed has the hash {seed_hash}, not the announced one")
    return seed_hash


def _settings_from(public: dict[str, Any]) -> Settings:
    # Only the bots' names are published, and nothing here starts them.
    bots = tuple(Source(bot["name"], "remote") for bot in public["bots"] if not bot["skipped"])
    settings = Settings(
        bots=bots,
        seed=public["seed"],
        seats=public["seats"],
        rounds=public["rounds"],
        deals=public["deals"],
        schedule=public["schedule"],
        rules=Rules.from_json(public["rules"]),
        challengers=public["challengers"],
        comparison=public["comparison"],
    )
    check_field(settings)
    return settings


class _PublishedMatches:
    """Each is verified as it is read. None may be missing, except those in flight when a comparison was decided."""

    def __init__(self, path: Path, settings: Settings, bots: list[dict[str, Any]]) -> None:
        self._path = path
        self._settings = settings
        self._has_remote_bots = any(bot["remote"] for bot in bots)
        self._withdrawn = {bot["name"] for bot in bots if bot["withdrawn"]}
        self._pairings = schedule_of(settings).pairings(settings.rounds)
        self.tally = Tally(settings) if settings.comparison else None

    def __iter__(self) -> Iterator[Played]:
        with self._path.open("rb") as lines:
            for number, line in enumerate(filter(bytes.strip, lines), 1):
                where = f"line {number} of {MATCHES}"
                with well_formed(where):
                    played = self._verified(json.loads(line), where)
                if self.tally:
                    self.tally.add(played)
                yield played
        if not self._gaps_allowed() and (missing := next(self._pairings, None)):
            raise Difference(f"{MATCHES} ends before the match {missing.id}")

    def _gaps_allowed(self) -> bool:
        return self.tally is not None and self.tally.decided

    def _pairing_due(self, published_id: str, where: str) -> Pairing:
        for pairing in self._pairings:
            if str(pairing.id) == published_id or not self._gaps_allowed():
                check_same(f"{where}, the match due", published_id, str(pairing.id))
                return pairing
        raise Difference(f"{where}: the match {published_id} is beyond the schedule")

    def _verified(self, published: dict[str, Any], where: str) -> Played:
        settings = self._settings
        pairing = self._pairing_due(published["id"], where)
        attempt = published.get("attempt", 0) if self._has_remote_bots else 0
        fixture = pairing.fixture(settings.seed, fresh=settings.deals == "fresh", attempt=attempt)
        record = verified_record(published, fixture, settings.rules, self._withdrawn)
        return Played(fixture.number, record, times=tuple(ThinkTime() for _ in record.seats))
