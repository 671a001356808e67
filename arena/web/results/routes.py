"""The routes to tournaments' pages."""

from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from arena.competition.kinds import read_competition
from arena.competition.stored import Stored
from arena.errors import InputError
from arena.store.folder import Folder, tournaments_in
from arena.store.reviews import kept_review, newest_review
from arena.web.results.front_page import front_page
from arena.web.results.match_list import MatchFilter
from arena.web.results.replay import part_script
from arena.web.sites import site_of

MatchNumber = Annotated[int | None, Query(ge=0, lt=2**63)]  # SQLite takes no larger one


def folders_in(home: Path) -> dict[str, Folder]:
    """By the name that each has in an address, newest first."""
    is_one_tournament = Folder(home).database.exists()
    found = [Folder(home.resolve())] if is_one_tournament else tournaments_in(home)
    return {folder.path.name: folder for folder in reversed(found)}


def ladders_in(home: Path) -> list[Folder]:
    """Newest first."""
    return [folder for folder in folders_in(home).values() if folder.uploads.is_dir()]


def read_only_routes(home: Path, *, with_notes: bool) -> APIRouter:
    """`home` is one tournament, or a folder of them."""
    routes = APIRouter(default_response_class=HTMLResponse)

    def opened(slug: str) -> Stored:
        folder = folders_in(home).get(slug)
        if not folder:
            raise InputError("there is no such tournament")
        return read_competition(folder)

    @routes.get("/")
    def index() -> Response:
        folders = folders_in(home)
        if Folder(home).uploads.is_dir() and len(folders) == 1:  # the site is one ladder's
            (slug,) = folders
            return RedirectResponse(f"t/{quote(slug, safe='')}/enter.html", HTTPStatus.FOUND)
        return HTMLResponse(front_page(folders))

    @routes.get("/t/{slug}/enter.html")
    def enter(slug: str) -> str:
        with opened(slug) as tournament:
            return site_of(tournament).front_page()

    @routes.get("/t/{slug}/")
    @routes.get("/t/{slug}/index.html")
    def ranking(slug: str) -> str:
        with opened(slug) as tournament:
            return site_of(tournament).ranking()

    @routes.get("/t/{slug}/ranking.csv")
    def ranking_csv(slug: str) -> Response:
        with opened(slug) as tournament:
            return Response(site_of(tournament).ranking_csv(), media_type="text/csv")

    @routes.get("/t/{slug}/projector.html")
    def projector(slug: str) -> str:
        with opened(slug) as tournament:
            return site_of(tournament).projector()

    @routes.get("/t/{slug}/bot-{number}.html")
    def bot(slug: str, number: int) -> str:
        with opened(slug) as tournament:
            return site_of(tournament).bot(number)

    @routes.get("/t/{slug}/matches.html")
    def matches(
        slug: str,
        bot: Annotated[str, Query(pattern=r"^[0-9]{0,5}$")] = "",
        result: Literal["", "won", "lost", "forfeited"] = "",
        version: Annotated[str, Query(pattern=r"^[0-9]{0,5}$")] = "",
        after: MatchNumber = None,
        before: MatchNumber = None,
    ) -> str:
        wanted = MatchFilter(bot=int(bot or 0) or None, version=int(version or 0) or None, result=result or None)
        with opened(slug) as tournament:
            return site_of(tournament).matches(wanted, after=after, before=before)

    @routes.get("/t/{slug}/match-{match_id}.html")
    def match(slug: str, match_id: str, review: str = "") -> str:
        with opened(slug) as tournament:
            played = tournament.store.match(match_id)
            notes = tournament.store.notes(played) if with_notes else ()
            found = kept_review(review, played.record) or (newest_review(played.record) if with_notes else None)
            return site_of(tournament).match(played, notes, review=found)

    @routes.get("/t/{slug}/deals-{match_id}-{part}.js")
    def deals(slug: str, match_id: str, part: int) -> Response:
        with opened(slug) as tournament:
            played = tournament.store.match(match_id)
            if not tournament.may_show(played):
                raise InputError("these cards are still to be played")
        return Response(part_script(played.record, part), media_type="text/javascript")

    return routes
