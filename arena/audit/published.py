"""The files that let anyone check a finished tournament."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from arena.ranking.formats import as_json
from arena.store.schema import Entrant
from arena.tournament.comparison import Tally
from arena.tournament.tournament import Tournament

FORMAT = 1
SETTINGS = "tournament.json"
MATCHES = "matches.jsonl"
RANKING = "ranking.json"


def published_files(tournament: Tournament) -> Iterator[tuple[str, Iterable[str]]]:
    """Each file's name and lines. No command, path or token is among them."""
    yield SETTINGS, [_json_text(_public_settings(tournament))]
    yield RANKING, [_json_text(as_json(tournament.standings()))]
    yield MATCHES, (played.record.to_line() for played in tournament.store.matches())


def _json_text(data: dict[str, Any]) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False)


def _public_settings(tournament: Tournament) -> dict[str, Any]:
    settings = tournament.settings
    comparison = result = None
    if settings.comparison:
        comparison = asdict(settings.comparison)
        result = Tally(settings, tournament.store.matches()).result().to_json()
    return {
        "format": FORMAT,
        "seed": settings.seed,
        "seed_sha256": tournament.seed_hash,
        "name": settings.name,
        "seats": settings.seats,
        "rounds": settings.rounds,
        "deals": settings.deals,
        "schedule": settings.schedule,
        "challengers": settings.challengers,
        "rules": settings.rules.to_json(),
        "comparison": comparison,
        "result": result,
        "bots": [_public_bot(entrant) for entrant in tournament.store.entrants],
    }


def _public_bot(entrant: Entrant) -> dict[str, Any]:
    return {
        "name": entrant.name,
        "content_hash": entrant.content_hash,
        "withdrawn": entrant.withdrawn,
        "skipped": entrant.skipped,
        "remote": bool(entrant.token),
    }
