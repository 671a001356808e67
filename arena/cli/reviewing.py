"""`arena bot review`."""

import json
from itertools import islice
from pathlib import Path

from arena.audit.download import exported_cases, is_download
from arena.authoring.review import Review, review
from arena.cli.stored_bots import bots_named, own_bot
from arena.cli.terminal import print_columns
from arena.competition.cases import stored_cases
from arena.competition.kinds import read_competition
from arena.errors import InputError
from arena.game.cards import spell
from arena.ranking.views import percent
from arena.store.folder import find_folder
from arena.system.current import SYSTEM
from arena.text import count, printable


def review_bot(
    bot: str, folder: Path | None, *, name: str | None, most_matches: int, form: str, sandboxed: bool | None
) -> None:
    if folder and is_download(folder):
        asked = own_bot(bot, sandboxed)
        name, cases = exported_cases(folder, name, most_matches)
    else:
        with read_competition(find_folder(folder)) as tournament:
            folder = tournament.folder.path
            *_, asked = bots_named(bot, tournament, sandboxed).values()
            name = name or asked.source.name
            cases = list(islice(stored_cases(tournament, name), most_matches))
    if not cases:
        raise InputError(f"{name} has no match in {folder}")
    with asked.program() as program:
        result = review(program, cases, cases[0].limits)
    if form == "json":
        print(json.dumps(result.to_json(), indent=2, ensure_ascii=False))
    else:
        _print_review(
            result, asked.source.name, name, debug=["arena", "bot", "debug", _as_seat(bot, name), str(folder)]
        )


def _as_seat(bot: str, name: str) -> str:
    """How `bot debug` is told to put this bot in that seat."""
    _, is_named, unnamed = bot.partition("=")
    return f"{name}={unnamed if is_named and not Path(bot).exists() else bot}"


def _print_review(result: Review, reviewer: str, name: str, debug: list[str]) -> None:
    decisions = result.decisions.total()
    differed = result.differed.total()
    covered = f"{count(decisions, 'decision')} of {name} in {count(result.matches, 'match')}"
    if not differed:
        print(printable(f"{reviewer} chose the same in all {covered}."))
        return
    print(printable(f"{reviewer} chose differently in {differed:,} of {covered}. Forced moves are not counted.\n"))
    rows = [
        [phase.replace("_", " "), f"{total:,}", f"{result.differed[phase]:,}", percent(result.differed[phase] / total)]
        for phase, total in result.decisions.items()
        if total
    ]
    print_columns(["Phase", "Decisions", "Differed", "Share"], rows, left=[0])
    if result.failures:
        print(f"\nAt {count(result.failures, 'decision')} it gave no legal move in time.")
    print()
    for example in result.examples:
        print(printable(f"{example.match} decision {example.decision}, holding {spell(example.view.hand)}"))
        note = f" ({example.note})" if example.note else ""
        print(printable(f"    played {example.played}; {reviewer} chose {example.chosen}{note}"))
    first = result.examples[0]
    command = SYSTEM.join_command([*debug, "--match", first.match, "--decision", str(first.decision)])
    print(printable(f"\nTo see one: {command}"))
