"""`arena serve`, `arena report` and `arena verify`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.gc_tuning import collect_as_usual
from arena.cli.options import Dirs, SandboxFlag


def serve(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[DIR]", help="A tournament, ladder or download, or a folder of them; by default results/."
        ),
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A host name by which a proxy in front is reached.")
    ] = None,
    root_path: Annotated[
        str, typer.Option(metavar="PATH", help="The path at which a proxy shows the site, such as /thousand.")
    ] = "",
    play: Annotated[
        bool | None,
        typer.Option(
            "--play/--no-play", help="Offer tables for people; by default not on a ladder.", show_default=False
        ),
    ] = None,
    notes: Annotated[
        bool, typer.Option("--notes", help="Show the bots' notes and reviews in replays, to every visitor.")
    ] = False,
    bot: Annotated[
        list[str] | None, typer.Option("--bot", metavar="BOT", help="Offer this bot too at the tables.")
    ] = None,
    sandbox: SandboxFlag = None,
    pace: Annotated[float, typer.Option(metavar="TIMES", min=0, max=10, help="Scales the pauses at the tables.")] = 1,
) -> None:
    """Serve live rankings, replays, and tables where people play."""
    import tempfile

    from arena.audit.download import as_a_folder, is_download
    from arena.cli.progress import Reporter, say
    from arena.errors import InputError
    from arena.lobby.house_bots import HouseBots
    from arena.store.folder import RESULTS
    from arena.web.guards import PublicHost
    from arena.web.proxying import tidy_root_path
    from arena.web.results.routes import ladders_in
    from arena.web.server import Hosting, serve_site

    home = as_a_folder(folder).path if folder and folder.exists() and is_download(folder) else folder or RESULTS
    if folder and not home.is_dir():
        raise InputError(f"there is no folder {folder}")
    if play is None:
        play = bool(bot) or not ladders_in(home)
    if bot and not play:
        raise InputError("--bot offers a bot at the tables, and --no-play turns those off; leave one out")
    root_path = tidy_root_path(root_path)
    allowed_hosts = [PublicHost.parse(text) for text in allow_host or []]
    reporter = Reporter()
    with tempfile.TemporaryDirectory() as workshop:
        hosting = Hosting(
            home=home,
            host=host,
            port=port,
            allowed_hosts=allowed_hosts,
            bots=HouseBots(bot or [], Path(workshop), sandboxed=sandbox, report=reporter) if play else None,
            pace=pace,
            root_path=root_path,
            notes=notes,
        )
        if notes and (allowed_hosts or hosting.host_names() is None):
            say("Warning: with --notes, every visitor can read every bot's notes, its rivals' authors too.")
        collect_as_usual()
        serve_site(hosting, reporter)


def report(
    out: Annotated[Path, typer.Option(metavar="SITE", help="A new folder, or an earlier report to replace.")],
    folders: Dirs = None,
    exclude: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Leave out this bot's matches.")] = None,
    replays: Annotated[int, typer.Option(metavar="N", min=0, help="The most replays, at about 70 kB each.")] = 200,
    publish_seed: Annotated[
        bool,
        typer.Option(
            "--publish-seed",
            help="Add the seed and every match, for `arena verify`. This ends the tournament for good.",
        ),
    ] = False,
) -> None:
    """Write the rankings and replays as static files."""
    from arena.cli.reports import make_report
    from arena.store.folder import find_folders

    make_report(find_folders(folders), out, exclude=exclude or [], most_replays=replays, publish_seeds=publish_seed)


def verify(
    site: Annotated[Path, typer.Argument(metavar="SITE", help="A report written with --publish-seed.")],
    seed_hash: Annotated[
        list[str] | None,
        typer.Option(metavar="HEX", help="The seed's hash as announced at the start; one for each pooled tournament."),
    ] = None,
) -> None:
    """Work out a published tournament's schedule, cards, moves, scores and ranking again."""
    from arena.audit.verify import verify as verify_site
    from arena.cli.terminal import print_standings
    from arena.text import count

    seed_hashes, standings = verify_site(site, seed_hash)
    print_standings(standings, f"Verified: all {count(standings.matches, 'match')} and ranking.json are as published.")
    announced = {text.strip().lower() for text in seed_hash or []}
    for title, verified_hash in seed_hashes.items():
        whose = f"In {title}, the" if len(seed_hashes) > 1 else "The"
        remark = " (you gave no --seed-hash for it)" if announced and verified_hash not in announced else ""
        print(f"{whose} seed's SHA-256 is {verified_hash}{remark}")
    print("The HTML pages are not checked: compare their ranking with this one.")
