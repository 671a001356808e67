"""The routes to tournaments' pages."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, cast

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from arena.errors import ArenaError, InputError
from arena.store.folder import Folder, tournaments_in
from arena.store.store import Result, Store
from arena.tournament.stored import describe
from arena.web.rendering import render
from arena.web.results.pages import Site

Number = Annotated[int | None, Query(ge=0, lt=2**63)]


def results_routes(home: Path) -> APIRouter:
    """`home` is one tournament, or a folder of them."""
    routes = APIRouter(default_response_class=HTMLResponse)

    def folders() -> dict[str, Folder]:
        found = [Folder(home.resolve())] if Folder(home).database.exists() else tournaments_in(home)
        return {folder.path.name: folder for folder in reversed(found)}

    @contextlib.contextmanager
    def opened(slug: str) -> Iterator[Store]:
        if not (folder := folders().get(slug)):
            raise InputError("there is no such tournament")
        with Store(folder) as store:
            yield store

    @routes.get("/")
    def index() -> str:
        tournaments = []
        for slug, folder in folders().items():
            with contextlib.suppress(ArenaError), Store(folder) as store:
                created, summary = store.tournament.created, describe(store, store.count())
                tournaments.append({"slug": slug, "site": Site(store), "created": created, "summary": summary})
        return render("index", tournaments=tournaments)

    @routes.get("/t/{slug}/")
    @routes.get("/t/{slug}/index.html")
    def ranking(slug: str) -> str:
        with opened(slug) as store:
            return Site(store).ranking()

    @routes.get("/t/{slug}/bot-{number}.html")
    def bot(slug: str, number: int) -> str:
        with opened(slug) as store:
            return Site(store).bot(number)

    @routes.get("/t/{slug}/matches.html")
    def matches(
        slug: str,
        bot: Annotated[str, Query(pattern=r"^[0-9]{0,4}$")] = "",
        result: Literal["", "won", "lost", "forfeited"] = "",
        after: Number = None,
        before: Number = None,
    ) -> str:
        with opened(slug) as store:
            beyond = after if before is None else before
            return Site(store).matches(int(bot or 0), cast(Result | None, result or None), beyond, before is not None)

    @routes.get("/t/{slug}/match-{match_id}.html")
    def match(slug: str, match_id: str) -> str:
        with opened(slug) as store:
            return Site(store).match(store.match(match_id))

    return routes
