"""The files that let anyone check a finished tournament."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from arena.competition.comparison import ComparisonScore
from arena.competition.stored import Stored
from arena.ranking.formats import as_json
from arena.ranking.standings import Standings
from arena.store.schema import Entrant

FORMAT = 2  # in format 1, the ranking took no account of how the seats stood in a forfeited match
SETTINGS = "tournament.json"
MATCHES = "matches.jsonl"
RANKING = "ranking.json"
POOL_FORMAT = 2
POOL = "pool.json"


def published_files(tournament: Stored) -> Iterator[tuple[str, Iterable[str]]]:
    """Each file's name and lines. No command, path or token is among them."""
    yield SETTINGS, [_json_text(_public_settings(tournament))]
    yield RANKING, [_json_text(as_json(tournament.standings(complete=True)))]
    yield MATCHES, (played.record.to_line() for played in tournament.store.matches())


def part_folder(number: int) -> str:
    """Where a pooled report keeps the files of one of its tournaments, counted from 1."""
    return f"tournament-{number}"


def published_pool_files(
    tournaments: Sequence[Stored], standings: Standings, *, titles: Sequence[str], excluded: Sequence[str]
) -> Iterator[tuple[str, Iterable[str]]]:
    """Each tournament is published whole, so that the matches that were left out can be checked too."""
    yield POOL, [_json_text({"format": POOL_FORMAT, "tournaments": titles, "excluded": excluded})]
    yield RANKING, [_json_text(as_json(standings))]
    for number, tournament in enumerate(tournaments, 1):
        for name, lines in published_files(tournament):
            yield f"{part_folder(number)}/{name}", lines


def _json_text(data: dict[str, Any]) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False)


def _public_settings(tournament: Stored) -> dict[str, Any]:
    settings = tournament.settings
    comparison = result = None
    if settings.comparison:
        comparison = asdict(settings.comparison)
        if settings.comparison.by == "places":  # a key is left out where it has its default
            del comparison["by"]
        result = ComparisonScore(settings, tournament.store.matches()).result().to_json()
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
