"""`arena bot review`."""

import asyncio
import json
from itertools import islice
from pathlib import Path

from arena.audit.download import FOLDER_NAME, exported_cases, is_download
from arena.authoring.losses import ROLES, Judgement, Losses
from arena.authoring.review import Commission, Review, review
from arena.cli.links import replay_link, serving_advice
from arena.cli.progress import Reporter
from arena.cli.stored_bots import bots_named, own_bot
from arena.cli.terminal import print_columns
from arena.competition.cases import stored_cases
from arena.competition.kinds import read_competition
from arena.errors import InputError
from arena.game.cards import spell
from arena.progress import Advanced
from arena.ranking.views import percent
from arena.store.folder import find_folder
from arena.store.reviews import new_review
from arena.system.cores import cores
from arena.system.current import SYSTEM
from arena.text import count, indent, printable

_MISTAKES_SHOWN = 5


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
    with asked.program() as program, Reporter() as reporter:
        commission = Commission(
            cases=cases,
            reviewer=asked.source.name,
            key=new_review(),
            cores=cores(),
            on_progress=lambda done: reporter(Advanced(stored=int(round(done, 6)), planned=len(cases))),
        )
        result = asyncio.run(review(program, commission))
    if form == "json":
        print(json.dumps(result.to_json(), indent=2, ensure_ascii=False))
        return
    debug = ["arena", "bot", "debug", _as_seat(bot, name), str(folder)]
    _print_differences(result, asked.source.name, name)
    if result.examples and (asked.source.name == name or not result.losses.costliest):
        _print_examples(result, asked.source.name, debug)
    if result.losses.judged:
        _print_losses(result.losses, name)
    if result.losses.costliest:
        slug = FOLDER_NAME if is_download(folder) else folder.resolve().name
        # A download holds no bot, so there only the reviewer can be asked.
        debug_the_author = debug if is_download(folder) else ["arena", "bot", "debug", name, str(folder)]
        for mistake in result.losses.costliest[:_MISTAKES_SHOWN]:
            _print_mistake(mistake, debug_the_author, slug=slug, key=commission.key)
        print(printable(f"\n{serving_advice(folder)}"))


def _as_seat(bot: str, name: str) -> str:
    """How `bot debug` is told to put this bot in that seat."""
    _, is_named, unnamed = bot.partition("=")
    return f"{name}={unnamed if is_named and not Path(bot).exists() else bot}"


def _print_differences(result: Review, reviewer: str, name: str) -> None:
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


def _print_losses(losses: Losses, name: str) -> None:
    mistakes = f"{count(losses.mistakes, 'mistake')} in {count(losses.deals, 'deal')}"
    print(printable(f"\n{name} lost {losses.loss:.1f} points a deal, by {mistakes}."))
    if not losses.mistakes:
        return
    by_phase = [(phase.replace("_", " "), lost) for phase, lost in losses.by_phase.most_common()]
    by_role = [(role, losses.by_role[role]) for role in ROLES]
    for heading, split in (("Phase", by_phase), ("Role", by_role)):
        print()
        rows = [[part, f"{losses.for_a_deal(lost):.1f}"] for part, lost in split]
        print_columns([heading, "Points a deal"], rows, left=[0])


def _print_mistake(mistake: Judgement, debug: list[str], *, slug: str, key: str) -> None:
    view = mistake.view
    verdict = f"played {mistake.played}; {mistake.best} was better by {mistake.loss:.0f} points"
    command = SYSTEM.join_command([*debug, "--match", mistake.match, "--decision", str(mistake.decision)])
    link = replay_link(slug, mistake.match, deal=view.deal, move=mistake.move, seat=view.seat, review=key)
    print(printable(f"\n{mistake.match} decision {mistake.decision}: {verdict}"))
    print(printable(indent(f"{view}\n{link}\n{command}")))


def _print_examples(result: Review, reviewer: str, debug: list[str]) -> None:
    print()
    for example in result.examples:
        print(printable(f"{example.match} decision {example.decision}, holding {spell(example.view.hand)}"))
        note = f" ({example.note})" if example.note else ""
        print(printable(f"    played {example.played}; {reviewer} chose {example.chosen}{note}"))
    first = result.examples[0]
    command = SYSTEM.join_command([*debug, "--match", first.match, "--decision", str(first.decision)])
    print(printable(f"\nTo see one: {command}"))
