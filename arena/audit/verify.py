"""`arena verify`: works a published tournament out again from its seed and its moves."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from arena.audit.difference import Difference, check_same, well_formed
from arena.audit.published import FORMAT, MATCHES, POOL, POOL_FORMAT, RANKING, SETTINGS, part_folder
from arena.audit.replaying import verified_record
from arena.competition.comparison import ComparisonScore
from arena.competition.pool import Pool
from arena.competition.pool_parts import Part, PartBot, Version
from arena.competition.schedules import schedule_of
from arena.competition.stored import hash_of
from arena.errors import InputError
from arena.game.played import Played, ThinkTime
from arena.game.rules import Rules
from arena.intake.source import Source
from arena.pairing.schedule import Pairing
from arena.ranking.compute import compute_standings
from arena.ranking.formats import as_json
from arena.ranking.ledger import ledger_of
from arena.ranking.standings import Standings
from arena.settings.field import check_field
from arena.settings.model import Settings
from arena.text import printable


class Verified(NamedTuple):
    seed_hashes: dict[str, str]  # by the title of each tournament
    standings: Standings


def verify(site: Path, announced_hashes: Sequence[str] | None) -> Verified:
    """Raises the first difference, if not all is as published."""
    if (site / POOL).exists():
        parts, standings = _verified_pool(site)
    else:
        part, standings = _verified_tournament(site, title=site.name)
        parts = [part]
    seed_hashes = {part.title: hash_of(part.settings.seed) for part in parts}
    _check_announced(list(seed_hashes.values()), announced_hashes or [])
    return Verified(seed_hashes, standings)


def _verified_pool(site: Path) -> tuple[list[Part], Standings]:
    _check_present(site, RANKING)
    with well_formed(POOL):
        public = json.loads((site / POOL).read_bytes())
        _check_format(site, public["format"], newest=POOL_FORMAT)
        titles = [printable(title) for title in public["tournaments"]]
        if not titles or len(set(titles)) < len(titles):
            raise Difference(f"{POOL} must name each of its tournaments once")
    parts = []
    for number, title in enumerate(titles, 1):
        try:
            part, _ = _verified_tournament(site / part_folder(number), title)
        except Difference as difference:
            raise Difference(f"{part_folder(number)}: {difference}") from None
        parts.append(part)
    with well_formed(POOL):
        try:
            standings = Pool(parts, public["excluded"]).standings()
        except InputError as error:
            raise Difference(f"{POOL}: {error}") from None
    _check_ranking(site, standings)
    return parts, standings


def _verified_tournament(site: Path, title: str) -> tuple[Part, Standings]:
    _check_present(site, SETTINGS, MATCHES, RANKING)
    with well_formed(SETTINGS):
        public = json.loads((site / SETTINGS).read_bytes())
        _check_format(site, public["format"], newest=FORMAT)
        check_same(f"{SETTINGS}, the seed's hash", public["seed_sha256"], hash_of(public["seed"]))
        settings = _settings_from(public)
        names = [bot.name for bot in settings.bots]
        matches = _PublishedMatches(site / MATCHES, settings, public)
        ledger = ledger_of(matches, names, settings.seats)
        if public["format"] == 1:
            ledger["share_played"] = 0
        result = matches.score.result().to_json() if matches.score else None
        check_same(f"{SETTINGS}, the result", public["result"], result)
        bots = [
            PartBot(Version(bot["name"], bot["content_hash"]), withdrawn=bot["withdrawn"], skipped=bot["skipped"])
            for bot in public["bots"]
        ]
    standings = compute_standings(ledger, names)
    _check_ranking(site, standings)
    return Part(title, settings, bots, ledger), standings


def _check_present(site: Path, *names: str) -> None:
    for name in names:
        if not (site / name).is_file():
            raise InputError(f"there is no {site / name}; the organiser writes it with: arena report --publish-seed")


def _check_format(site: Path, published: int, newest: int) -> None:
    if published > newest:
        raise InputError(f"{site} was published by a newer version of Arena; upgrade to verify it")


def _check_ranking(site: Path, standings: Standings) -> None:
    """Notes are not compared, since their wording may change from one version of Arena to the next."""
    with well_formed(RANKING):
        ranking = json.loads((site / RANKING).read_bytes())
        ranking.pop("notes", None)
    check_same(RANKING, ranking, as_json(replace(standings, notes=[])))


def _check_announced(seed_hashes: Sequence[str], announced_hashes: Sequence[str]) -> None:
    for announced in filter(None, announced_hashes):
        if announced.strip().lower() in seed_hashes:
            continue
        if len(seed_hashes) == 1:
            raise Difference(f"the published seed has the hash {seed_hashes[0]}, not the announced one")
        raise Difference(f"no published seed has the announced hash {announced}; they have {', '.join(seed_hashes)}")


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

    def __init__(self, path: Path, settings: Settings, public: dict[str, Any]) -> None:
        bots = public["bots"]
        self._path = path
        self._settings = settings
        self._has_remote_bots = any(bot["remote"] for bot in bots)
        self._withdrawn = {bot["name"] for bot in bots if bot["withdrawn"]}
        self._pairings = schedule_of(settings).pairings(settings.rounds)
        self.score = ComparisonScore(settings, as_in_format_1=public["format"] == 1) if settings.comparison else None

    def __iter__(self) -> Iterator[Played]:
        with self._path.open("rb") as lines:
            for number, line in enumerate(filter(bytes.strip, lines), 1):
                where = f"line {number} of {MATCHES}"
                with well_formed(where):
                    played = self._verified(json.loads(line), where)
                if self.score:
                    self.score.add(played)
                yield played
        if not self._gaps_allowed() and (missing := next(self._pairings, None)):
            raise Difference(f"{MATCHES} ends before the match {missing.id}")

    def _gaps_allowed(self) -> bool:
        return self.score is not None and self.score.decided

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
