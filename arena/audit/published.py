"""The files that let anyone check a finished tournament."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from arena.errors import InputError
from arena.pairing.schedule import seed_hash
from arena.ranking.formats import as_json
from arena.ranking.read import read_standings
from arena.scheduler.compare import StopRule
from arena.store.store import Store
from arena.tournament.stored import settings_of

SETTINGS, MATCHES, RANKING = "tournament.json", "matches.jsonl", "ranking.json"


def publish_seed(store: Store) -> None:
    """From now on the tournament cannot be extended, since anyone could work out its cards."""
    with store.folder.writing():
        if store.count() < store.tournament.planned:
            raise InputError(f"{store.folder} is not finished, so its seed must stay secret; resume it first")
        store.update(seed_published=True)


def published_files(store: Store) -> Iterator[tuple[str, Iterable[str]]]:
    """Each file's name and lines. No command, path or token is among them."""
    settings, seed = settings_of(store), store.tournament.seed
    public = {
        "format": 1,
        "seed": seed,
        "seed_sha256": seed_hash(seed),
        **{key: getattr(settings, key) for key in ("name", "seats", "rounds", "deals", "schedule", "challengers")},
        "rules": asdict(settings.rules),
        "comparison": settings.comparison and asdict(settings.comparison),
        "result": settings.comparison and StopRule(settings, store.matches()).result(),
        "bots": [
            {key: getattr(entrant, key) for key in ("name", "content_hash", "withdrawn", "skipped")}
            | {"remote": bool(entrant.token)}
            for entrant in store.entrants
        ],
    }
    yield SETTINGS, [json.dumps(public, indent=2, ensure_ascii=False)]
    yield RANKING, [json.dumps(as_json(read_standings(store)), indent=2, ensure_ascii=False)]
    yield MATCHES, (played.record.to_line() for played in store.matches())
